#include "nodes/landforms/landform.h"

static const TarnParam params[] = {
    CENTER_PARAM,
    RADIUS_PARAM(3800, N_("From the vent to the foot.")),
    HEIGHT_PARAM(1400, N_("How far the crater's rim stands above the foot.")),
    {"bulk", N_("Bulk"), N_("From a steep cone with sweeping flanks to a broad shield."),
     .initial = 0.25, .range = {0, 1}},
    {"crater", N_("Crater size"), N_("As a share of the radius. A large one is a caldera."),
     .initial = 0.1, .range = {0.01, 0.7}},
    {"crater_depth", N_("Crater depth"), N_("As a share of the height."), .initial = 0.17,
     .range = {0, 1}},
    RUGGEDNESS_PARAM,
    IRREGULARITY_PARAM,
    SEED_PARAM,
    {0},
};

/* clang-format off */
static const TarnPreset presets[] = {
    {"shield", N_("Shield"), JSON({"height_m": 600, "bulk": 1, "crater": 0.08, "ruggedness": 0.3})},
    {"caldera", N_("Caldera"), JSON({"height_m": 800, "crater": 0.42, "crater_depth": 0.7})},
    {"cinder", N_("Cinder cone"),
     JSON({"radius_m": 600, "height_m": 220, "bulk": 0.55, "crater": 0.25, "crater_depth": 0.35,
           "ruggedness": 0.15})},
    {0},
};
/* clang-format on */

const TarnNodeType tarn_volcano_type = {
    "volcano",
    .label = N_("Volcano"),
    .family = N_("Landforms"),
    .keywords = "cone caldera shield stratovolcano",
    .help = N_("A volcanic cone with a crater, and ravines that radiate down its flanks."),
    .initial_blend = "add",
    .outputs = LANDFORM_OUTPUTS(N_("1 inside the crater.")),
    .params = params,
    .presets = presets,
    .kernel = "landforms/volcano",
    .cost = 30,
};
