/* What the landforms' descriptors share. */
#pragma once

#include "nodes/node.h"

/* clang-format off */
#define HEIGHT_PARAM(usual, help) \
    {"height_m", N_("Height"), help, .unit = "m", .initial = (usual), .range = {0, 1e5}, \
     .slider = {0, 3 * (usual)}}

#define DEPTH_PARAM(usual, help) \
    {"depth_m", N_("Depth"), help, .unit = "m", .initial = (usual), .range = {0, 1e5}, \
     .slider = {0, 3 * (usual)}}

#define IRREGULARITY_PARAM \
    {"irregularity", N_("Irregularity"), N_("How far its outline wanders."), .initial = 0.5, \
     .range = {0, 1}}

#define RUGGEDNESS_PARAM \
    {"ruggedness", N_("Ruggedness"), N_("How deeply spurs and gullies score its slopes."), \
     .initial = 0.5, .range = {0, 1}}

#define LEDGE_PARAMS(usual_tiers) \
    {"tiers", N_("Tiers"), N_("How many cliffs stand one above the other."), TARN_PARAM_INTEGER, \
     .initial = (usual_tiers), .range = {1, 12}}, \
    {"cliffs", N_("Cliffs"), N_("The share of the height that is sheer. The rest is scree."), \
     .initial = 0.45, .range = {0, 1}}

#define LANDFORM_OUTPUTS(area_help) \
    PORTS(HEIGHT_OUTPUT, {"area", N_("Area"), area_help, .meaning = TARN_MEANS_MASK})
/* clang-format on */

/* The expand function of a landform that goes `depth_m` down. With nothing beneath, it is cut into
 * a plain that is high enough to keep its floor dry. */
void tarn_expand_sunken_landform(TarnExpansion *expansion);
