#include "nodes/node.h"

static const TarnParam params[] = {
    {"radius_m", N_("Radius"), N_("How far the surroundings reach. Nearer ground counts for more."),
     .along_ground = true, LENGTH(800)},
    {"low_m", N_("From"),
     N_("The least height above the surroundings that is selected. Hollows are negative."),
     .unit = "m", .initial = 15, ANY_VALUE, .slider = {-200, 200}},
    {"high_m", N_("To"), N_("The greatest that is selected."), .unit = "m", .initial = 9000,
     ANY_VALUE, .slider = {-200, 200}},
    {"softness_m", N_("Softness"), N_("The width of each edge of the range."), .unit = "m",
     .initial = 40, .range = {0, 1e7}, .slider = {0, 200}},
    INVERT_PARAM,
    {0},
};

/* clang-format off */
static const TarnPreset presets[] = {
    {"hollows", N_("Hollows"), JSON({"low_m": -9000, "high_m": -15})},
    {0},
};
/* clang-format on */

static void expand(TarnExpansion *expansion)
{
    TarnPlane terrain = tarn_expand_input(expansion, "terrain", expansion->grid);
    TarnPlane mean = tarn_expand_blurred_input(expansion, "terrain",
                                               tarn_expand_param(expansion, "radius_m") / 3);
    tarn_expand_range(expansion, tarn_expand_sum(expansion, terrain, 1, mean, -1, 0), "m");
}

const TarnNodeType tarn_relief_type = {
    "relief",
    .label = N_("Relief"),
    .family = N_("Masks"),
    .keywords = "tpi position prominence hilltop hollow relative height",
    .help =
        N_("Selects ground by how far it stands above or below its surroundings, at any altitude."),
    .role = TARN_ROLE_ANALYSER,
    .outputs =
        PORTS(MASK_OUTPUT, {"relief", N_("Relief"), N_("The height above the surroundings' mean."),
                            .meaning = TARN_MEANS_MEASURE, .unit = "m"}),
    .params = params,
    .presets = presets,
    .expand = expand,
};
