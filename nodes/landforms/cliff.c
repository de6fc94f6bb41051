#include "nodes/landforms/landform.h"

static const TarnParam params[] = {
    CENTER_PARAM,
    RADIUS_PARAM(9000, N_("How far the high ground reaches, along the cliff and behind it.")),
    ANGLE_PARAM(150, N_("Which way the cliff faces, clockwise from north.")),
    HEIGHT_PARAM(380, N_("How far the top stands above the foot.")),
    {"slope_m", N_("Slope width"), N_("From the rim out to the foot of the scree."),
     .along_ground = true, LENGTH(700)},
    LEDGE_PARAMS(1),
    RUGGEDNESS_PARAM,
    {"irregularity", N_("Irregularity"), N_("From a straight wall to headlands and coves."),
     .initial = 0.5, .range = {0, 1}},
    SEED_PARAM,
    {0},
};

const TarnNodeType tarn_cliff_type = {
    "cliff",
    .label = N_("Cliff"),
    .family = N_("Landforms"),
    .keywords = "escarpment scarp bluff cuesta wall",
    .help = N_("A line of cliffs above scree, with high ground that slopes gently away behind."),
    .initial_blend = "add",
    .outputs = LANDFORM_OUTPUTS(N_("1 on the cliff and its scree.")),
    .params = params,
    .kernel = "landforms/cliff",
    .cost = 35,
};
