/* Standing water: levels that are found on one grid and stay flat on any other, and their shores.
 */
#pragma once

#include "nodes/node.h"

#define TARN_NO_LEVEL (-1e30f) /* a plane of levels holds this on dry ground */

/* clang-format off */
#define WATER_DEPTH_OUTPUT \
    {"water_depth", N_("Water depth"), N_("How far the water stands above the ground."), \
     .meaning = TARN_MEANS_MEASURE, .unit = "m"}

#define VELOCITY_OUTPUTS \
    {"velocity_east", N_("Velocity east"), N_("How fast the water moves east."), \
     .meaning = TARN_MEANS_MEASURE, .unit = "m/s"}, \
    {"velocity_north", N_("Velocity north"), N_("How fast the water moves north."), \
     .meaning = TARN_MEANS_MEASURE, .unit = "m/s"}
/* clang-format on */

/* The ground, raised to the levels around it. The second output is the depth between the two. */
TarnPlane tarn_flood_to_levels(TarnExpansion *expansion, TarnPlane ground, TarnPlane levels);

/* The distance in metres to where a whole plane crosses zero, with the plane's sign. Where it never
 * does, that is farther than any world is wide. */
TarnPlane tarn_distance_to_shore(TarnExpansion *expansion, TarnPlane above_water);
