/* Chance. Nothing draws from a running sequence, so one choice never shifts another. */
#pragma once

#include "nodes/settlements/plane.h"

static inline uint32_t town_hash(uint32_t seed, uint32_t value)
{
    uint64_t bits = ((uint64_t)seed << 32 | value) + 0x9e3779b97f4a7c15U; /* SplitMix64 */
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (uint32_t)(bits >> 32);
}

static inline uint32_t town_hash_place(uint32_t seed, Xy place, double cell_m)
{
    return town_hash(town_hash(seed, (uint32_t)llround(place.x / cell_m)),
                     (uint32_t)llround(place.y / cell_m));
}

static inline double town_chance(uint32_t seed, uint32_t value) /* from 0 up to 1 */
{
    return town_hash(seed, value) / 4294967296.0;
}

double town_noise(uint32_t seed, Xy place, double feature_m); /* smooth, from -1 to 1 */
