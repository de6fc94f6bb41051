#include "nodes/node.h"

static const TarnParam params[] = {
    {"low", N_("Low"), N_("Nothing stays below this."), .initial = 100, ANY_VALUE,
     .slider = {0, 4000}},
    {"high", N_("High"), N_("Nothing stays above this."), .initial = 800, ANY_VALUE,
     .slider = {0, 4000}},
    {"softness", N_("Softness"),
     N_("Values within this of a limit are eased toward it, which leaves no crease."),
     .initial = 50, .range = {0, 1e7}, .slider = {0, 500}},
    {0},
};

/* clang-format off */
static const TarnPreset presets[] = {
    {"mask", N_("Mask"), JSON({"low": 0, "high": 1, "softness": 0})},
    {0},
};
/* clang-format on */

const TarnNodeType tarn_clamp_type = {
    "clamp",
    .label = N_("Clamp"),
    .family = N_("Filters"),
    .keywords = "limit clip floor ceiling",
    .help = N_("Keeps values between two limits: level valley floors and cut-off summits."),
    .role = TARN_ROLE_FILTER,
    .outputs = PORTS(FIELD_OUTPUT),
    .params = params,
    .presets = presets,
    .kernel = "filters/clamp",
};
