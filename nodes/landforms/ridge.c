#include "nodes/landforms/landform.h"

static const TarnParam params[] = {
    CENTER_PARAM,
    RADIUS_PARAM(4000, N_("From the middle to either end.")),
    ANGLE_PARAM(55, N_("Which way the crest runs, clockwise from north.")),
    HEIGHT_PARAM(950, N_("About how far its summits stand above the foot.")),
    {"width_m", N_("Width"), N_("From one foot to the other."), .along_ground = true, LENGTH(4600)},
    {"lean", N_("Lean"), N_("Makes one flank steep and the other long."), .range = {-0.8, 0.8}},
    RUGGEDNESS_PARAM,
    IRREGULARITY_PARAM,
    SEED_PARAM,
    {0},
};

const TarnNodeType tarn_ridge_type = {
    "ridge",
    .label = N_("Ridge"),
    .family = N_("Landforms"),
    .keywords = "crest arete chain spine hogback",
    .help = N_("A long crest with summits, passes and spurs down both flanks."),
    .initial_blend = "add",
    .outputs = LANDFORM_OUTPUTS(N_("1 on the ridge, fading at its foot.")),
    .params = params,
    .kernel = "landforms/ridge",
    .cost = 40,
};
