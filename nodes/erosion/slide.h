/* Loose material sliding down slopes that are steeper than it can rest on, level by level. */
#pragma once

#include "nodes/erosion/pyramid.h"

/* One level. ground + layer is the surface; returns the layer after sliding, with the same volume.
 * rate is from 0 to 1. Only the layer moves, and it stays at or above 0. */
TarnPlane tarn_slide_level(TarnExpansion *expansion, int level, TarnPlane ground, TarnPlane layer,
                           TarnPlane talus_deg, float rate);
