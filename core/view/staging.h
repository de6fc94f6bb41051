/* Private to scenes: which ports make up the view of a node. */
#pragma once

#include "core/view/materials.h"
#include "core/view/scene.h"

enum { HEIGHT, PAINT, LIGHT, WATER, BLEND, PART_COUNT };
enum { WATER_PORTS = 3, MOST_PORTS = 4 * WATER_PORTS };

struct TarnStaging {
    TarnView view;
    TarnSnapshot *snapshot;
    TarnPortName ports[PART_COUNT][MOST_PORTS]; /* up to the first with no node */
    GArray *shapes;
    bool hurried, rough, stale;
    TarnMaterialView *materials; /* or NULL */
    TarnMeaning paint_meaning;
    const char *unit;
    char *problem;
};
