#include "nodes/water/catchment.h"

static const TarnParam params[] = {
    {"start_m2", N_("Faintest"),
     N_("The area that must drain through a place for a line to begin."), .unit = "m²",
     .initial = 2000, .range = {0.01, 1e12}, .slider = {10, 1e7}, .logarithmic = true},
    {"full_m2", N_("Strongest"), N_("The area at which a line reaches 1."), .unit = "m²",
     .initial = 500000, .range = {0.01, 1e12}, .slider = {1000, 1e8}, .logarithmic = true},
    {"spread", N_("Spread"),
     N_("At 0, all water takes the steepest way down. More gives smooth lines that fan out."),
     .initial = 0.7, .range = {0, 1}},
    CATCHMENT_GRID_PARAM,
    {0},
};

static TarnPlane as_asked(TarnExpansion *expansion, TarnPlane plane)
{
    return tarn_expand_resample(expansion, plane, expansion->grid, TARN_RESAMPLE_LINEAR);
}

static void expand(TarnExpansion *expansion)
{
    TarnCatchment catchment = tarn_catchment(expansion, tarn_expand_param(expansion, "spread"));
    TarnPlane fine = tarn_catchment_refined(expansion, catchment.area_m2);
    TarnStageSpec lines = {"water/flow_lines", .grid = tarn_plane_grid(expansion, fine),
                           .inputs = {{fine, tarn_footprint_local(1, 1)}}, .cost = 4};
    TarnStageSpec direction = {
        "water/flow_direction", .grid = expansion->grid,
        .inputs = {{as_asked(expansion, catchment.east)}, {as_asked(expansion, catchment.north)}},
        .cost = 2, .generic = true};
    tarn_expand_output(expansion, "out", as_asked(expansion, tarn_expand_stage(expansion, &lines)));
    tarn_expand_output(expansion, "area", as_asked(expansion, catchment.area_m2));
    tarn_expand_output(expansion, "direction", tarn_expand_stage(expansion, &direction));
}

const TarnNodeType tarn_flow_type = {
    "flow",
    .label = N_("Flow"),
    .family = N_("Water"),
    .keywords = "accumulation drainage streams lines catchment runoff",
    .help = N_("Draws the lines along which rain runs off, through any hollow, to the sea or the "
               "world's edge."),
    .role = TARN_ROLE_ANALYSER,
    .inputs = PORTS(RAIN_INPUT),
    .outputs = PORTS(MASK_OUTPUT,
                     {"area", N_("Area"),
                      N_("The area that drains through each sample of the grid, weighted by rain."),
                      .meaning = TARN_MEANS_MEASURE, .unit = "m²"},
                     {"direction", N_("Direction"),
                      N_("Where the water goes, clockwise from north. 0 where it has arrived."),
                      .meaning = TARN_MEANS_MEASURE, .unit = "°"}),
    .params = params,
    .expand = expand,
};
