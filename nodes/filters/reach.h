/* For filters that move values sideways. */
#pragma once

#include "nodes/node.h"

/* The grid to work on. A blur may drop the finest detail, but these carry it along, so they keep
 * the requested grid up to a halo of 1024 samples, eight times the usual. */
static inline TarnGrid tarn_grid_for_moving(const TarnExpansion *expansion, double reach_m)
{
    return tarn_expand_grid_for_reach(expansion, reach_m / 8);
}
