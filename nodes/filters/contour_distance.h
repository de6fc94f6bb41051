/* The distance to a contour, found on the node's own grid. */
#pragma once

#include "nodes/node.h"

#define DISTANCE_GRID_PARAM                                                                        \
    GRID_PARAM(513, N_("The size at which the outline is traced, whatever size is built."))

/* Metres from where an input crosses a level, on the requested grid: positive where the input is
 * higher, and negative elsewhere. With no crossing at all, it is the world's diagonal. */
TarnPlane tarn_expand_contour_distance(TarnExpansion *expansion, const char *port, double level);
