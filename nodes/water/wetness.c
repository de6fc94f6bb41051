#include "nodes/water/catchment.h"

static const TarnParam params[] = {
    {"dry", N_("Dry index"), N_("The wetness index at which the mask begins. Ridges have about 4."),
     .initial = 5, .range = {-20, 40}, .slider = {0, 15}},
    {"wet", N_("Wet index"),
     N_("The index at which the mask reaches 1. Valley floors have 10 or more."), .initial = 11,
     .range = {-20, 40}, .slider = {0, 20}},
    {"seep_m", N_("Seepage"), N_("How far moisture spreads to the sides of a stream."),
     .along_ground = true, .unit = "m", .initial = 30, .range = {0, 1e5}, .slider = {0, 300}},
    SCALE_PARAM(20),
    CATCHMENT_GRID_PARAM,
    {0},
};

static void expand(TarnExpansion *expansion)
{
    TarnPlane area = tarn_catchment(expansion, 1).area_m2;
    TarnPlane supply =
        tarn_catchment_log_supply(expansion, area, tarn_expand_param(expansion, "seep_m") / 2);
    TarnStageSpec spec = {
        "water/wetness", .grid = expansion->grid,
        .inputs = {{tarn_terrain_at_scale(expansion), tarn_footprint_local(1, 1)}, {supply}},
        .outputs = 2, .cost = 4};
    tarn_expand_outputs(expansion, tarn_expand_stage(expansion, &spec));
}

const TarnNodeType tarn_wetness_type = {
    "wetness",
    .label = N_("Wetness"),
    .family = N_("Water"),
    .keywords = "moisture damp marsh twi topographic index",
    .help = N_("Selects ground where much water arrives and little runs off: hollows, valley "
               "floors and the feet of slopes."),
    .role = TARN_ROLE_ANALYSER,
    .inputs = PORTS(RAIN_INPUT),
    .outputs = PORTS(
        MASK_OUTPUT,
        {"index", N_("Index"),
         N_("The logarithm of the area that drains through a metre of contour, over the slope."),
         .meaning = TARN_MEANS_MEASURE}),
    .params = params,
    .expand = expand,
};
