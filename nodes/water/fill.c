#include "nodes/water/drainage.h"
#include "nodes/water/standing.h"

enum { FILL, BREACH };

static const TarnParam params[] = {
    {"mode", N_("Mode"), N_("Whether hollows are raised to their brim, or drained by a channel."),
     CHOICES({"fill", N_("Fill up")}, {"breach", N_("Breach")})},
    {"max_cut_m", N_("Deepest cut"),
     N_("A hollow that is deeper than this is filled until a cut this deep drains it."),
     .unit = "m", .initial = 50, .range = {0, 1e5}, .slider = {0, 500}, .shown_if = "mode=breach"},
    GRID_PARAM(1025, N_("The samples on which hollows are found. At this size, none is left.")),
    {0},
};

/* Its outputs: the levels that hollows are filled to, and the heights that drain. */
static void run_fill(TarnRun *run)
{
    float max_cut_m = *(const float *)run->args;
    TarnField heights = run->inputs[0];
    TarnField brims = tarn_run_scratch(run, run->rect, TARN_IMAGE_FLOAT);
    TarnField raised =
        max_cut_m > 0 ? tarn_run_scratch(run, run->rect, TARN_IMAGE_FLOAT) : run->outputs[1];
    g_autoptr(TarnDrainage) drainage = tarn_drainage_new(run);
    tarn_drainage_route(drainage, heights, (TarnRouting){0});
    tarn_drainage_fill(drainage, heights, brims);
    tarn_run_pass(run, &(TarnPass){"water/levels",
                                   run->rect,
                                   {heights, brims, run->outputs[0], raised},
                                   .args = TARN_ARGS(max_cut_m)});
    if (max_cut_m > 0)
        tarn_drainage_breach(drainage, raised, run->outputs[1]);
}

static void expand(TarnExpansion *expansion)
{
    bool breach = tarn_node_choice(expansion->node, "mode") == BREACH;
    float max_cut_m = breach ? (float)tarn_expand_param(expansion, "max_cut_m") : 0;
    TarnGrid grid = tarn_own_grid(expansion);
    TarnPlane heights = tarn_expand_input(expansion, "in", grid);
    TarnPlane levels =
        tarn_expand_stage(expansion, &(TarnStageSpec){"water/fill",
                                                      run_fill,
                                                      grid,
                                                      {{heights, tarn_footprint_global()}},
                                                      .outputs = 2,
                                                      .args = TARN_ARGS(max_cut_m),
                                                      .cost = 40,
                                                      .scratch = TARN_DRAINAGE_SCRATCH + 2,
                                                      .generic = true});
    TarnPlane ground = tarn_expand_input(expansion, "in", expansion->grid);
    TarnPlane result = tarn_plane_sibling(levels, 1);
    if (!tarn_grid_equal(grid, expansion->grid)) {
        TarnPlane raised = tarn_flood_to_levels(expansion, heights, levels);
        TarnPlane cut =
            tarn_expand_resample(expansion, tarn_expand_sum(expansion, raised, 1, result, -1, 0),
                                 expansion->grid, TARN_RESAMPLE_LINEAR);
        result = tarn_expand_sum(expansion, tarn_flood_to_levels(expansion, ground, levels), 1, cut,
                                 breach ? -1 : 0, 0);
    }
    tarn_expand_output(expansion, "out", result);
    tarn_expand_output(expansion, "depth", tarn_expand_sum(expansion, result, 1, ground, -1, 0));
}

const TarnNodeType tarn_fill_type = {
    "fill",
    .label = N_("Fill hollows"),
    .family = N_("Water"),
    .keywords = "sinks pits depressions breach drain hydrology",
    .help = N_("Removes closed hollows, so that water can reach the world's edge from everywhere."),
    .role = TARN_ROLE_FILTER,
    .outputs =
        PORTS(HEIGHT_OUTPUT, {"depth", N_("Depth"),
                              N_("How far the ground was raised. A breach's channel is negative."),
                              .meaning = TARN_MEANS_MEASURE, .unit = "m"}),
    .params = params,
    .expand = expand,
};
