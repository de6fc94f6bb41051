/* Rivers at work on the pyramid: what the erosion and mountain range nodes share. */
#pragma once

#include "nodes/erosion/pyramid.h"
#include "nodes/water/catchment.h"

/* The land on one level. */
typedef struct {
    TarnPlane height;
    TarnPlane sediment;  /* the depth of loose ground, which is part of the height */
    TarnPlane flow;      /* the area that drains through each sample */
    TarnPlane input;     /* what it started from, on the same level */
    TarnPlane catchment; /* the flow of the last global level, where its valleys lie on this one */
} TarnLand;

typedef struct {
    uint32_t seed;
    double strength;     /* 1 is usual */
    double feature_m;    /* the spacing of the largest valleys */
    double down_cutting; /* these four are from 0 to 1 */
    double sediment;
    double keep_shape;
    double rounding;
    double detail; /* the strength of the finer levels, beside the first's */
    double talus_deg;
} TarnFluvial;

/* A plane of the node, such as what it erodes, on a level's grid. */
typedef TarnPlane (*TarnLevelInput)(TarnExpansion *expansion, TarnGrid grid);

/* Erodes input up to the level that the request needs. The node has `grid`, `hardness` and `rain`.
 */
TarnLand tarn_fluvial_expand(TarnExpansion *expansion, const TarnFluvial *settings,
                             TarnLevelInput input);

/* Sets the outputs `flow`, `wear`, `sediment` and `catchment`. */
void tarn_fluvial_outputs(TarnExpansion *expansion, TarnLand land);

/* For the benchmark: the heights after this many whole steps of level 0, on input's grid, which is
 * no finer. */
TarnPlane tarn_fluvial_steps(TarnExpansion *expansion, const TarnFluvial *settings, TarnPlane input,
                             int steps);

/* clang-format off */
#define FLUVIAL_INPUTS \
    {"hardness", N_("Hardness"), N_("From 0 to 1. Hard rock resists, and stands steeper."), \
     .optional = true}, \
    RAIN_INPUT

#define FLUVIAL_OUTPUTS \
    {"flow", N_("Flow"), \
     N_("The area that drains through each sample, weighted by rain. It falls as the size grows, " \
        "so make masks from Catchment."), .meaning = TARN_MEANS_MEASURE, .unit = "m²"}, \
    {"wear", N_("Wear"), N_("How deep the rock was cut."), .meaning = TARN_MEANS_MEASURE, \
     .unit = "m"}, \
    {"sediment", N_("Sediment"), N_("The depth of loose ground: valley floors, fans and scree."), \
     .meaning = TARN_MEANS_MEASURE, .unit = "m"}, \
    {"catchment", N_("Catchment"), \
     N_("The area that the stream here drains, weighted by rain. It is the same at any size."), \
     .meaning = TARN_MEANS_MEASURE, .unit = "m²"}
/* clang-format on */

#define FLUVIAL_GRID_PARAM                                                                         \
    GRID_PARAM(513,                                                                                \
               N_("The samples on which rivers are routed over the whole world. Finer detail "     \
                  "follows them locally. More is slower, and changes the valleys."))
