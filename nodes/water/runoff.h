/* Where rain runs on a whole grid, for rivers to follow: through shallow hollows, and on to a lake,
 * the sea or the world's edge. */
#pragma once

#include "core/geometry/ground.h"
#include "nodes/water/flow_tree.h"
#include "nodes/water/hollows.h"

typedef struct {
    double lake_depth_m; /* a hollow this deep is a lake */
    int32_t through_lakes;
    uint32_t seed;
} TarnRunoffSettings;

typedef struct {
    TarnRunoffSettings settings;
    double sea_level_m;
    TarnGround *ground;
    int32_t *receivers; /* a sample where water ends is its own */
    float *areas_m2;    /* of the land that drains through each sample, weighted by rain */
    int32_t *lakes;     /* by sample: its number among the hollows, or -1 if it is in no lake */
    GArray *hollows;    /* TarnHollow */
} TarnRunoff;

/* Takes the ground. rain is from 0 to 4, on the same grid. */
TarnRunoff *tarn_runoff_new(TarnGround *ground, const float *rain, double sea_level_m,
                            TarnRunoffSettings settings);
void tarn_runoff_free(TarnRunoff *runoff);

int32_t tarn_runoff_sample_at(const TarnRunoff *runoff, double x_m, double y_m); /* the nearest */

/* The level of the lake that a place lies in or beside, or else -INFINITY. */
double tarn_runoff_lake_level_m(const TarnRunoff *runoff, double x_m, double y_m);
