#include "nodes/landforms/landform.h"

static const TarnParam params[] = {
    CENTER_PARAM,
    RADIUS_PARAM(8000, N_("From the middle to either end.")),
    ANGLE_PARAM(60, N_("Which way it runs, clockwise from north.")),
    DEPTH_PARAM(550, N_("From the rim down to the floor.")),
    {"width_m", N_("Width"), N_("About how far it is from rim to rim."), .along_ground = true,
     LENGTH(3000)},
    {"floor", N_("Floor"), N_("The share of its width that is level floor."), .initial = 0.04,
     .range = {0, 0.9}},
    {"meander", N_("Meander"), N_("How widely it winds."), .initial = 0.5, .range = {0, 1}},
    {"branches", N_("Side canyons"), N_("How far side canyons cut back into the rim."),
     .initial = 0.5, .range = {0, 1}},
    LEDGE_PARAMS(3),
    SEED_PARAM,
    {0},
};

const TarnNodeType tarn_canyon_type = {
    "canyon",
    .label = N_("Canyon"),
    .family = N_("Landforms"),
    .keywords = "gorge ravine valley gulch",
    .help = N_("Cuts a winding canyon with stepped walls and side canyons into what lies beneath, "
               "or else into a high plain."),
    .initial_blend = "add",
    .outputs = LANDFORM_OUTPUTS(N_("1 between the rims.")),
    .params = params,
    .kernel = "landforms/canyon",
    .cost = 50,
    .expand = tarn_expand_sunken_landform,
};
