#include "nodes/node.h"

TarnPlane tarn_terrain_at_scale(TarnExpansion *expansion)
{
    double sigma_m = tarn_expand_param(expansion, "scale_m") / 2;
    double step_m = tarn_world_step_m(expansion->world, expansion->grid, 0);
    /* A 3 × 3 stencil smooths a little by itself, and the more the coarser the grid. */
    double variance = sigma_m * sigma_m - 0.4 * step_m * step_m;
    return tarn_expand_blurred_input(expansion, "terrain", sqrt(MAX(variance, 0)));
}

void tarn_expand_outputs(TarnExpansion *expansion, TarnPlane first)
{
    const TarnNodeType *type = expansion->node->type;
    for (int i = 0; i < type->output_count; i++)
        tarn_expand_output(expansion, type->outputs[i].key, tarn_plane_sibling(first, i));
}

void tarn_expand_analyser_with(TarnExpansion *expansion, void (*run)(TarnRun *))
{
    const TarnNodeType *type = expansion->node->type;
    TarnStageSpec spec = {
        type->kernel,
        run,
        expansion->grid,
        .inputs = {{tarn_terrain_at_scale(expansion), tarn_footprint_local(1, 1)}},
        .outputs = type->output_count,
        .cost = 3};
    tarn_expand_outputs(expansion, tarn_expand_stage(expansion, &spec));
}

void tarn_expand_analyser(TarnExpansion *expansion)
{
    tarn_expand_analyser_with(expansion, NULL);
}

TarnFootprint tarn_footprint_stencil(const TarnExpansion *expansion)
{
    return tarn_footprint_local(1, 1);
}

TarnFootprint tarn_footprint_within(const TarnExpansion *expansion, TarnGrid grid, double reach_m,
                                    int margin)
{
    int radius[2];
    for (int axis = 0; axis < 2; axis++)
        radius[axis] =
            margin + (int)MIN(ceil(reach_m / tarn_world_step_m(expansion->world, grid, axis)),
                              tarn_grid_side(grid, axis));
    return tarn_footprint_local(radius[0], radius[1]);
}

TarnFootprint tarn_footprint_all_of(TarnGrid grid)
{
    return tarn_footprint_local(grid.width, grid.height);
}

TarnGrid tarn_own_grid(const TarnExpansion *expansion)
{
    int side = (int)tarn_expand_param(expansion, "grid");
    return side == tarn_grid_longer(expansion->grid) ? expansion->grid
                                                     : tarn_world_sized(expansion->world, side);
}

bool tarn_pass_alpha(TarnExpansion *expansion)
{
    bool alpha = tarn_expand_is_alpha(expansion);
    if (alpha)
        tarn_expand_output(expansion, "out", tarn_expand_input(expansion, "in", expansion->grid));
    return alpha;
}

static float param_in_unit(const TarnExpansion *expansion, const char *stem, const char *unit)
{
    g_autofree char *key = g_strconcat(stem, "_", unit, NULL);
    return (float)tarn_expand_param(expansion, key);
}

void tarn_expand_range(TarnExpansion *expansion, TarnPlane measure, const char *unit)
{
    struct {
        float low, high, softness;
        int32_t invert;
    } args = {param_in_unit(expansion, "low", unit), param_in_unit(expansion, "high", unit),
              param_in_unit(expansion, "softness", unit),
              tarn_expand_param(expansion, "invert") != 0};
    TarnStageSpec spec = {"masks/range", .grid = expansion->grid, .inputs = {{measure}},
                          .args = TARN_ARGS(args), .generic = true};
    tarn_expand_output(expansion, "out", tarn_expand_stage(expansion, &spec));
    tarn_expand_output(expansion, expansion->node->type->outputs[1].key, measure);
}
