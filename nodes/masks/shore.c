#include "nodes/filters/contour_distance.h"

static const TarnParam params[] = {
    {"low_m", N_("From"), N_("The least distance inland that is selected. Offshore is negative."),
     .unit = "m", .initial = -100, ANY_VALUE, .slider = {-2000, 2000}},
    {"high_m", N_("To"), N_("The greatest distance inland that is selected."), .unit = "m",
     .initial = 120, ANY_VALUE, .slider = {-2000, 2000}},
    {"softness_m", N_("Softness"), N_("The width of each edge of the range."), .unit = "m",
     .initial = 80, .range = {0, 1e7}, .slider = {0, 1000}},
    {"water_m", N_("Water level"), N_("How far above the world's sea level the shore lies."),
     .unit = "m", .range = {-1e5, 1e5}, .slider = {-200, 2000}},
    INVERT_PARAM,
    DISTANCE_GRID_PARAM,
    {0},
};

static void expand(TarnExpansion *expansion)
{
    double level_m = expansion->world->sea_level_m + tarn_expand_param(expansion, "water_m");
    tarn_expand_range(expansion, tarn_expand_contour_distance(expansion, "terrain", level_m), "m");
}

const TarnNodeType tarn_shore_type = {
    "shore",
    .label = N_("Shore"),
    .family = N_("Masks"),
    .keywords = "coast beach shoreline distance sea",
    .help = N_("Selects ground by its distance from the shoreline."),
    .role = TARN_ROLE_ANALYSER,
    .outputs = PORTS(MASK_OUTPUT,
                     {"distance", N_("Distance"), N_("The distance inland; negative offshore."),
                      .meaning = TARN_MEANS_MEASURE, .unit = "m"}),
    .params = params,
    .expand = expand,
};
