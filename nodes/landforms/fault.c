#include "nodes/filters/reach.h"
#include "nodes/landforms/landform.h"

static const TarnParam params[] = {
    CENTER_PARAM,
    RADIUS_PARAM(4500, N_("From the middle to either end, where the step dies out.")),
    ANGLE_PARAM(30, N_("Which way it runs, clockwise from north. The land on its left rises.")),
    {"throw_m", N_("Throw"), N_("The height of the step at its middle."), .unit = "m",
     .initial = 260, .range = {-1e5, 1e5}, .slider = {-1000, 1000}},
    {"slip_m", N_("Slip"),
     N_("How far the two sides slide past each other, offsetting ridges and valleys."),
     .along_ground = true, .unit = "m", .initial = 300, .range = {-2e4, 2e4},
     .slider = {-1500, 1500}},
    {"scarp_m", N_("Scarp width"), N_("From the foot of the step to its top."),
     .along_ground = true, LENGTH(300)},
    IRREGULARITY_PARAM,
    SEED_PARAM,
    {0},
};

static TarnPlane break_land(TarnExpansion *expansion, TarnPlane land, double reach_m, float slip,
                            float rise)
{
    TarnGrid grid = tarn_plane_grid(expansion, land);
    float shares[] = {slip, rise};
    TarnStageSpec spec = {
        "landforms/fault",
        .grid = grid,
        .inputs = {{land, tarn_footprint_within(expansion, grid, slip * reach_m, 2)}},
        .outputs = 2,
        .args = TARN_ARGS(shares),
        .cost = 20};
    return tarn_expand_stage(expansion, &spec);
}

/* A long slip is worked out on a coarser level, and added as a change. The scarp needs no halo. */
static void expand(TarnExpansion *expansion)
{
    double reach_m = fabs(tarn_expand_param(expansion, "slip_m")) / 2;
    TarnGrid level = tarn_grid_for_moving(expansion, reach_m);
    TarnPlane land = tarn_expand_input(expansion, "in", expansion->grid);
    bool coarser = !tarn_grid_equal(level, expansion->grid);
    if (coarser) {
        TarnPlane before = tarn_expand_input(expansion, "in", level);
        TarnPlane after = break_land(expansion, before, reach_m, 1, 0);
        TarnPlane change =
            tarn_expand_resample(expansion, tarn_expand_sum(expansion, after, 1, before, -1, 0),
                                 expansion->grid, TARN_RESAMPLE_CUBIC);
        land = tarn_expand_sum(expansion, land, 1, change, 1, 0);
    }
    tarn_expand_outputs(expansion, break_land(expansion, land, reach_m, coarser ? 0 : 1, 1));
}

const TarnNodeType tarn_fault_type = {
    "fault",
    .label = N_("Fault"),
    .family = N_("Landforms"),
    .keywords = "rift scarp tectonic earthquake shear",
    .help = N_("Breaks the land along a line: one side rises, the other sinks, and they slide past "
               "each other."),
    .role = TARN_ROLE_FILTER,
    .outputs = LANDFORM_OUTPUTS(N_("1 on the scarp.")),
    .params = params,
    .expand = expand,
};
