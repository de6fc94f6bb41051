#include "nodes/node.h"

static const TarnParam params[] = {
    {"radius_m", N_("Radius"), N_("Bumps within this distance count."), .along_ground = true,
     LENGTH(200)},
    {"low_m", N_("From"), N_("The least roughness that is selected."), .unit = "m", .initial = 10,
     .range = {0, 1e7}, .slider = {0, 50}},
    {"high_m", N_("To"), N_("The greatest roughness that is selected."), .unit = "m",
     .initial = 9000, .range = {0, 1e7}, .slider = {0, 50}},
    {"softness_m", N_("Softness"), N_("The width of each edge of the range."), .unit = "m",
     .initial = 12, .range = {0, 1e7}, .slider = {0, 50}},
    INVERT_PARAM,
    {0},
};

static TarnPlane apply(TarnExpansion *expansion, const char *kernel, TarnPlane plane)
{
    return tarn_expand_stage(expansion, &(TarnStageSpec){kernel, .grid = expansion->grid,
                                                         .inputs = {{plane}}, .generic = true});
}

static void expand(TarnExpansion *expansion)
{
    double sigma_m = tarn_expand_param(expansion, "radius_m") / 3;
    TarnPlane bumps =
        tarn_expand_sum(expansion, tarn_expand_input(expansion, "terrain", expansion->grid), 1,
                        tarn_expand_blurred_input(expansion, "terrain", sigma_m), -1, 0);
    TarnPlane variance = tarn_expand_blur(expansion, apply(expansion, "masks/square", bumps),
                                          sigma_m, expansion->grid);
    tarn_expand_range(expansion, apply(expansion, "masks/root", variance), "m");
}

const TarnNodeType tarn_roughness_type = {
    "roughness",
    .label = N_("Roughness"),
    .family = N_("Masks"),
    .keywords = "rugged bumpy smooth texture",
    .help = N_("Selects broken ground. An even slope counts as smooth, however steep."),
    .role = TARN_ROLE_ANALYSER,
    .outputs = PORTS(MASK_OUTPUT, {"roughness", N_("Roughness"),
                                   N_("The root mean square of the bumps' height."),
                                   .meaning = TARN_MEANS_MEASURE, .unit = "m"}),
    .params = params,
    .expand = expand,
};
