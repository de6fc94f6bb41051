#include "nodes/node.h"

static const TarnParam params[] = {
    {"azimuth_deg", N_("Azimuth"), N_("Where the light comes from, clockwise from north."),
     .unit = "°", .initial = 315, .range = {-360, 360}, .slider = {0, 360}},
    {"elevation_deg", N_("Elevation"), N_("How high the light stands."), .unit = "°", .initial = 45,
     .range = {0, 90}},
    {"exaggeration", N_("Exaggeration"), N_("Multiplies the slopes."), .initial = 1,
     .range = {0, 100}, .slider = {0, 5}},
    {"ambient", N_("Ambient"), N_("How light the slopes are that face away."), .initial = 0.2,
     .range = {0, 1}},
    {0},
};

const TarnNodeType tarn_hillshade_type = {
    "hillshade",
    .label = N_("Hillshade"),
    .family = N_("Colour"),
    .keywords = "shaded relief map lighting",
    .help = N_(
        "Shades the colours beneath as on a relief map. It casts no shadows; the Sun mask does."),
    .role = TARN_ROLE_ANALYSER,
    .initial_blend = "multiply",
    .inputs = PORTS(TERRAIN_STENCIL_INPUT),
    .outputs = PORTS(COLOUR_OUTPUT),
    .params = params,
    .kernel = "colour/hillshade",
    .cost = 5,
};
