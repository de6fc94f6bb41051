#include "nodes/node.h"

static const TarnParam params[] = {
    {"hue_deg", N_("Hue"), N_("Turns every colour round the wheel, from red toward green."),
     .unit = "°", .range = {-180, 180}},
    {"saturation", N_("Saturation"), N_("0 is grey, and above 1 is more vivid."), .initial = 1,
     .range = {0, 4}, .slider = {0, 2}},
    {"brightness", N_("Brightness"), N_("Multiplies every colour."), .initial = 1, .range = {0, 8},
     .slider = {0, 2}},
    {"black", N_("Black point"), N_("What becomes black."), .range = {0, 1}, .group = N_("Levels")},
    {"white", N_("White point"), N_("What becomes white."), .initial = 1, .range = {0, 1},
     .group = N_("Levels")},
    {"gamma", N_("Midtones"),
     N_("Above 1 lightens the middle of the range, and below 1 darkens it."), .initial = 1,
     .range = {0.1, 10}, .slider = {0.3, 3}, .logarithmic = true, .group = N_("Levels")},
    {0},
};

const TarnNodeType tarn_adjust_colour_type = {
    "adjust_colour",
    .label = N_("Adjust colour"),
    .family = N_("Colour"),
    .keywords = "hue saturation brightness contrast levels hsl grade color",
    .help = N_("Changes hue, saturation and levels. With a mask, it darkens wet ground or bleaches "
               "ridges."),
    .role = TARN_ROLE_FILTER,
    .outputs = PORTS(COLOUR_OUTPUT),
    .params = params,
    .kernel = "colour/adjust_colour",
    .cost = 5,
};
