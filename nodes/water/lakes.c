#include "nodes/water/drainage.h"
#include "nodes/water/hollows.h"
#include "nodes/water/standing.h"

static const TarnParam params[] = {
    {"fullness", N_("Fullness"),
     N_("At 1, each lake stands at its brim. At 0.5, it is half as deep."), .initial = 1,
     .range = {0, 1}},
    {"min_size_m", N_("Smallest lake"),
     N_("A hollow stays dry if its lake would cover less than a square this wide."),
     .along_ground = true, .unit = "m", .initial = 100, .range = {0, 1e6}, .slider = {0, 1000}},
    {"min_depth_m", N_("Shallowest lake"),
     N_("A hollow stays dry if its lake would nowhere be this deep."), .unit = "m", .initial = 2,
     .range = {0, 1e4}, .slider = {0, 50}},
    {"shore_m", N_("Shore width"), N_("How far the shore mask reaches from the water's edge."),
     .along_ground = true, .unit = "m", .initial = 30, .range = {0.01, 1e5}, .slider = {1, 300},
     .logarithmic = true},
    GRID_PARAM(1025, N_("The samples on which hollows and their brims are found.")),
    {0},
};

typedef struct {
    double fullness, min_size_m, min_depth_m;
    int64_t limited; /* to where its second input is set */
} Args;

static float level_of(const Args *args, TarnHollow hollow)
{
    return (float)(hollow.brim_m - (1 - args->fullness) * (hollow.brim_m - hollow.floor_m));
}

static void choose_levels(const TarnRun *run, const float *heights, const float *brims,
                          const float *wanted, float *levels)
{
    const Args *args = run->args;
    size_t count = tarn_grid_count(run->grid);
    double cell_m2 =
        tarn_world_step_m(run->world, run->grid, 0) * tarn_world_step_m(run->world, run->grid, 1);
    g_autofree int32_t *labels = g_new(int32_t, count);
    g_autoptr(GArray) hollows = tarn_hollows_find(run->grid, heights, brims, labels);
    g_autofree double *areas_m2 = g_new0(double, hollows->len + 1);
    g_autofree bool *chosen = g_new0(bool, hollows->len + 1);
    for (size_t i = 0; i < count; i++)
        if (labels[i] >= 0 &&
            heights[i] < level_of(args, g_array_index(hollows, TarnHollow, labels[i]))) {
            areas_m2[labels[i]] += cell_m2;
            chosen[labels[i]] |= !wanted || wanted[i] >= 0.5f;
        }
    for (size_t i = 0; i < count; i++) {
        levels[i] = TARN_NO_LEVEL;
        if (labels[i] < 0 || !chosen[labels[i]])
            continue;
        TarnHollow hollow = g_array_index(hollows, TarnHollow, labels[i]);
        float level = level_of(args, hollow);
        if (sqrt(areas_m2[labels[i]]) >= args->min_size_m &&
            level - hollow.floor_m >= args->min_depth_m)
            levels[i] = level;
    }
}

static void run_lakes(TarnRun *run)
{
    g_autoptr(TarnDrainage) drainage = tarn_drainage_new(run);
    tarn_drainage_route(drainage, run->inputs[0], (TarnRouting){.ends_at_sea = true});
    tarn_drainage_fill(drainage, run->inputs[0], run->outputs[0]);
    g_autofree float *heights = tarn_run_read(run, run->inputs[0], run->rect);
    g_autofree float *brims = tarn_run_read(run, run->outputs[0], run->rect);
    bool limited = ((const Args *)run->args)->limited;
    g_autofree float *wanted = limited ? tarn_run_read(run, run->inputs[1], run->rect) : NULL;
    if (!brims || (limited && !wanted))
        return;
    g_autofree float *levels = g_new(float, tarn_grid_count(run->grid));
    choose_levels(run, heights, brims, wanted, levels);
    tarn_run_write(run, run->outputs[0], run->rect, levels, (size_t)run->grid.width);
}

static TarnPlane shore_mask(TarnExpansion *expansion, TarnPlane heights, TarnPlane levels)
{
    TarnPlane above = tarn_expand_stage(
        expansion, &(TarnStageSpec){"water/freeboard", .grid = tarn_plane_grid(expansion, heights),
                                    .inputs = {{heights}, {levels, tarn_footprint_local(1, 1)}},
                                    .cost = 3, .generic = true});
    TarnPlane distance = tarn_expand_resample(expansion, tarn_distance_to_shore(expansion, above),
                                              expansion->grid, TARN_RESAMPLE_LINEAR);
    return tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"water/lake_shore", .grid = expansion->grid, .inputs = {{distance}}});
}

static void expand(TarnExpansion *expansion)
{
    Args args = {
        tarn_expand_param(expansion, "fullness"), tarn_expand_param(expansion, "min_size_m"),
        tarn_expand_param(expansion, "min_depth_m"), tarn_expand_is_wired(expansion, "where")};
    TarnGrid grid = tarn_own_grid(expansion);
    TarnPlane heights = tarn_expand_input(expansion, "in", grid);
    TarnPlane where = args.limited ? tarn_expand_input(expansion, "where", grid) : (TarnPlane){0};
    TarnPlane levels = tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"water/lakes",
                         run_lakes,
                         grid,
                         {{heights, tarn_footprint_global()}, {where, tarn_footprint_global()}},
                         .args = TARN_ARGS(args),
                         .cost = 40,
                         .scratch = TARN_DRAINAGE_SCRATCH,
                         .generic = true});
    TarnPlane ground = tarn_expand_input(expansion, "in", expansion->grid);
    TarnPlane surface = tarn_flood_to_levels(expansion, ground, levels);
    tarn_expand_output(expansion, "out", ground);
    tarn_expand_output(expansion, "level", surface);
    tarn_expand_output(expansion, "water_depth", tarn_plane_sibling(surface, 1));
    tarn_expand_output(expansion, "shore", shore_mask(expansion, heights, levels));
}

const TarnNodeType tarn_lakes_type = {
    "lakes",
    .label = N_("Lakes"),
    .family = N_("Water"),
    .keywords = "pond tarn basin standing water",
    .help = N_("Puts a level lake in each closed hollow above the sea. The ground is not changed."),
    .role = TARN_ROLE_FILTER,
    .inputs =
        PORTS({"where", N_("Only at"),
               N_("A mask. Hollows stay dry unless their lake would touch it."), .optional = true}),
    .outputs = PORTS(HEIGHT_OUTPUT,
                     {"level", N_("Level"), N_("The lakes' surface, and the ground between them."),
                      .meaning = TARN_MEANS_HEIGHT, .unit = "m"},
                     WATER_DEPTH_OUTPUT,
                     {"shore", N_("Shore"), N_("1 at the water's edge, fading to either side."),
                      .meaning = TARN_MEANS_MASK}),
    .params = params,
    .expand = expand,
};
