#include "nodes/erosion/slide.h"

static const TarnParam params[] = {
    {"snowline_m", N_("Snow line"), N_("The height at which snow just lasts on level ground."),
     .unit = "m", .initial = 600, .range = {-1e5, 1e5}, .slider = {0, 4000}},
    {"depth_m", N_("Snowfall"), N_("How much falls, before it drifts, slides and melts."),
     .unit = "m", .initial = 3, .range = {0, 200}, .slider = {0, 20}},
    {"thaw_m", N_("Thaw zone"), N_("How far above the snow line some of it still melts."),
     .unit = "m", .initial = 200, .range = {1, 1e4}, .slider = {10, 1000}},
    {"talus_deg", N_("Steepest slope"), N_("Snow slides off anything steeper, and gathers below."),
     .unit = "°", .initial = 52, .range = {1, 89}, .slider = {20, 70}},
    {"sun_m", N_("Sun"),
     N_("How much higher the snow line lies on slopes that face the sun, and lower in the shade."),
     .unit = "m", .initial = 200, .range = {0, 1e4}, .slider = {0, 1000}, .group = N_("Weather")},
    {"sun_deg", N_("Sun direction"), N_("Where the noon sun stands, clockwise from north."),
     .unit = "°", .initial = 180, .range = {-360, 360}, .slider = {0, 360}, .group = N_("Weather")},
    {"drift", N_("Drift"),
     N_("How much the wind moves from crests and windward slopes into their lee."), .initial = 0.5,
     .range = {0, 1}, .group = N_("Weather")},
    {"wind_deg", N_("Wind from"), N_("Where the wind comes from, clockwise from north."),
     .unit = "°", .initial = 270, .range = {-360, 360}, .slider = {0, 360}, .group = N_("Weather")},
    GRID_PARAM(513,
               N_("The finest level that is computed whole. Finer ones are computed in tiles.")),
    {0},
};

/* Snow falls on a coarse level, where it slides far, and then slides off each level's finer crags.
 * Melting comes last, so what has slid into a gully outlasts the snow around it. */
static void expand(TarnExpansion *expansion)
{
    static const double drift_scale_m = 32;
    int first = tarn_pyramid_first(expansion, drift_scale_m, 64);
    int last = tarn_pyramid_last(expansion, first);
    TarnGrid grid = tarn_pyramid_grid(expansion, first);
    TarnPlane layer = tarn_expand_stage(
        expansion, &(TarnStageSpec){"erosion/snowfall", .grid = grid,
                                    .inputs = {{tarn_expand_input(expansion, "in", grid),
                                                tarn_footprint_local(2, 2)}},
                                    .cost = 4});
    for (int level = first; level <= last; level++) {
        grid = tarn_pyramid_grid(expansion, level);
        layer = tarn_slide_level(
            expansion, level, tarn_expand_input(expansion, "in", grid),
            tarn_expand_resample(expansion, layer, grid, TARN_RESAMPLE_LINEAR),
            tarn_expand_constant(expansion, (float)tarn_expand_param(expansion, "talus_deg"), grid),
            level == first ? 0.05f : 0.1f);
    }
    TarnStageSpec melt = {
        "erosion/snowmelt", .grid = expansion->grid,
        .inputs = {{tarn_expand_input(expansion, "in", expansion->grid),
                    tarn_footprint_local(1, 1)},
                   {tarn_expand_resample(expansion, layer, expansion->grid, TARN_RESAMPLE_LINEAR)}},
        .outputs = 3, .cost = 4};
    tarn_expand_outputs(expansion, tarn_expand_stage(expansion, &melt));
}

const TarnNodeType tarn_snow_type = {
    "snow",
    .label = N_("Snow"),
    .family = N_("Erosion"),
    .keywords = "snowfall winter drift avalanche melt",
    .help = N_("Snow falls on high ground, drifts in the wind, slides off crags into gullies, and "
               "melts in the sun."),
    .role = TARN_ROLE_FILTER,
    .outputs = PORTS(
        HEIGHT_OUTPUT,
        {"cover", N_("Cover"), N_("1 where snow hides the ground."), .meaning = TARN_MEANS_MASK},
        {"depth", N_("Depth"), N_("The depth of the snow."), .meaning = TARN_MEANS_MEASURE,
         .unit = "m"}),
    .params = params,
    .expand = expand,
};
