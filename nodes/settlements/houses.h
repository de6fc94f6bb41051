/* Simple buildings for kinds that have no mesh. */
#pragma once

#include "core/mesh/mesh.h"
#include "nodes/settlements/catalogue.h"

enum { TOWN_VARIANTS = 4 };

/* At the kind's usual size, on the origin, with its front to the south. Variants differ in colour
 * and detail. Its walls go on below the ground, for grids too coarse to hold its pad. */
TarnMesh *town_house_new(const TownKind *kind, int variant);

/* A metre of bridge or pier along x, a metre wide, with its deck at 0. */
TarnMesh *town_deck_new(bool pier);
