#include "nodes/landforms/landform.h"

static const TarnParam params[] = {
    CENTER_PARAM,
    RADIUS_PARAM(2700, N_("From the centre to the coast.")),
    HEIGHT_PARAM(550, N_("About how far its summits stand above the sea.")),
    DEPTH_PARAM(120, N_("How far the open sea's floor lies below sea level.")),
    {"lowland", N_("Lowland"), N_("From slopes that plunge into the sea to a wide coastal plain."),
     .initial = 0.5, .range = {0, 1}},
    RUGGEDNESS_PARAM,
    {"irregularity", N_("Irregularity"), N_("From a round coast to bays, capes and islets."),
     .initial = 0.5, .range = {0, 1}},
    SEED_PARAM,
    {0},
};

const TarnNodeType tarn_island_type = {
    "island",
    .label = N_("Island"),
    .family = N_("Landforms"),
    .keywords = "isle coast sea archipelago",
    .help = N_("An island with bays and a hilly interior, on a shelf in the world's sea."),
    .initial_blend = "max",
    .outputs = LANDFORM_OUTPUTS(N_("1 on land.")),
    .params = params,
    .kernel = "landforms/island",
    .cost = 40,
};
