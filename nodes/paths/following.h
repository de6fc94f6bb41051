/* Paths that take their heights from the ground. */
#pragma once

#include "nodes/paths/terraform.h"

/* clang-format off */
#define FOLLOW_PARAMS \
    {"follow_m", N_("Follow over"), \
     N_("Where a path follows the ground, it cuts through bumps shorter than this."), \
     .unit = "m", .initial = 40, .range = {1, 1e5}, .slider = {5, 1000}, .logarithmic = true}, \
    GRID_PARAM(1025, N_("The size at which the ground's heights are read, whatever size is built."))
/* clang-format on */

/* As tarn_expand_held_ground, smoothed to be followed over lengths of spacing_m. */
TarnPlane tarn_expand_followed(TarnExpansion *expansion, TarnPlane ground, double spacing_m);
