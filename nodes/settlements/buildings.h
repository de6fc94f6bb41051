/* Buildings as areas: a footprint that starts with its front, and attributes. */
#pragma once

#include "core/eval/stage.h"
#include "nodes/settlements/plane.h"

typedef struct {
    const char *kind, *district;
    double base_m, height_m;
    bool pinned;
} TownLabel;

void town_add_building(TarnShapes *buildings, const char *id, const TownOblong *footprint,
                       const TownLabel *label);
TownLabel town_building_label(const TarnFeature *building); /* without district and pinned */
TownOblong town_building_footprint(const TarnShapes *buildings, const TarnFeature *building);
TownLabel *town_building_labels(TarnRun *run, const TarnShapes *buildings); /* of them all */
