/* The whole section, as the nodes offer it that carve any kind of path. */
#pragma once

#include "nodes/paths/following.h"
#include "nodes/water/channel.h"

/* clang-format off */
#define ANY_SECTION_PARAMS \
    CARVE_PARAM(TARN_CARVE_REPLACE), PATH_AT_PARAM(0), RAISE_PARAM, BED_PARAMS(0.12, 0, 0.5), \
    RUT_PARAMS, \
    {"wet", N_("Holds water"), N_("Fills the bed to its edges, and adds outputs for that water."), \
     TARN_PARAM_TOGGLE, .group = N_("Bed")}, \
    SIDE_PARAMS(1, 5, 50, 36), DISTANCE_PARAM, PATTERN_PARAMS
#define SECTION_PRESETS \
    {"track", N_("Rutted track"), \
     JSON({"bed_m": 0.2, "rut_m": 0.12, "shoulder_m": 0.3, "falloff_m": 3, "follow_m": 15})}, \
    {"hollow_way", N_("Hollow way"), \
     JSON({"raise_m": -2, "bed_m": 0.4, "bed_blend_m": 1, "rut_m": 0.1, "shoulder_m": 0, \
           "falloff_m": 4, "cut_deg": 60})}, \
    {"riverbed", N_("Riverbed"), \
     JSON({"carve": "min", "wet": true, \
           "raise_m": -1, "bed_m": 0.5, "bed_per_width": 0.06, "bed_blend_m": 3, \
           "shoulder_m": 0, "falloff_m": 15, "cut_deg": 35})}, \
    {"dyke", N_("Dyke"), \
     JSON({"carve": "max", "raise_m": 5, "bed_m": 0, "fill_deg": 27, "follow_m": 300})}, \
    {"ridge", N_("Ridge"), \
     JSON({"carve": "max", "raise_m": 180, "bed_m": 0, "shoulder_m": 0, "falloff_m": 500, \
           "profile": "curve", "follow_m": 400})}, \
    {"dune", N_("Dune"), \
     JSON({"carve": "max", "raise_m": 25, "bed_m": 0, "shoulder_m": 0, "falloff_m": 80, \
           "profile": "curve", "profile_curve": [[0, 1], [0.6, 0.2], [0.9, 0.01], [1, 0]], \
           "follow_m": 200})}
/* clang-format on */

/* For a type's derive. A dry node has no outputs for water, so the viewport does not ask it for
 * any. wet is where the other type is kept once it is made. */
const TarnNodeType *tarn_section_type(const TarnNodeType *dry, GVariant *values,
                                      const TarnNodeType **wet);

/* Sets `out`, `paths`, the masks and any water. */
void tarn_expand_section(TarnExpansion *expansion, TarnPlane paths);
