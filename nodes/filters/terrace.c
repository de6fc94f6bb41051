#include "nodes/node.h"

static const TarnParam params[] = {
    {"step_m", N_("Step height"), N_("From one terrace up to the next."), .unit = "m",
     .initial = 110, .range = {0.01, 1e5}, .slider = {2, 500}, .logarithmic = true},
    {"flatness", N_("Flatness"), N_("From no change to level treads between sheer risers."),
     .initial = 0.7, .range = {0, 1}},
    {"uneven", N_("Unevenness"), N_("How much the steps differ in height."), .initial = 0.6,
     .range = {0, 1}},
    {"wobble", N_("Wobble"), N_("How far the terraces rise and fall along their length."),
     .initial = 0.3, .range = {0, 2}, .slider = {0, 1}},
    {"tilt_deg", N_("Tilt"), N_("How steeply the terraces dip."), .unit = "°", .range = {0, 60},
     .slider = {0, 25}},
    ANGLE_PARAM(90, N_("Which way they dip, clockwise from north.")),
    SEED_PARAM,
    {0},
};

/* clang-format off */
static const TarnPreset presets[] = {
    {"paddies", N_("Rice paddies"), JSON({"step_m": 8, "flatness": 1, "uneven": 0, "wobble": 0})},
    {"tilted", N_("Tilted beds"), JSON({"step_m": 140, "tilt_deg": 12})},
    {0},
};
/* clang-format on */

const TarnNodeType tarn_terrace_type = {
    "terrace",
    .label = N_("Terrace"),
    .family = N_("Filters"),
    .keywords = "steps benches ledges",
    .help = N_("Cuts slopes into steps, which may be uneven and tilted."),
    .role = TARN_ROLE_FILTER,
    .outputs =
        PORTS(HEIGHT_OUTPUT, {"risers", N_("Risers"), N_("1 on the steep part of each step."),
                              .meaning = TARN_MEANS_MASK}),
    .params = params,
    .presets = presets,
    .kernel = "filters/terrace",
    .cost = 4,
};
