#include "nodes/erosion/heap.h"

enum { OPEN, CLOSED };

static const TarnParam params[] = {
    {"sand_m", N_("Sand"),
     N_("The mean depth of sand. Little gives lone crescents, and much a sea of ridges."),
     .unit = "m", .initial = 18, .range = {0, 500}, .slider = {0, 60}},
    {"feature_m", N_("Spacing"), N_("The distance from one crest to the next."),
     .along_ground = true, .unit = "m", .initial = 360, .range = {0.5, 1e5}, .slider = {20, 2000},
     .logarithmic = true},
    {"strength", N_("Height"),
     N_("How high the dunes are for their spacing. At 1, about a tenth. At 0, the sand lies "
        "smooth."),
     .initial = 1, .range = {0, 2}},
    {"sinuosity", N_("Sinuosity"), N_("From long straight ridges to rows of crescents."),
     .initial = 0.6, .range = {0, 1}},
    {"wind_deg", N_("Wind from"), N_("Where the wind comes from, clockwise from north."),
     .unit = "°", .initial = 290, .range = {-360, 360}, .slider = {0, 360}},
    {"travel_m", N_("Travel"),
     N_("How far the wind has carried the sand, off the heights and into shelter."),
     .along_ground = true, .unit = "m", .initial = 800, .range = {0, 1e4}, .slider = {0, 3000}},
    {"migration_m", N_("Migration"),
     N_("How far the dunes have moved downwind. Small ones overtake large ones, and crests change "
        "as they go."),
     .along_ground = true, .unit = "m", .range = {0, 1e5}, .slider = {0, 2000}},
    {"edges", N_("World's edge"), N_("Whether sand blows in and out, or all of it stays."),
     CHOICES({"open", N_("Open")}, {"closed", N_("Closed")})},
    SEED_PARAM,
    GRID_PARAM(
        257, N_("The samples on which the sand is blown about. The dunes are sharp at any size.")),
    {0},
};

enum { GROUND, SAND };
enum { MOST_STEPS = 2000 };

static const double samples_per_step = 0.12; /* in the open, on level ground */

typedef struct {
    float wind_deg, pace;
    int32_t closed, steps;
} Wind;

static void run_wind(TarnRun *run)
{
    Wind wind = *(const Wind *)run->args;
    TarnField speed = tarn_run_scratch(run, run->rect, TARN_IMAGE_FLOAT);
    TarnField moved = tarn_run_scratch(run, run->rect, TARN_IMAGE_INT);
    TarnField next = tarn_run_scratch(run, run->rect, TARN_IMAGE_INT);
    tarn_run_pass(run, &(TarnPass){"erosion/shelter",
                                   run->rect,
                                   {run->inputs[GROUND], speed, moved},
                                   .args = TARN_ARGS(wind.wind_deg),
                                   .cost = 12});
    for (int step = 0; step < wind.steps && tarn_run_goes_on(run); step++) {
        tarn_run_pass(run, &(TarnPass){"erosion/blow",
                                       run->rect,
                                       {run->inputs[GROUND], run->inputs[SAND], speed, moved, next},
                                       .args = TARN_ARGS(wind),
                                       .cost = 6});
        tarn_swap_fields(&moved, &next);
    }
    tarn_run_pass(
        run,
        &(TarnPass){"erosion/slide_end", run->rect, {run->inputs[SAND], moved, run->outputs[0]}});
}

