#include "nodes/landforms/landform.h"

static const TarnParam params[] = {
    CENTER_PARAM,
    RADIUS_PARAM(4500, N_("How far the hills spread.")),
    HEIGHT_PARAM(300, N_("About how far the highest stand above the valleys.")),
    {"feature_m", N_("Hill size"), N_("About how far apart the hills stand."), .along_ground = true,
     LENGTH(1200)},
    RUGGEDNESS_PARAM,
    SEED_PARAM,
    {0},
};

const TarnNodeType tarn_hills_type = {
    "hills",
    .label = N_("Hills"),
    .family = N_("Landforms"),
    .keywords = "rolling downs knolls countryside",
    .help = N_("Rounded hills with winding valleys between them."),
    .initial_blend = "add",
    .outputs = LANDFORM_OUTPUTS(N_("1 among the hills, fading at their edge.")),
    .params = params,
    .kernel = "landforms/hills",
    .cost = 30,
};
