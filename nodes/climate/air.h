/* What crosses the whole world in straight lines: the wind with its rain, and sunlight. */
#pragma once

#include "nodes/node.h"

typedef struct {
    float from_deg, veer_deg;
    float halving_m;  /* a ridge this high halves the rain behind it */
    float recovery_m; /* over which the air takes up most of what it has lost */
    float lift;       /* more rain for each unit of slope that the air climbs */
    float drift_m;    /* how far that rain is carried */
} TarnWind;

/* The rain as a multiple of that on an open plain, on the grid of heights. */
TarnPlane tarn_expand_rain(TarnExpansion *expansion, TarnPlane heights, TarnWind wind);

/* The share of an equinox's sunlight that no ridge hides, likewise. */
TarnPlane tarn_expand_sunshine(TarnExpansion *expansion, TarnPlane heights, double latitude_deg);
