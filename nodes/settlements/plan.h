/* A settlement's plan: its land and its streets. It is made in two steps, so that what an artist
 * draws changes only its own neighbourhood. First the whole place grows as if nothing were drawn;
 * then a copy of it is revised. */
#pragma once

#include "nodes/settlements/chance.h"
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
    uint64_t steady; /* a flag, as wide as leaves no padding to be hashed */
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
