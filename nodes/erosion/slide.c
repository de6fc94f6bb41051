#include "nodes/erosion/slide.h"

enum { STEPS = 40 };
enum { GROUND, LAYER, TALUS };

static void run_level(TarnRun *run)
{
    float rate = *(const float *)run->args;
    TarnRect rect = tarn_rect_grow(run->rect, STEPS, STEPS, run->grid);
    TarnField surface = tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT);
    TarnField tangent = tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT);
    TarnField moved = tarn_run_scratch(run, rect, TARN_IMAGE_INT);
    TarnField next = tarn_run_scratch(run, rect, TARN_IMAGE_INT);
    tarn_run_pass(run, &(TarnPass){"erosion/slide_start",
                                   rect,
                                   {run->inputs[GROUND], run->inputs[LAYER], run->inputs[TALUS],
                                    surface, tangent, moved},
                                   .cost = 2});
    for (int left = STEPS; left-- > 0;) {
        tarn_run_pass(run, &(TarnPass){"erosion/slide",
                                       tarn_rect_grow(run->rect, left, left, run->grid),
                                       {surface, tangent, run->inputs[LAYER], moved, next},
                                       .args = TARN_ARGS(rate),
                                       .cost = 6});
        tarn_swap_fields(&moved, &next);
    }
    tarn_run_pass(
        run,
        &(TarnPass){"erosion/slide_end", run->rect, {run->inputs[LAYER], moved, run->outputs[0]}});
}

TarnPlane tarn_slide_level(TarnExpansion *expansion, int level, TarnPlane ground, TarnPlane layer,
                           TarnPlane talus_deg, float rate)
{
    TarnFootprint reach = tarn_pyramid_footprint(level, STEPS);
    return tarn_expand_stage(expansion,
                             &(TarnStageSpec){"erosion/slide",
                                              run_level,
                                              tarn_plane_grid(expansion, ground),
                                              {{ground, reach}, {layer, reach}, {talus_deg, reach}},
                                              .args = TARN_ARGS(rate),
                                              .cost = 6 * STEPS,
                                              .scratch = 4,
                                              .generic = true});
}
