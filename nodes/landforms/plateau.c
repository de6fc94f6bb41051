#include "nodes/landforms/landform.h"

static const TarnParam params[] = {
    CENTER_PARAM,
    RADIUS_PARAM(2000, N_("From the centre to the rim.")),
    HEIGHT_PARAM(520, N_("How far the top stands above the foot.")),
    {"slope_m", N_("Slope width"), N_("From the rim out to the foot of the scree."),
     .along_ground = true, LENGTH(1100)},
    LEDGE_PARAMS(2),
    RUGGEDNESS_PARAM,
    {"irregularity", N_("Irregularity"),
     N_("From one round table to a scatter of mesas and buttes."), .initial = 0.5, .range = {0, 1}},
    SEED_PARAM,
    {0},
};

/* clang-format off */
static const TarnPreset presets[] = {
    {"butte", N_("Butte"),
     JSON({"radius_m": 260, "height_m": 300, "slope_m": 420, "tiers": 1, "irregularity": 0.35})},
    {"mesas", N_("Scattered mesas"),
     JSON({"radius_m": 3200, "height_m": 300, "slope_m": 480, "tiers": 1, "irregularity": 1})},
    {0},
};
/* clang-format on */

const TarnNodeType tarn_plateau_type = {
    "plateau",
    .label = N_("Plateau"),
    .family = N_("Landforms"),
    .keywords = "mesa butte table tepui",
    .help = N_("A flat top above cliffs and scree: a plateau, a mesa or a butte."),
    .initial_blend = "add",
    .outputs = LANDFORM_OUTPUTS(N_("1 on the flat top.")),
    .params = params,
    .presets = presets,
    .kernel = "landforms/plateau",
    .cost = 40,
};
