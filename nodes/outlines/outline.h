/* The exact distance to the outline of any shapes, and what the nodes that use it share. */
#pragma once

#include "nodes/node.h"

/* clang-format off */
#define SHAPES_INPUT(help) {"shapes", N_("Shapes"), help, TARN_DATA_SHAPES}

#define OUTLINE_WIDTH_PARAM \
    {"width_m", N_("Default width"), N_("Of points, and of paths that have no width."), \
     .along_ground = true, .unit = "m", .initial = 10, .range = {0, 1e5}, .slider = {0, 100}}
/* clang-format on */

/* The distance from the outline of the input `shapes`, negative inside, and no further than reach_m
 * either way. Areas that touch count as one. The plane's sibling is how thick the nearest path or
 * point is, which is endless for areas. */
TarnPlane tarn_expand_outline_distance(TarnExpansion *expansion, double reach_m);

/* A stage of products that reads the node's first input, and gives all of its outputs. */
void tarn_expand_from_shapes(TarnExpansion *expansion, void (*run)(TarnRun *));
