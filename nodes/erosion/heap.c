#include "nodes/erosion/heap.h"

enum { LEAST_STEPS = 24, MOST_STEPS = 800 };
enum { DEPTH, SHAPE };

static void run_level(TarnRun *run)
{
    int32_t steps = *(const int32_t *)run->args;
    TarnRect rect = tarn_rect_grow(run->rect, steps, steps, run->grid);
    TarnField wanted = tarn_run_scratch(run, rect, TARN_IMAGE_INT);
    TarnField held = tarn_run_scratch(run, rect, TARN_IMAGE_INT);
    TarnField next = tarn_run_scratch(run, rect, TARN_IMAGE_INT);
    tarn_run_pass(run, &(TarnPass){"erosion/heap_start",
                                   rect,
                                   {run->inputs[DEPTH], run->inputs[SHAPE], held, wanted}});
    for (int left = steps; left-- > 0;) {
        tarn_run_pass(run, &(TarnPass){"erosion/heap",
                                       tarn_rect_grow(run->rect, left, left, run->grid),
                                       {held, wanted, next},
                                       .cost = 3});
        tarn_swap_fields(&held, &next);
    }
    tarn_run_pass(
        run,
        &(TarnPass){"erosion/heap_end", run->rect, {run->inputs[DEPTH], held, run->outputs[0]}});
}

TarnPlane tarn_heap_level(TarnExpansion *expansion, int level, TarnPlane depth, TarnPlane shape,
                          double span_m)
{
    TarnGrid grid = tarn_plane_grid(expansion, shape);
    /* It spreads as heat does, so the steps grow with the square of the width. */
    double samples = level > 0 ? 0 : span_m / tarn_world_step_m(expansion->world, grid, 0);
    int32_t steps = (int32_t)CLAMP(0.75 * samples * samples, LEAST_STEPS, MOST_STEPS);
    TarnFootprint reach = tarn_pyramid_footprint(level, steps);
    return tarn_expand_stage(expansion, &(TarnStageSpec){"erosion/heap",
                                                         run_level,
                                                         grid,
                                                         {{depth, reach}, {shape, reach}},
                                                         .args = TARN_ARGS(steps),
                                                         .cost = 3 * (float)steps,
                                                         .scratch = 3,
                                                         .generic = true});
}
