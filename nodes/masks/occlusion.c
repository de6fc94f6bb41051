#include "nodes/masks/horizon.h"

static const TarnParam params[] = {
    {"low_sky", N_("From"), N_("The least share of the sky that selected ground sees."),
     .initial = 0.75, .range = {-1, 2}, .slider = {0, 1}},
    {"high_sky", N_("To"), N_("The greatest share of the sky that selected ground sees."),
     .initial = 2, .range = {-1, 2}, .slider = {0, 1}},
    {"softness_sky", N_("Softness"), N_("The width of each edge of the range."), .initial = 0.5,
     .range = {0, 1}},
    INVERT_PARAM,
    {"directions", N_("Directions"), N_("How many ways it looks for the horizon."),
     TARN_PARAM_INTEGER, .initial = 16, .range = {4, TARN_MAX_SIGHTS}, .group = N_("Quality")},
    HORIZON_GRID_PARAM,
    {0},
};

static int list_sights(const TarnNode *node, TarnSight sights[TARN_MAX_SIGHTS])
{
    int count = (int)tarn_node_number(node, "directions");
    for (int i = 0; i < count; i++)
        sights[i] = (TarnSight){360 * (i + 0.5) / count};
    return count;
}

static const TarnHorizonSum sum = {"masks/occlusion", 1, list_sights};

static void run(TarnRun *run)
{
    tarn_horizon_run(run, &sum);
}

static void expand(TarnExpansion *expansion)
{
    tarn_expand_range(expansion, tarn_expand_horizons(expansion, &sum, run), "sky");
}

const TarnNodeType tarn_occlusion_type = {
    "occlusion",
    .label = N_("Ambient occlusion"),
    .family = N_("Masks"),
    .keywords = "ao sky view visibility openness cavity",
    .help = N_("Selects open ground, by how much of the sky it sees. Ravines and the feet of "
               "cliffs come out dark."),
    .role = TARN_ROLE_ANALYSER,
    .outputs =
        PORTS(MASK_OUTPUT, {"sky", N_("Sky"), N_("The share of the sky's dome that is in view."),
                            .meaning = TARN_MEANS_MEASURE}),
    .params = params,
    .expand = expand,
};
