#include "nodes/water/catchment.h"

#include "nodes/erosion/pyramid.h"
#include "nodes/water/drainage.h"

enum { ROUTINGS = 8, LOCAL_PASSES = 20 };
enum { HEIGHT, RAIN, INHERITED };

TarnPlane tarn_with_uneven_flats(TarnExpansion *expansion, TarnPlane heights)
{
    return tarn_expand_stage(
        expansion, &(TarnStageSpec){"water/uneven", .grid = tarn_plane_grid(expansion, heights),
                                    .inputs = {{heights, tarn_footprint_local(1, 1)}}, .cost = 6,
                                    .generic = true});
}

static void run_whole(TarnRun *run)
{
    float spread = *(const float *)run->args;
    struct {
        int32_t rain_unit, routing;
    } args = {tarn_drainage_rain_unit(run->grid)};
    g_autoptr(TarnDrainage) drainage = tarn_drainage_new(run);
    TarnField rain = tarn_run_scratch(run, run->rect, TARN_IMAGE_INT);
    TarnField totals = tarn_run_scratch(run, run->rect, TARN_IMAGE_INT);
    tarn_run_pass(run, &(TarnPass){"water/rain",
                                   run->rect,
                                   {run->inputs[RAIN], rain},
                                   .args = TARN_ARGS(args.rain_unit)});
    for (; args.routing < (spread > 0 ? ROUTINGS : 1); args.routing++) {
        tarn_drainage_route(drainage, run->inputs[HEIGHT],
                            (TarnRouting){true, spread, (uint32_t)args.routing * 7919});
        tarn_drainage_accumulate(drainage, rain, totals);
        tarn_run_pass(run, &(TarnPass){"water/mean_routing",
                                       run->rect,
                                       {totals, tarn_drainage_directions(drainage), run->outputs[0],
                                        run->outputs[1], run->outputs[2]},
                                       .args = TARN_ARGS(args),
                                       .cost = 3});
    }
}

TarnCatchment tarn_catchment(TarnExpansion *expansion, double spread)
{
    return tarn_catchment_under(
        expansion, tarn_expand_input(expansion, "rain", tarn_own_grid(expansion)), spread);
}

TarnCatchment tarn_catchment_under(TarnExpansion *expansion, TarnPlane rain, double spread)
{
    float randomness = (float)spread;
    TarnGrid grid = tarn_own_grid(expansion);
    TarnPlane heights =
        tarn_with_uneven_flats(expansion, tarn_expand_input(expansion, "terrain", grid));
    TarnPlane first = tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"water/catchment",
                         run_whole,
                         grid,
                         {{heights, tarn_footprint_global()}, {rain, tarn_footprint_global()}},
                         .outputs = 3,
                         .args = TARN_ARGS(randomness),
                         .cost = 40 * ROUTINGS,
                         .scratch = TARN_DRAINAGE_SCRATCH + 2,
                         .generic = true});
    return (TarnCatchment){first, tarn_plane_sibling(first, 1), tarn_plane_sibling(first, 2)};
}

TarnPlane tarn_catchment_log_supply(TarnExpansion *expansion, TarnPlane area_m2, double sigma_m)
{
    TarnGrid grid = tarn_plane_grid(expansion, area_m2);
    double width_m = sqrt(tarn_world_step_m(expansion->world, grid, 0) *
                          tarn_world_step_m(expansion->world, grid, 1));
    TarnPlane seeped = tarn_expand_blur(expansion, area_m2, sigma_m, grid);
    /* The logarithm is what varies smoothly, so that is what is resampled. */
    float per_m = (float)(1 / width_m);
    TarnPlane supply = tarn_expand_stage(
        expansion, &(TarnStageSpec){"water/log_supply", .grid = grid, .inputs = {{seeped}},
                                    .args = TARN_ARGS(per_m), .generic = true});
    return tarn_expand_resample(expansion, supply, expansion->grid, TARN_RESAMPLE_SMOOTH);
}

static void run_local(TarnRun *run)
{
    TarnRect rect = tarn_rect_grow(run->rect, LOCAL_PASSES, LOCAL_PASSES, run->grid);
    TarnField scale = tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT);
    TarnField spares[] = {tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT),
                          tarn_run_scratch(run, rect, TARN_IMAGE_FLOAT)};
    TarnField area = run->inputs[INHERITED];
    tarn_run_pass(run, &(TarnPass){"water/outflow", rect, {run->inputs[HEIGHT], scale}, .cost = 3});
    for (int left = LOCAL_PASSES; left-- > 0;) {
        TarnField next = left ? spares[left % 2] : run->outputs[0];
        tarn_run_pass(run, &(TarnPass){"water/inflow",
                                       tarn_rect_grow(run->rect, left, left, run->grid),
                                       {run->inputs[HEIGHT], scale, area, run->inputs[RAIN],
                                        run->inputs[INHERITED], next},
                                       .cost = 8});
        area = next;
    }
}

TarnPlane tarn_catchment_refined(TarnExpansion *expansion, TarnPlane area_m2)
{
    TarnFootprint reach = tarn_footprint_local(LOCAL_PASSES + 1, LOCAL_PASSES + 1);
    for (int level = 1; level <= tarn_pyramid_last(expansion, 0); level++) {
        TarnGrid grid = tarn_pyramid_grid(expansion, level);
        /* A stream that was one sample wide is now two, which share its water. */
        TarnPlane halved = tarn_expand_scaled(expansion, area_m2, 0.5, 0);
        area_m2 = tarn_expand_stage(
            expansion,
            &(TarnStageSpec){
                "water/local_catchment",
                run_local,
                grid,
                {{tarn_expand_input(expansion, "terrain", grid), reach},
                 {tarn_expand_input(expansion, "rain", grid), reach},
                 {tarn_expand_resample(expansion, halved, grid, TARN_RESAMPLE_LINEAR), reach}},
                .cost = 8 * LOCAL_PASSES,
                .scratch = 3,
                .generic = true});
    }
    return area_m2;
}
