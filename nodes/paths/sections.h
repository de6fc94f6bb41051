/* The whole section, as the nodes offer it that carve any kind of path. */
#pragma once

#include "nodes/paths/following.h"
#include "nodes/water/channel.h"

/* clang-format off */
#define ANY_SECTION_PARAMS \
    CARVE_PARAM(TARN_CARVE_REPLACE), PATH_AT_PARAM(0), RAISE_PARAM, BED_PARAMS(0.12, 0, 0.5), \
    RUT_PARAMS(0), \
    {"wet", N_("Holds water"), N_("Fills the bed to its edges, and adds outputs for that water."), \
     TARN_PARAM_TOGGLE, .group = N_("Bed")}, \
    SIDE_PARAMS(1, 5, 50, 36), DISTANCE_PARAM, PATTERN_PARAMS
/* clang-format on */

extern const TarnPreset tarn_section_presets[];

/* For a type's derive. A dry node has no outputs for water, since in the viewport they would hide
 * that of the layers beneath. wet is where the other type is kept once it is made. */
const TarnNodeType *tarn_section_type(const TarnNodeType *dry, GVariant *values,
                                      const TarnNodeType **wet);

/* Sets `out`, `paths`, the masks and any water. */
void tarn_expand_section(TarnExpansion *expansion, TarnPlane paths);
