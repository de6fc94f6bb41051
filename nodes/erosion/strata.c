#include "nodes/erosion/extremes.h"

static const TarnParam params[] = {
    {"thickness_m", N_("Thickness"), N_("The usual height from one bench to the next."),
     .unit = "m", .initial = 140, .range = {0.1, 1e4}, .slider = {5, 500}, .logarithmic = true},
    {"strength", N_("Strength"),
     N_("How far hard beds stand out as cliffs. At 0, only the masks are made."), .initial = 0.85,
     .range = {0, 1}},
    {"variation", N_("Variation"), N_("How much the beds differ in thickness and hardness."),
     .initial = 0.7, .range = {0, 1}},
    {"ledges", N_("Ledges"), N_("How far thin beds show between the cliffs."), .initial = 0.5,
     .range = {0, 1}},
    {"ragged", N_("Raggedness"), N_("Breaks the cliffs into buttresses and alcoves."),
     .initial = 0.5, .range = {0, 1}},
    {"dip_deg", N_("Dip"), N_("How steeply the beds are tilted."), .unit = "°", .initial = 2,
     .range = {0, 60}, .slider = {0, 30}, .group = N_("Tilt")},
    {"dip_toward_deg", N_("Dip direction"), N_("Where the beds sink toward, clockwise from north."),
     .unit = "°", .initial = 120, .range = {-360, 360}, .slider = {0, 360}, .group = N_("Tilt")},
    {"fold_m", N_("Folding"), N_("How far the beds rise and fall in broad waves."), .unit = "m",
     .initial = 20, .range = {0, 1e4}, .slider = {0, 500}, .group = N_("Tilt")},
    SEED_PARAM,
    {0},
};

/* The lowest and highest ground within a reach, on a grid that is only as fine as they need. */
static TarnPlane extremes_within(TarnExpansion *expansion, double reach_m)
{
    enum { RADIUS = 4, LEAST_STEPS = 8 };
    double size_m = MAX(expansion->world->size_m[0], expansion->world->size_m[1]);
    double steps = MIN(MAX(round(RADIUS * size_m / reach_m), LEAST_STEPS),
                       tarn_grid_longer(expansion->grid) - 1);
    int32_t radius = (int32_t)CLAMP(round(reach_m * steps / size_m), 1, RADIUS);
    TarnGrid grid = tarn_world_grid(expansion->world, (int)steps + 1);
    TarnPlane ground =
        tarn_expand_input(expansion, "in", tarn_expand_grid_for_reach(expansion, reach_m));
    return tarn_extremes(
        expansion, tarn_expand_resample(expansion, ground, grid, TARN_RESAMPLE_LINEAR), radius);
}

static void expand(TarnExpansion *expansion)
{
    double thickness_m = tarn_expand_param(expansion, "thickness_m");
    TarnPlane smooth = tarn_expand_blurred_input(expansion, "in", thickness_m / 6);
    TarnPlane extremes = extremes_within(expansion, 1.6 * thickness_m);
    TarnStageSpec spec = {"erosion/strata", .grid = expansion->grid,
                          .inputs = {{tarn_expand_input(expansion, "in", expansion->grid)},
                                     {smooth, tarn_footprint_local(1, 1)}},
                          .outputs = 3, .cost = 14};
    for (int i = 0; i < 2; i++)
        spec.inputs[2 + i].plane = tarn_expand_resample(expansion, tarn_plane_sibling(extremes, i),
                                                        expansion->grid, TARN_RESAMPLE_SMOOTH);
    tarn_expand_outputs(expansion, tarn_expand_stage(expansion, &spec));
}

const TarnNodeType tarn_strata_type = {
    "strata",
    .label = N_("Strata"),
    .family = N_("Erosion"),
    .keywords = "layers beds sedimentary cliffs benches mesa canyon stratify",
    .help = N_("Weathers slopes as if they cut through hard and soft beds: cliffs, with scree and "
               "a bench below each."),
    .role = TARN_ROLE_FILTER,
    .outputs = PORTS(HEIGHT_OUTPUT,
                     {"hardness", N_("Hardness"),
                      N_("Of the bed at the surface, from 0 to 1. Suits Erosion's input."),
                      .meaning = TARN_MEANS_MASK},
                     {"beds", N_("Beds"), N_("A value from 0 to 1 for each bed, to colour it by."),
                      .meaning = TARN_MEANS_MASK}),
    .params = params,
    .expand = expand,
};
