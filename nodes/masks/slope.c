#include "nodes/masks/steepness.h"
#include "nodes/node.h"

static const TarnParam params[] = {
    {"low_deg", N_("From"), N_("The gentlest slope that is selected."), .unit = "°", .initial = 30,
     .range = {0, 90}},
    {"high_deg", N_("To"), N_("The steepest slope that is selected."), .unit = "°", .initial = 90,
     .range = {0, 90}},
    {"softness_deg", N_("Softness"), N_("The width of each edge of the range."), .unit = "°",
     .initial = 10, .range = {0, 90}, .slider = {0, 40}},
    SCALE_PARAM(0),
    INVERT_PARAM,
    {0},
};

static void expand(TarnExpansion *expansion)
{
    tarn_expand_analyser_with(expansion, tarn_run_steepness);
}

const TarnNodeType tarn_slope_type = {
    "slope",
    .label = N_("Slope"),
    .family = N_("Masks"),
    .keywords = "steep angle cliff rock",
    .help = N_("Selects ground by its steepness, measured by Horn's method."),
    .role = TARN_ROLE_ANALYSER,
    .outputs = PORTS(MASK_OUTPUT, {"degrees", N_("Degrees"), N_("The angle from level."),
                                   .meaning = TARN_MEANS_MEASURE, .unit = "°"}),
    .params = params,
    .kernel = "masks/slope",
    .expand = expand,
};
