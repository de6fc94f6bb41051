/* The meshes that need no assets. Each runs along x, with y to the left or away from the path, and
 * its origin on the path's surface. */
#pragma once

#include "core/mesh/mesh.h"

typedef enum {
    KIT_FILE,
    KIT_NOTHING,
    KIT_ASPHALT,
    KIT_GRAVEL,
    KIT_RAILS,
    KIT_SLEEPERS,
    KIT_FENCE,
    KIT_BROKEN_FENCE,
    KIT_GUARD_RAIL,
    KIT_POLE,
    KIT_LAMP,
    KIT_DECK,
    KIT_PIER,
    KIT_VIADUCT,
    KIT_VIADUCT_PIER,
    KIT_PORTAL,
    KIT_LINING,
} KitPiece;

enum { KIT_ARCH_M = 18 }; /* the length of a viaduct's piece */

extern const TarnChoice tarn_kit_pieces[];

bool tarn_kit_follows_width(KitPiece piece);

/* For a path of this width. NULL for the first two. */
TarnMesh *tarn_kit_make(KitPiece piece, double width_m);
