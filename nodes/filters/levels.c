#include "nodes/node.h"

static const TarnParam params[] = {
    {"in_low", N_("From low"), N_("The input value that becomes “to low”."), ANY_VALUE,
     .slider = {0, 4000}},
    {"in_high", N_("From high"), N_("The input value that becomes “to high”."), .initial = 1000,
     ANY_VALUE, .slider = {0, 4000}},
    {"gamma", N_("Midtones"), N_("Above 1 lifts the middle of the range, and below 1 lowers it."),
     .initial = 1, .range = {0.01, 100}, .slider = {0.2, 5}, .logarithmic = true},
    {"out_low", N_("To low"), N_("What “from low” becomes."), ANY_VALUE, .slider = {0, 4000}},
    {"out_high", N_("To high"), N_("What “from high” becomes. Below “to low”, it inverts."),
     .initial = 1000, ANY_VALUE, .slider = {0, 4000}},
    {"clip", N_("Clip"), N_("Keeps the result between “to low” and “to high”."), TARN_PARAM_TOGGLE},
    {0},
};

/* clang-format off */
static const TarnPreset presets[] = {
    {"to_mask", N_("Height to mask"), JSON({"out_high": 1, "clip": true})},
    {"invert", N_("Invert a mask"), JSON({"in_high": 1, "out_low": 1, "out_high": 0})},
    {"contrast", N_("Harden a mask"),
     JSON({"in_low": 0.35, "in_high": 0.65, "out_high": 1, "clip": true})},
    {0},
};
/* clang-format on */

const TarnNodeType tarn_levels_type = {
    "levels",
    .label = N_("Levels"),
    .family = N_("Filters"),
    .keywords = "remap range invert gamma scale",
    .help = N_("Maps one range of values onto another, in the input's own unit."),
    .role = TARN_ROLE_FILTER,
    .outputs = PORTS(FIELD_OUTPUT),
    .params = params,
    .presets = presets,
    .kernel = "filters/levels",
};
