/* What the streets cut the land into: blocks, and the sides of streets that bound them. */
#pragma once

#include "nodes/settlements/plan.h"

/* A point of a street's centre line, and what is true from it to the next. */
typedef struct {
    Xy at;
    double z, distance_m, half_m;
    TownRank rank;
    int buildable; /* not a bridge, a tunnel or a pier. A bool would leave padding to be hashed. */
} TownKerb;

/* The left side of a street, from one corner of a block to the next. */
typedef struct {
    GArray *kerbs;
    double length_m;
    uint32_t seed; /* from where it starts, and so the same whatever happens elsewhere */
    bool corners[2];
    int block;
} TownFrontage;

typedef enum { BLOCK_BUILT, BLOCK_SQUARE, BLOCK_GREEN } TownBlockUse;

typedef struct {
    GArray *frontages; /* the grandest first */
    GArray *outline;   /* along the centre lines */
    double area_m2;    /* infinite for the open country round the town */
    Xy middle;
    TarnBox box;
    TownBlockUse use;
} TownBlock;

GArray *town_blocks(const TownPlan *plan); /* from the centre outward */

/* A place for a building, and what rules may ask about it. */
typedef struct {
    TownOblong footprint;
    const TownFrontage *frontage;
    double street_z, setback_m;
    TownRank rank;
    bool corner;
} TownSite;

/* A footprint that faces the street, from start_m along it. False where nothing may stand. */
bool town_frontage_site(const TownFrontage *frontage, double start_m, double width_m,
                        double depth_m, double setback_m, TownSite *site);
