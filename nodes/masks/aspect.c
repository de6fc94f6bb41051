#include "nodes/node.h"

static const TarnParam params[] = {
    {"low_deg", N_("From"), N_("The first bearing that is selected, clockwise from north."),
     .unit = "°", .initial = 120, .range = {0, 360}},
    {"high_deg", N_("To"), N_("The last. Below “from”, the range passes through north."),
     .unit = "°", .initial = 240, .range = {0, 360}},
    {"softness_deg", N_("Softness"), N_("The width of each edge of the range."), .unit = "°",
     .initial = 50, .range = {0, 180}},
    {"level_deg", N_("Level below"),
     N_("Ground that is gentler than this faces nowhere, and fades out."), .unit = "°",
     .initial = 4, .range = {0, 90}, .slider = {0, 30}},
    SCALE_PARAM(30),
    INVERT_PARAM,
    {0},
};

/* clang-format off */
static const TarnPreset presets[] = {
    {"north", N_("Facing north"), JSON({"low_deg": 300, "high_deg": 60})},
    {"south", N_("Facing south"), JSON({"low_deg": 120, "high_deg": 240})},
    {0},
};
/* clang-format on */

const TarnNodeType tarn_aspect_type = {
    "aspect",
    .label = N_("Aspect"),
    .family = N_("Masks"),
    .keywords = "facing direction compass orientation",
    .help = N_("Selects slopes by the way they face."),
    .role = TARN_ROLE_ANALYSER,
    .outputs = PORTS(MASK_OUTPUT, {"degrees", N_("Degrees"),
                                   N_("The bearing of the way downhill; 0 on level ground."),
                                   .meaning = TARN_MEANS_MEASURE, .unit = "°"}),
    .params = params,
    .presets = presets,
    .kernel = "masks/aspect",
    .expand = tarn_expand_analyser,
};
