#include "nodes/water/catchment.h"
#include "nodes/water/drainage.h"

static const TarnParam params[] = {
    {"split", N_("Split tributaries"), N_("Gives each large tributary a watershed of its own."),
     TARN_PARAM_TOGGLE, .initial = 1},
    {"min_size_m", N_("Smallest"),
     N_("A stream that drains less than a square this wide has no watershed of its own."),
     .along_ground = true, .unit = "m", .initial = 700, .range = {0, 1e6}, .slider = {0, 5000}},
    SEED_PARAM,
    CATCHMENT_GRID_PARAM,
    {0},
};

/* Each mouth draws a number, which the solver hands up to all that drains through it. */
static void run_watersheds(TarnRun *run)
{
    int32_t rain_unit = 1;
    g_autoptr(TarnDrainage) drainage = tarn_drainage_new(run);
    TarnField ones = tarn_run_scratch(run, run->rect, TARN_IMAGE_INT);
    TarnField counts = tarn_run_scratch(run, run->rect, TARN_IMAGE_INT);
    TarnField factor = tarn_run_scratch(run, run->rect, TARN_IMAGE_FLOAT);
    TarnField constant = tarn_run_scratch(run, run->rect, TARN_IMAGE_FLOAT);
    TarnField one = run->inputs[1];
    tarn_run_pass(run,
                  &(TarnPass){"water/rain", run->rect, {one, ones}, .args = TARN_ARGS(rain_unit)});
    tarn_drainage_route(drainage, run->inputs[0], (TarnRouting){true, 0.4f});
    tarn_drainage_accumulate(drainage, ones, counts);
    tarn_run_pass(run, &(TarnPass){"water/mouths",
                                   run->rect,
                                   {tarn_drainage_directions(drainage), counts, factor, constant},
                                   .cost = 3});
    tarn_drainage_solve(drainage, factor, constant, one, run->outputs[0]);
}

static void expand(TarnExpansion *expansion)
{
    TarnGrid grid = tarn_own_grid(expansion);
    TarnPlane heights =
        tarn_with_uneven_flats(expansion, tarn_expand_input(expansion, "terrain", grid));
    TarnPlane labels =
        tarn_expand_stage(expansion, &(TarnStageSpec){"water/watersheds",
                                                      run_watersheds,
                                                      grid,
                                                      {{heights, tarn_footprint_global()},
                                                       {tarn_expand_constant(expansion, 1, grid)}},
                                                      .cost = 50,
                                                      .scratch = TARN_DRAINAGE_SCRATCH + 4});
    TarnStageSpec spec = {
        "water/divides", .grid = expansion->grid, .inputs = {{labels, tarn_footprint_local(2, 2)}},
        .outputs = 2,    .args = TARN_ARGS(grid), .cost = 12,
        .generic = true};
    tarn_expand_outputs(expansion, tarn_expand_stage(expansion, &spec));
}

const TarnNodeType tarn_watersheds_type = {
    "watersheds",
    .label = N_("Watersheds"),
    .family = N_("Water"),
    .keywords = "basins catchments regions divides ridges",
    .help = N_("Parts the land by the river that it drains to, for regions whose borders follow "
               "the ridges."),
    .role = TARN_ROLE_ANALYSER,
    .outputs = PORTS({"out", N_("Label"),
                      N_("A random value up to 1 for each watershed. 0 for the sea and for streams "
                         "that are too small."),
                      .meaning = TARN_MEANS_MASK},
                     {"divides", N_("Divides"), N_("1 on the lines between watersheds."),
                      .meaning = TARN_MEANS_MASK}),
    .params = params,
    .expand = expand,
};
