#include "nodes/landforms/landform.h"

static const TarnParam params[] = {
    CENTER_PARAM,
    RADIUS_PARAM(1800, N_("From the centre to the rim.")),
    DEPTH_PARAM(420, N_("How far the floor lies below the ground around.")),
    {"rim_m", N_("Rim height"), N_("How far the rim stands above the ground around."), .unit = "m",
     .initial = 200, .range = {0, 1e5}, .slider = {0, 800}},
    {"floor", N_("Floor"), N_("The share of its radius that is level floor. At 0 it is a bowl."),
     .initial = 0.4, .range = {0, 0.9}},
    {"peak", N_("Central peak"), N_("Its height as a share of the depth. Large impacts leave one."),
     .initial = 0.35, .range = {0, 1.5}},
    RUGGEDNESS_PARAM,
    IRREGULARITY_PARAM,
    SEED_PARAM,
    {0},
};

/* clang-format off */
static const TarnPreset presets[] = {
    {"bowl", N_("Small bowl"),
     JSON({"radius_m": 500, "depth_m": 140, "rim_m": 45, "floor": 0, "peak": 0,
           "ruggedness": 0.3})},
    {0},
};
/* clang-format on */

const TarnNodeType tarn_crater_type = {
    "crater",
    .label = N_("Crater"),
    .family = N_("Landforms"),
    .keywords = "impact meteor moon bowl",
    .help = N_("Sinks an impact crater, with a raised rim and a blanket of debris, into what lies "
               "beneath, or else into a high plain."),
    .initial_blend = "add",
    .outputs = LANDFORM_OUTPUTS(N_("1 inside the rim.")),
    .params = params,
    .presets = presets,
    .kernel = "landforms/crater",
    .cost = 30,
    .expand = tarn_expand_sunken_landform,
};
