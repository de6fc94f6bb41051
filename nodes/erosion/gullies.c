/* The first version: stripes that run downhill. Projects that have it keep its look. */
#include "nodes/erosion/gullies.h"

const TarnParam tarn_gullies_params[] = {
    {"strength", N_("Strength"), N_("How deep the gullies are, for their width."), .initial = 1,
     .range = {0, 4}, .slider = {0, 2}},
    {"feature_m", N_("Feature size"), N_("How far apart the largest gullies lie."),
     .along_ground = true, .unit = "m", .initial = 400, .range = {0.5, 1e5}, .slider = {20, 3000},
     .logarithmic = true},
    {"octaves", N_("Octaves"),
     N_("How many times they branch. Those finer than the grid fade out."), TARN_PARAM_INTEGER,
     .initial = 6, .range = {1, 10}},
    {"roughness", N_("Roughness"), N_("Each octave's depth as a share of the one before."),
     .initial = 0.52, .range = {0, 0.8}, .slider = {0.3, 0.65}},
    {"onset_deg", N_("Onset"), N_("On slopes gentler than this, the gullies fade away."),
     .unit = "°", .initial = 18, .range = {0.1, 80}, .slider = {2, 45}},
    {"smoothing", N_("Smoothing"), N_("How far the gullies wear away the input's own small bumps."),
     .initial = 0.75, .range = {0, 1}},
    SEED_PARAM,
    {0},
};

const TarnPort tarn_gullies_outputs[] = {
    HEIGHT_OUTPUT,
    {"creases", N_("Creases"), N_("1 in the gullies, 0 on the ribs and on level ground."),
     .meaning = TARN_MEANS_MASK},
    {0},
};

static void expand(TarnExpansion *expansion)
{
    double feature_m = tarn_expand_param(expansion, "feature_m");
    TarnPlane smooth = tarn_expand_blurred_input(expansion, "in", feature_m / 3);
    TarnStageSpec spec = {"erosion/gullies", .grid = expansion->grid,
                          .inputs = {{tarn_expand_input(expansion, "in", expansion->grid)},
                                     {smooth, tarn_footprint_local(1, 1)},
                                     {tarn_expand_blurred_input(expansion, "in", feature_m)}},
                          .outputs = 2,
                          .cost = 10 * (float)tarn_expand_param(expansion, "octaves")};
    tarn_expand_outputs(expansion, tarn_expand_stage(expansion, &spec));
}

const TarnNodeType tarn_gullies_type = {"gullies", GULLIES_DESCRIPTION, .expand = expand};
