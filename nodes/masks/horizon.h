/* The horizon in a number of directions, by a sweep that takes linear time (Timonen and Westerholm
 * 2010), and sums over those directions. */
#pragma once

#include "nodes/node.h"

/* clang-format off */
#define HORIZON_GRID_PARAM \
    GRID_PARAM(2049, N_("The largest size that is swept whole. A larger build takes distant " \
                            "ground from this size, and nearby ground from its own."))
/* clang-format on */

enum { TARN_MAX_SIGHTS = 64 };

/* One direction to look in. Only the sun has an elevation and a softness. */
typedef struct {
    double azimuth_deg, elevation_deg, softness_deg;
} TarnSight;

typedef struct {
    /* Includes masks/horizon.glsl, and adds one sight's share to each of the type's outputs. */
    const char *kernel;
    int outputs;
    /* Returns how many sights it listed; at least one. */
    int (*list_sights)(const TarnNode *, TarnSight sights[TARN_MAX_SIGHTS]);
} TarnHorizonSum;

/* From the node's run function. */
void tarn_horizon_run(TarnRun *run, const TarnHorizonSum *sum);

/* The stage that sums over the horizons of the input `terrain`. */
TarnPlane tarn_expand_horizons(TarnExpansion *expansion, const TarnHorizonSum *sum,
                               void (*run)(TarnRun *));
