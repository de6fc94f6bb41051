#include "nodes/water/shallow.h"

#include "nodes/water/catchment.h"
#include "nodes/water/drainage.h"

enum { GROUND, SOURCE, UNEVEN };
enum { MOST_STEPS = 20000 };

/* Stable up to the flow depth that shaders/water/pipes.comp allows. */
static const double seconds_per_metre = 0.09;

/* The push constants of every kernel here, as in shaders/water/shallow.glsl. */
typedef struct {
    int32_t step, steps, settled;
    float step_s, roughness;
    float counts_per_m3_s; /* for sums of discharge in integers */
} Args;

/* A guess at the steady state: each stream at its Manning depth, and each lake that water reaches
 * as far over its brim as the stream that leaves it is deep. */
static void guess_steady_state(TarnRun *run, Args args, TarnField brims, TarnField heads,
                               TarnField spills)
{
    g_autoptr(TarnDrainage) drainage = tarn_drainage_new(run);
    TarnField counts = tarn_run_scratch(run, run->rect, TARN_IMAGE_INT);
    TarnField totals = tarn_run_scratch(run, run->rect, TARN_IMAGE_INT);
    TarnField factor = tarn_run_scratch(run, run->rect, TARN_IMAGE_FLOAT);
    TarnField constant = tarn_run_scratch(run, run->rect, TARN_IMAGE_FLOAT);
    TarnField limit = tarn_run_scratch(run, run->rect, TARN_IMAGE_FLOAT);
    tarn_run_pass(run, &(TarnPass){"water/count_sources",
                                   run->rect,
                                   {run->inputs[SOURCE], counts},
                                   .args = TARN_ARGS(args)});
    tarn_drainage_route(drainage, run->inputs[UNEVEN], (TarnRouting){true, 0.4f});
    tarn_drainage_fill(drainage, run->inputs[UNEVEN], brims);
    tarn_drainage_accumulate(drainage, counts, totals);
    tarn_run_pass(run, &(TarnPass){"water/stream_depth",
                                   run->rect,
                                   {run->inputs[UNEVEN], brims, tarn_drainage_directions(drainage),
                                    totals, factor, constant, limit, spills},
                                   .args = TARN_ARGS(args),
                                   .cost = 3});
    tarn_drainage_solve(drainage, factor, constant, limit, heads);
}

static void run_water(TarnRun *run)
{
    Args args = *(const Args *)run->args;
    const TarnField *out = run->outputs;
    TarnField bed = tarn_run_scratch(run, run->rect, TARN_IMAGE_FLOAT);
    TarnField depth = tarn_run_scratch(run, run->rect, TARN_IMAGE_INT);
    TarnField pipes[4];
    for (int i = 0; i < 4; i++)
        pipes[i] = tarn_run_scratch(run, run->rect, TARN_IMAGE_INT);
    TarnField brims = out[TARN_WATER_EAST];
    TarnField heads = out[TARN_WATER_NORTH];
    TarnField spills = out[TARN_WATER_DEPTH];
    if (args.settled)
        guess_steady_state(run, args, brims, heads, spills);
    tarn_run_pass(run, &(TarnPass){"water/shallow_start",
                                   run->rect,
                                   {run->inputs[GROUND], brims, heads, spills, bed, depth,
                                    out[TARN_WATER_PASSED_EAST], out[TARN_WATER_PASSED_NORTH],
                                    pipes[0], pipes[1], pipes[2], pipes[3]},
                                   .args = TARN_ARGS(args),
                                   .cost = 4});
    for (; args.step < args.steps && tarn_run_goes_on(run); args.step++) {
        tarn_run_pass(run, &(TarnPass){"water/pipes",
                                       run->rect,
                                       {pipes[0], pipes[1], pipes[2], pipes[3], bed, depth},
                                       .args = TARN_ARGS(args),
                                       .cost = 7});
        tarn_run_pass(
            run, &(TarnPass){"water/balance",
                             run->rect,
                             {pipes[0], pipes[1], pipes[2], pipes[3], bed, run->inputs[SOURCE],
                              depth, out[TARN_WATER_PASSED_EAST], out[TARN_WATER_PASSED_NORTH]},
                             .args = TARN_ARGS(args),
                             .cost = 5});
    }
    tarn_run_pass(
        run, &(TarnPass){"water/shallow_end",
                         run->rect,
                         {pipes[0], pipes[1], pipes[2], pipes[3], bed, run->inputs[GROUND], depth,
                          out[TARN_WATER_DEPTH], out[TARN_WATER_EAST], out[TARN_WATER_NORTH]},
                         .args = TARN_ARGS(args),
                         .cost = 5});
}

TarnPlane tarn_shallow_water(TarnExpansion *expansion, const TarnShallow *settings,
                             TarnPlane ground, TarnPlane source)
{
    TarnGrid grid = tarn_plane_grid(expansion, ground);
    double longest_s = seconds_per_metre * MIN(tarn_world_step_m(expansion->world, grid, 0),
                                               tarn_world_step_m(expansion->world, grid, 1));
    double steps = CLAMP(ceil(settings->duration_s / longest_s), 1, MOST_STEPS);
    Args args = {.steps = (int32_t)steps,
                 .settled = settings->settled,
                 .step_s = (float)MIN(settings->duration_s / steps, longest_s),
                 .roughness = (float)settings->roughness,
                 .counts_per_m3_s = (float)(2e9 / MAX(settings->most_m3_s, 1e-12))};
    TarnFootprint whole = tarn_footprint_global();
    return tarn_expand_stage(
        expansion,
        &(TarnStageSpec){
            "water/shallow",
            run_water,
            grid,
            {{ground, whole}, {source, whole}, {tarn_with_uneven_flats(expansion, ground), whole}},
            .outputs = TARN_WATER_OUTPUTS,
            .args = TARN_ARGS(args),
            .cost = 12 * (float)steps + 60,
            .scratch = TARN_DRAINAGE_SCRATCH + 11,
            .generic = true});
}
