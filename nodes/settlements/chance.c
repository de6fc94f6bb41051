#include "nodes/settlements/chance.h"

double town_noise(uint32_t seed, Xy place, double feature_m)
{
    Xy at = xy_scale(xy_times(place, (Xy){0.8, 0.6}), 1 / feature_m); /* off the compass's axes */
    Xy cell = {floor(at.x), floor(at.y)};
    uint32_t column = (uint32_t)(int64_t)cell.x;
    uint32_t row = (uint32_t)(int64_t)cell.y;
    double sides[2];
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t line = town_hash(seed, row + i);
        sides[i] = town_mix(town_chance(line, column), town_chance(line, column + 1),
                            town_ramp(0, 1, at.x - cell.x));
    }
    return 2 * town_mix(sides[0], sides[1], town_ramp(0, 1, at.y - cell.y)) - 1;
}
