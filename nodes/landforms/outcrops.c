#include "nodes/landforms/landform.h"

static const TarnParam params[] = {
    CENTER_PARAM,
    RADIUS_PARAM(4200, N_("How far the outcrops spread.")),
    ANGLE_PARAM(40, N_("Which way the rock's beds run, clockwise from north.")),
    HEIGHT_PARAM(150, N_("How far the tallest stand above the ground.")),
    {"feature_m", N_("Size"), N_("About how wide one outcrop is."), .along_ground = true,
     LENGTH(650)},
    {"density", N_("Density"), N_("How much of the ground is rock."), .initial = 0.4,
     .range = {0, 1}},
    {"tilt", N_("Tilt"), N_("From level blocks to slabs that lean."), .initial = 0.5,
     .range = {0, 1}},
    SEED_PARAM,
    {0},
};

const TarnNodeType tarn_outcrops_type = {
    "outcrops",
    .label = N_("Outcrops"),
    .family = N_("Landforms"),
    .keywords = "rocks crags tors boulders",
    .help = N_("Knots of jointed rock that break through the ground."),
    .initial_blend = "add",
    .outputs = LANDFORM_OUTPUTS(N_("1 on bare rock.")),
    .params = params,
    .kernel = "landforms/outcrops",
    .cost = 35,
};
