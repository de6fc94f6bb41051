/* The water that flows along carved paths, as the viewport draws it. */
#pragma once

#include "nodes/paths/terraform.h"
#include "nodes/water/standing.h"

/* clang-format off */
#define CHANNEL_WATER_OUTPUTS \
    {"water", N_("Water"), N_("1 on the rivers and on their lakes."), .meaning = TARN_MEANS_MASK}, \
    WATER_DEPTH_OUTPUT, VELOCITY_OUTPUTS
/* clang-format on */

/* Fills the bed of every path to its edges, and sets those outputs. carved is the ground that the
 * section made. lake_depth lies on the same grid, or is no plane. */
void tarn_expand_channel_water(TarnExpansion *expansion, TarnPlane paths, TarnPlane carved,
                               TarnPlane lake_depth, const TarnTerraform *section);
