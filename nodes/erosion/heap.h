/* Loose material shifting into a given shape, with no gain or loss of volume. */
#pragma once

#include "nodes/erosion/pyramid.h"

/* One level. Returns the depth after it has moved toward shape, which lies on the same grid, and is
 * negative where ground should be bare. What the two differ by at large remains: the shape then
 * stands that much higher or lower. Forms up to span_m wide are made, if the level is global. */
TarnPlane tarn_heap_level(TarnExpansion *expansion, int level, TarnPlane depth, TarnPlane shape,
                          double span_m);
