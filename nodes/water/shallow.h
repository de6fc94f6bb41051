/* Water running over the ground: the shallow-water equations without their advection term (Bates et
 * al. 2010), through pipes to all 8 neighbours. Depths and fluxes are integers, so no volume is
 * lost.
 */
#pragma once

#include "nodes/node.h"

/* The outputs of tarn_shallow_water. The last two are the volume that has passed a metre of width.
 */
enum {
    TARN_WATER_DEPTH,
    TARN_WATER_EAST,
    TARN_WATER_NORTH,
    TARN_WATER_PASSED_EAST,
    TARN_WATER_PASSED_NORTH,
    TARN_WATER_OUTPUTS
};

typedef struct {
    double duration_s;
    double roughness; /* Manning's n */
    bool settled;     /* starts with lakes full and rivers running */
    double most_m3_s; /* at least the sum of all sources */
} TarnShallow;

/* On the ground's whole grid. source is in metres of depth a second. */
TarnPlane tarn_shallow_water(TarnExpansion *expansion, const TarnShallow *settings,
                             TarnPlane ground, TarnPlane source);
