/* The closed hollows of a whole grid. */
#pragma once

#include "core/base/grid.h"

typedef struct {
    float brim_m, floor_m;
} TarnHollow;

/* brims are the filled heights. Returns a TarnHollow for each, and sets every sample's label to the
 * number of its hollow, or to -1. */
GArray *tarn_hollows_find(TarnGrid grid, const float *heights, const float *brims, int32_t *labels);
