/* A settlement's plan: its land and its streets. It is made in two steps, so that what an artist
 * draws changes only its own neighbourhood. First the whole place grows as if nothing were drawn;
 * then a copy of it is revised. */
#pragma once

#include "nodes/settlements/land.h"
#include "nodes/settlements/network.h"

typedef enum {
    PATTERN_USUAL,
    PATTERN_ORGANIC,
    PATTERN_RADIAL,
    PATTERN_GRID,
    PATTERN_CONTOUR,
    PATTERN_QUARTERS,
} TownPattern;

typedef enum { TOWN_VILLAGE, TOWN_TOWN, TOWN_CITY, TOWN_HILL_TOWN, TOWN_HARBOUR } TownPreset;

/* Density runs from 1 in the heart of a city, through this where the houses end, to 0. */
#define TOWN_EDGE_DENSITY 0.2

typedef struct {
    TownPattern pattern;
    int spokes;
    double peak;     /* the density at the centre */
    double share;    /* of the circle that is built up */
    double ribbon;   /* how much houses cling to the main streets */
    double block_m;  /* from one lane to the next */
    double square_m; /* the market's length */
    double breadth;  /* scales the streets' widths */
} TownCharacter;

typedef struct {
    Xy centre;
    double radius_m, grid_deg, block_size, max_grade, max_bridge_m, min_depth_m;
    TownPreset preset;
    TownPattern pattern;
    uint32_t seed;
    uint32_t site; /* from 1: the wired one that replaces the centre */
    /* From version 2, streets are planned on the broad lie of the land, and then mended round its
     * small features. So a change to one of those moves few streets far from it. */
    uint64_t steady;
} TownBrief;

/* How far beyond its radius a settlement knows the land. Most of that is farmed. */
static inline double town_hinterland_m(const TownBrief *brief)
{
    return CLAMP(brief->radius_m, 150, 420);
}

/* Something that buildings keep clear of. */
typedef struct {
    Xy ends[2];
    double radius_m;
} TownObstacle;

typedef struct {
    TownBrief brief;
    TownCharacter character;
    TownLand land;
    TownNetwork network;
    TownOblong square; /* of no width, if there is no room for one */
    bool broad;        /* while its lesser streets are planned on LAND_BROAD */

    /* Once it is revised. */
    TarnShapes *districts; /* each named by its id; later ones lie on top */
    TarnShapes *keep_out;
    GArray *obstacles;
    TownBins *obstacle_bins;
} TownPlan;

/* Takes the ground. roads may be NULL. Fails if no settlement can stand there. */
TownPlan *town_plan_grow(const TownBrief *brief, const TarnWorld *world, TarnGround *ground,
                         const TownSurroundings *surroundings, const TarnShapes *roads,
                         GError **error);

typedef struct {
    GVariant *districts, *keep_out, *street_edits; /* the tables */
    const TarnShapes *more_keep_out, *railways;    /* or NULL */
} TownRevision;

/* Appends a new string to warnings for each row that could not be followed. */
TownPlan *town_plan_revise(const TownPlan *grown, const TownRevision *revision,
                           GPtrArray *warnings);

void town_plan_free(TownPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TownPlan, town_plan_free)
size_t town_plan_bytes(const TownPlan *plan);

/* Of a revised plan. */
TarnShapes *town_plan_streets(const TownPlan *plan);
const char *town_plan_district(const TownPlan *plan, Xy place);
bool town_plan_keeps_out(const TownPlan *plan, Xy place);

typedef enum { ROOM_FREE, ROOM_OUTSIDE, ROOM_WET, ROOM_KEPT_OUT, ROOM_BLOCKED } TownRoom;
TownRoom town_plan_room(const TownPlan *plan, const TownOblong *footprint);

/* The level of a pad that is reached from a street at this height; false if it is out of reach. */
bool town_plan_pad(const TownPlan *plan, const TownOblong *footprint, double street_z,
                   double setback_m, double *level_m);

/* The steps, for plan.c and revise.c. */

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

/* goals has a flag for each cell, or is NULL. */
TownRoutes *town_routes_new(const TownPlan *plan, Xy start, const bool *goals);
TownRoutes *town_routes_for_mains(const TownPlan *plan, Xy start, const bool *goals);
void town_routes_free(TownRoutes *routes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TownRoutes, town_routes_free)
GArray *town_routes_line(const TownRoutes *routes, int cell); /* smooth, back to the start */

void town_lay_roads(TownPlan *plan, const TarnShapes *roads, GArray *loose_ends); /* mains.c */
void town_lay_square(TownPlan *plan);
void town_lay_mains(TownPlan *plan, const TownRoutes *routes, const GArray *loose_ends);
void town_lay_harbour(TownPlan *plan);

/* grain.c: which way the streets run. weights blends it into what was there, or is NULL. */
void town_set_grain(TownPlan *plan, TownPattern pattern, Xy middle, double grid_deg,
                    const float *weights);

/* lanes.c: fills the land with lesser streets. Only cells whose weight is over a half sprout. */
void town_grow_lanes(TownPlan *plan, const float *weights);
void town_prune_stubs(TownPlan *plan);
void town_regrow_lanes(TownPlan *plan, const float *weights); /* in place of those there */

/* streets.c. Parts that are cut off go, but with link the large ones are joined up instead. */
void town_connect(TownPlan *plan, bool link);
void town_finish_streets(TownPlan *plan); /* widths, bridges and heights */
