/* Rivers at work on the pyramid: what the erosion and mountain range nodes share. */
#pragma once

#include "nodes/erosion/pyramid.h"

/* The land on one level. */
typedef struct {
    TarnPlane height;
    TarnPlane sediment; /* the depth of loose ground, which is part of the height */
    TarnPlane flow;     /* the area that drains through each sample */
    TarnPlane input;    /* what it started from, on the same level */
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

/* Sets the outputs `flow`, `wear` and `sediment`. */
void tarn_fluvial_outputs(TarnExpansion *expansion, TarnLand land);

#define FLUVIAL_INPUTS                                                                             \
    {"hardness", N_("Hardness"), N_("From 0 to 1. Hard rock resists, and stands steeper."),        \
     .optional = true},                                                                            \
    {                                                                                              \
        "rain", N_("Rain"), N_("From 0 to 4, where 1 is usual."), .optional = true, .unwired = 1   \
    }

#define FLUVIAL_OUTPUTS                                                                            \
    {"flow", N_("Flow"), N_("The area that drains through each sample, weighted by rain."),        \
     .meaning = TARN_MEANS_MEASURE, .unit = "m²"},                                                 \
        {"wear", N_("Wear"), N_("How deep the rock was cut."), .meaning = TARN_MEANS_MEASURE,      \
         .unit = "m"},                                                                             \
    {                                                                                              \
        "sediment", N_("Sediment"),                                                                \
            N_("The depth of loose ground: valley floors, fans and scree."),                       \
            .meaning = TARN_MEANS_MEASURE, .unit = "m"                                             \
    }

#define FLUVIAL_GRID_PARAM                                                                         \
    GRID_PARAM(513,                                                                                \
               N_("The samples on which rivers are routed over the whole world. Finer detail "     \
                  "follows them locally. More is slower, and changes the valleys."))
