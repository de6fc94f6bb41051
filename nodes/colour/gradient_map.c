#include "nodes/node.h"

#include "nodes/colour/palettes.h"

static const TarnParam params[] = {
    {"gradient", N_("Gradient"), N_("The colours from low to high."), TARN_PARAM_GRADIENT,
     .initial_json = TARN_DEFAULT_PALETTE},
    {"low", N_("Low"), N_("The value that takes the first colour."), ANY_VALUE,
     .slider = {0, 4000}},
    {"high", N_("High"), N_("The value that takes the last colour. Use 1 for a mask."),
     .initial = 1000, ANY_VALUE, .slider = {0, 4000}},
    {0},
};

const TarnNodeType tarn_gradient_map_type = {
    "gradient_map",
    .label = N_("Gradient map"),
    .family = N_("Colour"),
    .keywords = "colouring ramp palette satmap",
    .help = N_("Colours the ground by its height, or by any other field."),
    .role = TARN_ROLE_ANALYSER,
    .inputs = PORTS({"terrain", N_("Terrain"), N_("The heights, or any field, to look up.")}),
    .outputs = PORTS(COLOUR_OUTPUT),
    .params = params,
    .presets = tarn_palettes,
    .kernel = "colour/gradient_map",
    .cost = 4,
};
