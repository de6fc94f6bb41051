#include "nodes/landforms/landform.h"

static const TarnParam params[] = {
    CENTER_PARAM,
    RADIUS_PARAM(3600, N_("From the summit to the foot.")),
    HEIGHT_PARAM(1600, N_("About how far the summit stands above the foot.")),
    {"bulk", N_("Bulk"), N_("From a slender horn to a broad massif."), .initial = 0.4,
     .range = {0, 1}},
    {"ridges", N_("Ridges"), N_("How many main ridges meet at the summit."), TARN_PARAM_INTEGER,
     .initial = 5, .range = {3, 8}},
    RUGGEDNESS_PARAM,
    IRREGULARITY_PARAM,
    SEED_PARAM,
    {0},
};

const TarnNodeType tarn_mountain_type = {
    "mountain",
    .label = N_("Mountain"),
    .family = N_("Landforms"),
    .keywords = "peak summit horn massif",
    .help = N_("One mountain, with ridges that branch from its summit."),
    .initial_blend = "add",
    .outputs = LANDFORM_OUTPUTS(N_("1 on the mountain, fading at its foot.")),
    .params = params,
    .kernel = "landforms/mountain",
    .cost = 40,
};
