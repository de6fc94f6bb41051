/* Finding what the pointer is on, among a settlement's outputs. */
#pragma once

#include "nodes/settlements/plane.h"

typedef struct {
    const char *id, *kind; /* interned */
    TownOblong footprint;
    double base_m, height_m;
} TownBuilding;

/* How far before a point of the ground a ray to it enters a building's box; negative if never. */
double tarn_town_ray_meets_m(const TownBuilding *building, const double ground[3],
                             const double direction[3]);

/* The first building that such a ray meets; or NULL. */
const TarnFeature *tarn_town_pick_building(const TarnShapes *buildings, const double ground[3],
                                           const double direction[3]);

/* Of the output `plots`: an empty lot before any other. Or NULL. */
const TarnFeature *tarn_town_pick_plot(const TarnShapes *plots, Xy place);
const TarnFeature *tarn_town_find_feature(const TarnShapes *shapes,
                                          const char *id); /* takes NULLs */
