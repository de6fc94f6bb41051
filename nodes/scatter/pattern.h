/* Blue noise that tiles the plane, with no two places nearer than 1. Those below any rank are blue
 * noise too, so a density only thins the pattern out, and never moves a place. */
#pragma once

#include "core/base/base.h"

enum { PATTERN_BLOCK_SIDE = 16, PATTERN_BLOCKS = 8 };

typedef struct {
    float x, y; /* within its block */
    float rank; /* from 0 to 1, rising within a block */
} PatternPlace;

/* A GArray of PatternPlace. It lasts as long as the program. */
const GArray *pattern_block(int64_t column, int64_t row);

static inline uint32_t scatter_hash(uint32_t a, uint32_t b)
{
    uint32_t h = (a ^ b * 0x9e3779b9U) + 0x7f4a7c15U;
    h = (h ^ h >> 16) * 0x7feb352dU;
    h = (h ^ h >> 15) * 0x846ca68bU;
    return h ^ h >> 16;
}

/* Between 0 and 1, and never either. */
static inline double scatter_chance(uint32_t a, uint32_t b)
{
    return (scatter_hash(a, b) + 0.5) / 4294967296.0;
}

/* Smooth noise from 0 to 1, with features about 1 across. */
double scatter_noise(uint32_t seed, double x, double y);
