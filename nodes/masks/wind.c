#include "nodes/masks/horizon.h"

static const TarnParam params[] = {
    ANGLE_PARAM(110, N_("Which way the wind blows, clockwise from north.")),
    {"spread_deg", N_("Spread"), N_("How widely the wind's direction varies."), .unit = "°",
     .initial = 40, .range = {0, 180}},
    {"low_deg", N_("From"), N_("The least exposure that is selected. Shelter is negative."),
     .unit = "°", .range = {-180, 180}, .slider = {-45, 45}},
    {"high_deg", N_("To"), N_("The greatest exposure that is selected."), .unit = "°",
     .initial = 180, .range = {-180, 180}, .slider = {-45, 45}},
    {"softness_deg", N_("Softness"), N_("The width of each edge of the range."), .unit = "°",
     .initial = 30, .range = {0, 90}},
    INVERT_PARAM,
    HORIZON_GRID_PARAM,
    {0},
};

static int list_sights(const TarnNode *node, TarnSight sights[TARN_MAX_SIGHTS])
{
    enum { GUSTS = 5 };
    double upwind_deg = tarn_node_number(node, "angle_deg") + 180;
    for (int i = 0; i < GUSTS; i++)
        sights[i] = (TarnSight){upwind_deg +
                                tarn_node_number(node, "spread_deg") * (i / (GUSTS - 1.0) - 0.5)};
    return GUSTS;
}

static const TarnHorizonSum sum = {"masks/wind", 1, list_sights};

static void run(TarnRun *run)
{
    tarn_horizon_run(run, &sum);
}

static void expand(TarnExpansion *expansion)
{
    tarn_expand_range(expansion, tarn_expand_horizons(expansion, &sum, run), "deg");
}

const TarnNodeType tarn_wind_type = {
    "wind",
    .label = N_("Wind exposure"),
    .family = N_("Masks"),
    .keywords = "windward lee shelter drift",
    .help = N_("Selects ground that the wind strikes. Inverted, it finds the lee, where snow and "
               "sand gather."),
    .role = TARN_ROLE_ANALYSER,
    .outputs = PORTS(
        MASK_OUTPUT,
        {"exposure", N_("Exposure"),
         N_("How steeply the ground rises into the wind, less the height of the horizon upwind."),
         .meaning = TARN_MEANS_MEASURE, .unit = "°"}),
    .params = params,
    .expand = expand,
};
