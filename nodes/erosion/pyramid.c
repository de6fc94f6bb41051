#include "nodes/erosion/pyramid.h"

static int steps_of(const TarnExpansion *expansion, int level)
{
    return (int)MIN(round(ldexp(tarn_expand_param(expansion, "grid") - 1, level)),
                    TARN_MAX_SAMPLES - 1);
}

TarnGrid tarn_pyramid_grid(const TarnExpansion *expansion, int level)
{
    return tarn_world_grid(expansion->world, steps_of(expansion, level) + 1);
}

double tarn_pyramid_step_m(const TarnExpansion *expansion, int level)
{
    return MAX(expansion->world->size_m[0], expansion->world->size_m[1]) /
           steps_of(expansion, level);
}

int tarn_pyramid_first(const TarnExpansion *expansion, double step_m, int least_steps)
{
    int level = 0;
    while (steps_of(expansion, level - 1) >= least_steps &&
           tarn_pyramid_step_m(expansion, level - 1) <= step_m)
        level--;
    return level;
}

int tarn_pyramid_last(const TarnExpansion *expansion, int first)
{
    int level = first;
    while (steps_of(expansion, level) < tarn_grid_longer(expansion->grid) - 1)
        level++;
    return level;
}

TarnFootprint tarn_pyramid_footprint(int level, int halo)
{
    return level <= 0 ? tarn_footprint_global() : tarn_footprint_local(halo, halo);
}

TarnPlane tarn_add_change(TarnExpansion *expansion, TarnPlane change)
{
    return tarn_expand_sum(
        expansion, tarn_expand_input(expansion, "in", expansion->grid), 1,
        tarn_expand_resample(expansion, change, expansion->grid, TARN_RESAMPLE_CUBIC), 1, 0);
}
