#include "nodes/node.h"

static const TarnParam params[] = {
    {"radius_m", N_("Radius"),
     N_("How far the blur reaches: three standard deviations of its bell."), .along_ground = true,
     .unit = "m", .initial = 150, .range = {0, 1e6}, .slider = {0, 2000}},
    {0},
};

static void expand(TarnExpansion *expansion)
{
    double sigma_m = tarn_expand_param(expansion, "radius_m") / 3;
    tarn_expand_output(expansion, "out", tarn_expand_blurred_input(expansion, "in", sigma_m));
}

const TarnNodeType tarn_blur_type = {
    "blur",
    .label = N_("Blur"),
    .family = N_("Filters"),
    .keywords = "smooth soften gaussian",
    .help = N_("Smooths heights, masks or colours. A wide blur costs no more than a narrow one."),
    .role = TARN_ROLE_FILTER,
    .outputs = PORTS(SAME_OUTPUT),
    .params = params,
    .expand = expand,
};
