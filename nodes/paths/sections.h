/* The whole section, as the nodes offer it that carve any kind of path. */
#pragma once

#include "nodes/paths/following.h"

#define ANY_SECTION_PARAMS                                                                         \
    CARVE_PARAM(TARN_CARVE_REPLACE), PATH_AT_PARAM(0), RAISE_PARAM, BED_PARAMS(0.12, 0, 0.5),      \
        RUT_PARAMS(0), SIDE_PARAMS(1, 5, 50, 36), DISTANCE_PARAM, PATTERN_PARAMS

extern const TarnPreset tarn_section_presets[];