/* The depth of the sand after the wind has moved it, on the node's own grid. */
static TarnPlane blown_sand(TarnExpansion *expansion)
{
    TarnGrid grid = tarn_own_grid(expansion);
    double step_m = MIN(tarn_world_step_m(expansion->world, grid, 0),
                        tarn_world_step_m(expansion->world, grid, 1));
    double samples =
        (tarn_expand_param(expansion, "travel_m") + tarn_expand_param(expansion, "migration_m")) /
        step_m;
    double steps = CLAMP(ceil(samples / samples_per_step), 1, MOST_STEPS);
    Wind wind = {(float)tarn_expand_param(expansion, "wind_deg"),
                 (float)MIN(samples / steps, samples_per_step),
                 tarn_node_choice(expansion->node, "edges") == CLOSED, (int32_t)steps};
    TarnPlane ground =
        tarn_expand_blur(expansion, tarn_expand_input(expansion, "in", grid), step_m, grid);
    return tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"erosion/wind",
                         run_wind,
                         grid,
                         {{ground, tarn_footprint_global()},
                          {tarn_expand_input(expansion, "sand_m", grid), tarn_footprint_global()}},
                         .args = TARN_ARGS(wind),
                         .cost = 6 * (float)steps,
                         .scratch = 3,
                         .generic = true});
}

/* smoothed is the ground without the forms that dunes bury. */
static TarnPlane dune_shape(TarnExpansion *expansion, TarnPlane smoothed, TarnPlane sheet)
{
    TarnGrid grid = tarn_plane_grid(expansion, smoothed);
    return tarn_expand_stage(
        expansion, &(TarnStageSpec){"erosion/dunes", .grid = grid,
                                    .inputs = {{tarn_expand_input(expansion, "in", grid)},
                                               {smoothed, tarn_footprint_local(1, 1)},
                                               {tarn_expand_resample(expansion, sheet, grid,
                                                                     TARN_RESAMPLE_SMOOTH)}},
                                    .cost = 30});
}

/* The sheet is heaped into dunes on the first level, and each finer one sharpens their crests. */
static void expand(TarnExpansion *expansion)
{
    double feature_m = tarn_expand_param(expansion, "feature_m");
    int first = tarn_pyramid_first(expansion, feature_m / 16, 16);
    int last = tarn_pyramid_last(expansion, first);
    TarnPlane sheet = blown_sand(expansion);
    TarnPlane depth = sheet;
    TarnPlane ground = {0};
    for (int level = first; level <= last; level++) {
        TarnGrid grid = level < last ? tarn_pyramid_grid(expansion, level) : expansion->grid;
        if (level == first || tarn_pyramid_step_m(expansion, level) > feature_m / 64)
            ground = tarn_expand_input(expansion, "in", grid);
        TarnPlane smoothed = tarn_expand_blur(expansion, ground, feature_m / 8, grid);
        depth = tarn_heap_level(
            expansion, level, tarn_expand_resample(expansion, depth, grid, TARN_RESAMPLE_LINEAR),
            dune_shape(expansion, smoothed, sheet), level == first ? feature_m : 0);
    }
    float hiding_m = (float)(feature_m / 500);
    TarnStageSpec cover = {"erosion/sand_cover", .grid = expansion->grid, .inputs = {{depth}},
                           .args = TARN_ARGS(hiding_m), .generic = true};
    tarn_expand_output(expansion, "out", tarn_add_change(expansion, depth));
    tarn_expand_output(expansion, "cover", tarn_expand_stage(expansion, &cover));
    tarn_expand_output(expansion, "depth", depth);
}

const TarnNodeType tarn_dunes_type = {
    "dunes",
    .label = N_("Dunes"),
    .family = N_("Erosion"),
    .keywords = "sand wind desert aeolian barchan erg",
    .help = N_("Wind blows sand off the heights and into shelter, and heaps it into dunes with "
               "sharp crests."),
    .role = TARN_ROLE_FILTER,
    .inputs =
        PORTS({"sand_m", N_("Sand"),
               N_("The depth of sand that each place starts with, in metres."), .drives = true}),
    .outputs = PORTS(
        HEIGHT_OUTPUT,
        {"cover", N_("Cover"), N_("1 where sand hides the ground."), .meaning = TARN_MEANS_MASK},
        {"depth", N_("Depth"), N_("The depth of the sand."), .meaning = TARN_MEANS_MEASURE,
         .unit = "m"}),
    .params = params,
    .expand = expand,
};
