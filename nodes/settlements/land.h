/* The land round a settlement, as layers of numbers on a lattice that is anchored to the world. */
#pragma once

#include "core/geometry/ground.h"
#include "nodes/settlements/plane.h"

typedef enum {
    LAND_HEIGHT,     /* smoothed over about a street's width; water counts as level */
    LAND_BROAD,      /* the same without its small features; only in a steady plan */
    LAND_SHORE,      /* metres to the water's edge, negative on water */
    LAND_RAILWAY,    /* metres to one */
    LAND_PROMINENCE, /* metres above the surroundings */
    LAND_DENSITY,    /* see TOWN_EDGE_DENSITY */
    LAND_ORDER,      /* 0 where streets wander, 1 where they were planned */
    LAND_BLOCK,      /* metres from one lane to the next */
    LAND_TWO_X,      /* the direction of the blocks' long sides, with its angle doubled, */
    LAND_TWO_Y,
    LAND_FOUR_X, /* and quadrupled, which makes both directions of a grid alike */
    LAND_FOUR_Y,
    LAND_LAYERS,
} TownLayer;

#define TOWN_FAR_M 1e6 /* the distance to what does not exist */

typedef struct {
    Xy origin; /* of the first cell, the south-western one */
    double cell_m;
    int columns, rows;
    TarnBox bounds; /* within the world */
    double sea_level_m;
    TarnResource *ground;       /* its data is the TarnGround */
    float *layers[LAND_LAYERS]; /* counted references, shared between copies */
} TownLand;

typedef struct {
    const TarnGround *depth; /* these may be NULL */
    const TarnShapes *rivers, *railways;
    double min_depth_m;
} TownSurroundings;

/* Takes the ground. box must touch the world. */
void town_land_init(TownLand *land, const TarnWorld *world, TarnGround *ground, TarnBox box,
                    double cell_m, const TownSurroundings *surroundings);
void town_land_copy(TownLand *land, const TownLand *from);
void town_land_clear(TownLand *land);
float *town_land_change(TownLand *land, TownLayer layer); /* unshares it */

static inline int town_land_count(const TownLand *land)
{
    return land->columns * land->rows;
}

static inline float *town_layer_new(const TownLand *land)
{
    return g_new0(float, (size_t)town_land_count(land));
}

static inline float *town_layer_copy(const TownLand *land, const float *layer)
{
    return g_memdup2(layer, (size_t)town_land_count(land) * sizeof(float));
}

static inline Xy town_land_place(const TownLand *land, int cell)
{
    int row = cell / land->columns;
    return xy_step(land->origin, (Xy){cell % land->columns, row}, land->cell_m);
}

int town_land_cell(const TownLand *land, Xy place); /* the nearest */
bool town_land_holds(const TownLand *land, Xy place, double margin_m);

static inline double town_layer_at(const TownLand *land, const float *layer, Xy place)
{
    double x = (place.x - land->origin.x) / land->cell_m;
    double y = (place.y - land->origin.y) / land->cell_m;
    x = CLAMP(x, 0, land->columns - 1);
    y = CLAMP(y, 0, land->rows - 1);
    int column = MIN((int)x, land->columns - 2);
    int row = MIN((int)y, land->rows - 2);
    const float *south = layer + row * land->columns + column;
    const float *north = south + land->columns;
    return town_mix(town_mix(south[0], south[1], x - column),
                    town_mix(north[0], north[1], x - column), y - row);
}

static inline double town_land_at(const TownLand *land, TownLayer layer, Xy place)
{
    return town_layer_at(land, land->layers[layer], place);
}

static inline double town_ground_at(const TownLand *land, Xy place)
{
    return tarn_ground_at(land->ground->data, place.x, place.y);
}

Xy town_layer_gradient(const TownLand *land, const float *layer, Xy place);
double town_land_slope(const TownLand *land, Xy place); /* rise over run */

void town_layer_blur(const TownLand *land, float *layer, double sigma_m);

/* Fills a layer with the distance to the nearest of some points. */
void town_layer_distances(const TownLand *land, const GArray *points, float *layer);

/* Likewise to the line where it crosses a level; negative where it is below. */
void town_layer_distances_to_level(const TownLand *land, float *layer, double level);

/* Adds the layer's cells round a box to a digest. */
TarnKey town_layer_digest(const TownLand *land, const float *layer, TarnBox box, TarnKey key);
