#include "nodes/erosion/slump.h"

static const TarnParam params[] = {
    {"talus_deg", N_("Talus angle"), N_("The steepest slope on which loose rock rests."),
     .unit = "°", .initial = 33, .range = {1, 89}, .slider = {10, 60}},
    {"strength", N_("Strength"),
     N_("At 1, slopes settle at the talus angle. Less leaves the highest faces steeper."),
     .initial = 1, .range = {0, 1}},
    {"reach_m", N_("Reach"), N_("About how far rock can slide."), .along_ground = true, .unit = "m",
     .initial = 4000, .range = {1, 1e6}, .slider = {10, 8000}, .logarithmic = true},
    GRID_PARAM(513,
               N_("The finest level that is computed whole. Finer ones are computed in tiles.")),
    {0},
};

static void expand(TarnExpansion *expansion)
{
    double reach_m =
        tarn_expand_param(expansion, "reach_m") * pow(tarn_expand_param(expansion, "strength"), 4);
    reach_m = MAX(reach_m, 1e-6);
    int first = tarn_pyramid_first(expansion, reach_m, 16);
    int last = tarn_pyramid_last(expansion, first);
    TarnSlump slump = {0};
    for (int level = first; level <= last; level++) {
        /* The last level takes the requested grid, since resampling would not keep the volume. */
        TarnGrid grid = level < last ? tarn_pyramid_grid(expansion, level) : expansion->grid;
        slump = tarn_slump_level(expansion, level, tarn_expand_input(expansion, "in", grid),
                                 tarn_expand_input(expansion, "talus_deg", grid), reach_m, slump);
    }
    tarn_expand_output(expansion, "out", tarn_add_change(expansion, slump.change));
    tarn_expand_output(expansion, "debris",
                       tarn_expand_clamp(expansion, slump.change, 0, G_MAXFLOAT));
    tarn_expand_output(expansion, "change", slump.change);
}

const TarnNodeType tarn_thermal_type = {
    "thermal",
    .label = N_("Thermal"),
    .family = N_("Erosion"),
    .keywords = "talus scree slump weathering",
    .help = N_("Rock falls from slopes that are too steep, and piles up below as scree. No volume "
               "is lost."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS({"talus_deg", N_("Talus angle"),
                     N_("A talus angle for each place, in degrees."), .drives = true}),
    .outputs = PORTS(HEIGHT_OUTPUT,
                     {"debris", N_("Debris"), N_("The depth of the scree."),
                      .meaning = TARN_MEANS_MEASURE, .unit = "m"},
                     {"change", N_("Change"),
                      N_("How far the ground rose or fell. Its volume is exactly zero."),
                      .meaning = TARN_MEANS_MEASURE, .unit = "m"}),
    .params = params,
    .expand = expand,
};
