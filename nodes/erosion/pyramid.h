/* The fixed levels on which simulations run, coarse to fine. They depend on the world and on the
 * node's `grid`, never on the size asked for, so a preview is the first part of a build. */
#pragma once

#include "nodes/node.h"

/* Level 0 has `grid` samples on the longer side, and each level has twice the steps of the last.
 * Levels up to 0 are global; the finer ones are local. */
TarnGrid tarn_pyramid_grid(const TarnExpansion *expansion, int level);
double tarn_pyramid_step_m(const TarnExpansion *expansion, int level);

/* The coarsest level whose step is at most step_m and that has at least least_steps, or else 0. */
int tarn_pyramid_first(const TarnExpansion *expansion, double step_m, int least_steps);

/* The first level from first on that is at least as fine as the request. */
int tarn_pyramid_last(const TarnExpansion *expansion, int first);

/* How a level reads a plane: whole if it is global, else with this halo. */
TarnFootprint tarn_pyramid_footprint(int level, int halo);

/* The input `in` on the requested grid, plus a change that was found on another. */
TarnPlane tarn_add_change(TarnExpansion *expansion, TarnPlane change);

static inline void tarn_swap_fields(TarnField *a, TarnField *b)
{
    TarnField held = *a;
    *a = *b;
    *b = held;
}
