#include "nodes/erosion/slide.h"

static const TarnParam params[] = {
    {"talus_deg", N_("Talus angle"), N_("The steepest slope on which loose rock rests."),
     .unit = "°", .initial = 33, .range = {1, 89}, .slider = {10, 60}},
    {"strength", N_("Strength"),
     N_("At 1, slopes settle at the talus angle. Less leaves cliffs above their scree."),
     .initial = 1, .range = {0, 1}},
    {"reach_m", N_("Reach"), N_("About how far rock can slide."), .unit = "m", .initial = 2000,
     .range = {1, 1e6}, .slider = {10, 8000}, .logarithmic = true},
    GRID_PARAM(513,
               N_("The finest level that is computed whole. Finer ones are computed in tiles.")),
    {0},
};

static void expand(TarnExpansion *expansion)
{
    double coarsest_m = tarn_expand_param(expansion, "reach_m") / 3;
    double rate = pow(tarn_expand_param(expansion, "strength"), 3);
    int first = tarn_pyramid_first(expansion, 2 * coarsest_m, 16);
    int last = tarn_pyramid_last(expansion, first);
    TarnPlane change = tarn_expand_constant(expansion, 0, tarn_pyramid_grid(expansion, first));
    for (int level = first; level <= last; level++) {
        TarnGrid grid = tarn_pyramid_grid(expansion, level);
        double step_m = tarn_pyramid_step_m(expansion, level);
        change =
            tarn_slide_level(expansion, level, tarn_expand_input(expansion, "in", grid),
                             tarn_expand_resample(expansion, change, grid, TARN_RESAMPLE_SMOOTH),
                             tarn_expand_input(expansion, "talus_deg", grid),
                             rate * CLAMP(2 - step_m / coarsest_m, 0, 1), false);
    }
    tarn_expand_output(expansion, "out", tarn_add_change(expansion, change));
    TarnPlane debris =
        tarn_expand_resample(expansion, change, expansion->grid, TARN_RESAMPLE_CUBIC);
    tarn_expand_output(expansion, "debris", tarn_expand_clamp(expansion, debris, 0, G_MAXFLOAT));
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
    .outputs = PORTS(HEIGHT_OUTPUT, {"debris", N_("Debris"), N_("The depth of the scree."),
                                     .meaning = TARN_MEANS_MEASURE, .unit = "m"}),
    .params = params,
    .expand = expand,
};
