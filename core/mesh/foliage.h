/* The grey pictures that the built-in plants and stones wear. */
#pragma once

#include "core/mesh/mesh.h"

typedef enum { LEAF_NEEDLES, LEAF_BROAD, LEAF_FROND, LEAF_BARK } Leaf;

const TarnTexture *foliage_texture(void);
const TarnTexture *stone_texture(void); /* it tiles */
