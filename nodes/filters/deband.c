#include "nodes/node.h"

static const TarnParam params[] = {
    {"step", N_("Step height"),
     N_("The height of one step. For an 8-bit file it is the range of heights over 255."),
     .initial = 4, .range = {0, 1e5}, .slider = {0, 30}},
    {"radius_m", N_("Radius"), N_("About as wide as the widest step."), .along_ground = true,
     LENGTH(300)},
    {0},
};

/* The true ground lay within half a step of each value. Ever narrower blurs look for the smoothest
 * surface that does. */
static void expand(TarnExpansion *expansion)
{
    enum { ROUNDS = 5 };
    TarnGrid grid = expansion->grid;
    TarnPlane input = tarn_expand_input(expansion, "in", grid);
    TarnPlane smooth = input;
    double sigma_m = tarn_expand_param(expansion, "radius_m") / 3;
    for (int i = 0; i < ROUNDS; i++, sigma_m /= 1.8) {
        TarnPlane blurred = i == 0 ? tarn_expand_blurred_input(expansion, "in", sigma_m)
                                   : tarn_expand_blur(expansion, smooth, sigma_m, grid);
        smooth = tarn_expand_stage(expansion, &(TarnStageSpec){"filters/deband", .grid = grid,
                                                               .inputs = {{input}, {blurred}}});
    }
    tarn_expand_output(expansion, "out", smooth);
}

const TarnNodeType tarn_deband_type = {
    "deband",
    .label = N_("Smooth steps"),
    .family = N_("Filters"),
    .keywords = "8-bit banding quantised terracing repair",
    .help = N_("Smooths away the steps in a heightmap with too few bits. No value moves by more "
               "than half a step."),
    .role = TARN_ROLE_FILTER,
    .outputs = PORTS(SAME_OUTPUT),
    .params = params,
    .expand = expand,
};
