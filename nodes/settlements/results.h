/* What follows from a settlement's streets, buildings and plots alone, and so from a locked one. */
#pragma once

#include "core/eval/stage.h"

typedef struct {
    TarnPlane streets, buildings, plots;
} TownProducts;

TarnPlane town_expand_instances(TarnExpansion *expansion, const TownProducts *products);

/* Sets `out`, the masks and `colour`. */
void town_expand_ground(TarnExpansion *expansion, const TownProducts *products);
