#include "nodes/node.h"

static const TarnParam params[] = {
    {"low_m", N_("From"), N_("The lowest height that is selected."), .unit = "m", .initial = 600,
     ANY_VALUE, .slider = {0, 4000}},
    {"high_m", N_("To"), N_("The greatest height that is selected."), .unit = "m", .initial = 9000,
     ANY_VALUE, .slider = {0, 9000}},
    {"softness_m", N_("Softness"), N_("The width of each edge of the range."), .unit = "m",
     .initial = 100, .range = {0, 1e7}, .slider = {0, 1000}},
    INVERT_PARAM,
    {0},
};

const TarnNodeType tarn_height_range_type = {
    "height_range",
    .label = N_("Height range"),
    .family = N_("Masks"),
    .keywords = "altitude elevation select",
    .help = N_("Selects ground between two heights."),
    .role = TARN_ROLE_ANALYSER,
    .outputs = PORTS(MASK_OUTPUT),
    .params = params,
    .kernel = "masks/height_range",
};
