/* The steps by which plan.c grows a plan and revise.c changes one. */
#pragma once

#include "nodes/settlements/plan.h"

/* Whether streets are laid out with a rule, and do not wander. */
static inline bool town_is_planned(TownPattern pattern)
{
    return pattern == PATTERN_GRID || pattern == PATTERN_RADIAL;
}

/* What counts of a broad slope, as a share of the steepest grade. A gentle one counts for nothing,
 * so that no change to it can tip a close choice. */
static inline double town_heeded(double steepness)
{
    return CLAMP(3 * steepness - 2, 0, steepness);
}

/* The heights on which lesser streets are planned. */
static inline const float *town_plan_heights(const TownPlan *plan)
{
    return plan->land.layers[plan->broad ? LAND_BROAD : LAND_HEIGHT];
}

/* How much more those rise or fall than a street may; 0 if they do not. */
double town_excess_rise_m(const TownPlan *plan, Xy from, Xy to);

/* routes.c: the cheapest ways from a place to each cell. */
typedef struct {
    const TownPlan *plan;
    float *cost; /* infinite where it did not get to */
    int *from;
    float *going; /* the cost of a level metre in each cell */
    bool broad;   /* it saw LAND_BROAD */
    int reached;  /* the goal that ended the search, or -1 */
} TownRoutes;

/* goals has a flag for each cell. If it is NULL, the search covers the settlement's radius. */
TownRoutes *town_routes_new(const TownPlan *plan, Xy start, const bool *goals, bool broad);
void town_routes_free(TownRoutes *routes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TownRoutes, town_routes_free)
GArray *town_routes_line(const TownRoutes *routes, int cell); /* smooth, back to the start */

void town_lay_roads(TownPlan *plan, const TarnShapes *roads, GArray *loose_ends); /* mains.c */
void town_lay_square(TownPlan *plan);
void town_lay_mains(TownPlan *plan, const TownRoutes *routes, const GArray *loose_ends);
void town_lay_harbour(TownPlan *plan);

/* density.c: sets LAND_DENSITY and LAND_BLOCK, from the ways out of the square. */
void town_set_density(TownPlan *plan, const TownRoutes *routes);

/* grain.c: which way the streets run. weights blends it into what was there, or is NULL. */
void town_set_grain(TownPlan *plan, TownPattern pattern, Xy middle, double grid_deg,
                    const float *weights);

/* lanes.c: fills the land with lesser streets. Only cells whose weight is over a half sprout. */
void town_grow_lanes(TownPlan *plan, const float *weights);
void town_regrow_lanes(TownPlan *plan, const float *weights); /* in place of those there */

/* connect.c. Parts that are cut off go, but with link the large ones are joined up instead. */
void town_connect(TownPlan *plan, bool link);
void town_prune_stubs(TownPlan *plan);

void town_finish_streets(TownPlan *plan); /* streets.c: widths, bridges and heights */
