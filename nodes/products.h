/* Small stages of products that several families use. */
#pragma once

#include "core/eval/stage.h"

/* A product that holds a plane on a fixed grid as a TarnGround, so that a stage which reads it
 * needs nothing from the device when its other inputs change. Of no plane, it is no plane. */
TarnPlane tarn_expand_held_ground(TarnExpansion *expansion, TarnPlane ground);

/* The shapes of one product and then those of another, which are of the same type. */
TarnPlane tarn_expand_appended(TarnExpansion *expansion, TarnPlane first, TarnPlane second);
