/* Where water goes on a whole grid: the primitives under erosion, filling and flow.
 *
 * Each sample drains to one of its 8 neighbours. Closed basins are joined through their lowest
 * passes (a minimum spanning tree), and the path from each pass down to its pit is reversed, so
 * that every sample reaches an outlet. */
#pragma once

#include "core/eval/stage.h"

enum { TARN_DRAINAGE_SCRATCH = 14 }; /* planes of working memory */

typedef struct TarnDrainage TarnDrainage;

typedef struct {
    bool ends_at_sea; /* the world's edge is always an outlet */
    float randomness; /* 0 takes the steepest way down; 1 draws among the lower neighbours */
    uint32_t seed;
} TarnRouting;

/* For a stage that computes its whole grid. A software device takes the serial algorithms. */
TarnDrainage *tarn_drainage_new(TarnRun *run);
void tarn_drainage_free(TarnDrainage *drainage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnDrainage, tarn_drainage_free)

void tarn_drainage_route(TarnDrainage *drainage, TarnField heights, TarnRouting routing);

/* The rest use the last routing. */

/* An integer field: the neighbour that each sample drains to, as in drainage.glsl. */
TarnField tarn_drainage_directions(const TarnDrainage *drainage);

/* The heights with every closed basin filled to its brim. */
void tarn_drainage_fill(TarnDrainage *drainage, TarnField heights, TarnField filled);

/* Sums an integer field over each sample and all that drain through it, as unsigned numbers. */
void tarn_drainage_accumulate(TarnDrainage *drainage, TarnField rain, TarnField totals);

/* The lowest height among each sample and all that drain through it: every basin's rim, cut down
 * to its floor. */
void tarn_drainage_breach(TarnDrainage *drainage, TarnField heights, TarnField breached);

/* Solves x = min(limit, constant + factor * x of the receiver) from the outlets up, where
 * x = min(limit, constant). With the right terms this is one implicit step of stream power
 * (Braun and Willett 2013). Factors lie from 0 to 1. */
void tarn_drainage_solve(TarnDrainage *drainage, TarnField factor, TarnField constant,
                         TarnField limit, TarnField result);

/* The integer that stands for one sample's rain, such that 4 times as much everywhere still sums.
 */
static inline int32_t tarn_drainage_rain_unit(TarnGrid grid)
{
    return (int32_t)CLAMP(((size_t)1 << 30) / tarn_grid_count(grid) - 1, 1, 4096);
}
