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

static void expand(TarnExpansion *expansion)
{
    double reach_m = fabs(tarn_expand_param(expansion, "slip_m")) / 2;
    TarnStageSpec spec = {
        "landforms/fault", .grid = expansion->grid,
        .inputs = {{tarn_expand_input(expansion, "in", expansion->grid),
                    tarn_footprint_within(expansion, expansion->grid, reach_m, 2)}},
        .outputs = 2, .cost = 20};
    tarn_expand_outputs(expansion, tarn_expand_stage(expansion, &spec));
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
