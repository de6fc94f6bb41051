#include "nodes/node.h"

static const TarnParam params[] = {
    {"curve", N_("Curve"), N_("The new value for each old one, both from “low” to “high”."),
     TARN_PARAM_CURVE, .initial_json = "[[0, 0], [0.5, 0.35], [1, 1]]"},
    {"low", N_("Low"), N_("The value at the curve's left and bottom."), ANY_VALUE,
     .slider = {0, 4000}},
    {"high", N_("High"), N_("The value at the curve's right and top. Use 1 for a mask."),
     .initial = 1000, ANY_VALUE, .slider = {0, 4000}},
    {0},
};

/* clang-format off */
static const TarnPreset presets[] = {
    {"valleys", N_("Broad valleys"), JSON({"curve": [[0, 0], [0.4, 0.12], [0.75, 0.55], [1, 1]]})},
    {"uplands", N_("Flat uplands"), JSON({"curve": [[0, 0], [0.3, 0.2], [0.55, 0.85], [1, 1]]})},
    {"mask", N_("Mask contrast"),
     JSON({"curve": [[0, 0], [0.3, 0.1], [0.7, 0.9], [1, 1]], "high": 1})},
    {0},
};
/* clang-format on */

const TarnNodeType tarn_curve_type = {
    "curve",
    .label = N_("Curve"),
    .family = N_("Filters"),
    .keywords = "remap profile tone shaper",
    .help = N_("Reshapes heights or a mask by a curve. Values beyond its range move with its ends, "
               "and keep their relief."),
    .role = TARN_ROLE_FILTER,
    .outputs = PORTS(FIELD_OUTPUT),
    .params = params,
    .presets = presets,
    .kernel = "filters/curve",
    .cost = 2,
};
