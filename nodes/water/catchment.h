/* How much land drains through each sample of an analyser's `terrain`. */
#pragma once

#include "nodes/node.h"

#define CATCHMENT_GRID_PARAM                                                                       \
    GRID_PARAM(513, N_("The samples on which water is routed over the whole world."))

/* clang-format off */
#define RAIN_INPUT \
    {"rain", N_("Rain"), N_("From 0 to 4, where 1 is usual."), .optional = true, .unwired = 1}
/* clang-format on */

typedef struct {
    TarnPlane area_m2;     /* weighted by the node's `rain` */
    TarnPlane east, north; /* the mean of the unit vectors along which water leaves */
} TarnCatchment;

/* On the node's own grid. With a spread of 0, all water takes the steepest way down. Up to 1, the
 * result is the mean of several routings that stray from it more and more. */
TarnCatchment tarn_catchment(TarnExpansion *expansion, double spread);
TarnCatchment tarn_catchment_under(TarnExpansion *expansion, TarnPlane rain, double spread);

/* The logarithm of the area that drains through a metre of contour, once it has seeped to the
 * sides; on the requested grid. */
TarnPlane tarn_catchment_log_supply(TarnExpansion *expansion, TarnPlane area_m2, double sigma_m);

/* Carries the area on to the level that the request needs, along the terrain's finer gullies. */
TarnPlane tarn_catchment_refined(TarnExpansion *expansion, TarnPlane area_m2);

/* Heights on which water finds a winding way over level ground, and not one along the grid. */
TarnPlane tarn_with_uneven_flats(TarnExpansion *expansion, TarnPlane heights);
