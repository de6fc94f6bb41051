#include "nodes/node.h"

static const TarnParam params[] = {
    {"width_m", N_("Width"), N_("About how far in from the edge the land is changed."),
     .along_ground = true, LENGTH(2000)},
    {"level", N_("Level"), N_("The value along the edge."), ANY_VALUE, .slider = {-500, 2000}},
    {"roundness", N_("Roundness"), N_("From following the world's corners to an oval."),
     .initial = 0.5, .range = {0, 1}},
    {"irregularity", N_("Irregularity"), N_("How far the falloff wanders in and out."),
     .initial = 0.5, .range = {0, 1}},
    SEED_PARAM,
    {0},
};

const TarnNodeType tarn_edge_falloff_type = {
    "edge_falloff",
    .label = N_("Edge falloff"),
    .family = N_("Filters"),
    .keywords = "border fade vignette island margin",
    .help = N_("Brings the land to one level all along the world's edge, so that it sits in a sea "
               "or on a plain."),
    .role = TARN_ROLE_FILTER,
    .outputs = PORTS(FIELD_OUTPUT),
    .params = params,
    .kernel = "filters/edge_falloff",
    .cost = 4,
};
