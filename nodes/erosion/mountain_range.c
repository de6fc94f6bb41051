#include "nodes/erosion/fluvial.h"

static const TarnParam params[] = {
    SEED_PARAM,
    {"height_m", N_("Height"), N_("About how high the peaks stand where the uplift is 1."),
     .unit = "m", .initial = 1500, .range = {0, 2e4}, .slider = {100, 5000}},
    {"feature_m", N_("Valley spacing"), N_("The size of the largest valleys."),
     .along_ground = true, .unit = "m", .initial = 3000, .range = {1, 1e6}, .slider = {300, 20000},
     .logarithmic = true},
    {"age", N_("Age"),
     N_("A young range is a massif with gorges. An old one has wide valleys and narrow ridges."),
     .initial = 0.5, .range = {0, 1}},
    {"talus_deg", N_("Talus angle"), N_("Slopes steeper than this give way."), .unit = "°",
     .initial = 42, .range = {5, 85}, .slider = {15, 70}},
    {"sediment", N_("Sediment"), N_("How much settles, as flat valley floors, fans and scree."),
     .initial = 0.5, .range = {0, 1}},
    {"width", N_("Width"),
     N_("The range's width, as a share of the world's shorter side. Unused if an uplift is wired."),
     .initial = 0.9, .range = {0.02, 4}, .slider = {0.2, 2}, .group = N_("Built-in uplift")},
    {"angle_deg", N_("Direction"),
     N_("Where the range runs, clockwise from north. Unused if an uplift is wired."), .unit = "°",
     .initial = 60, .range = {-360, 360}, .slider = {0, 180}, .group = N_("Built-in uplift")},
    FLUVIAL_GRID_PARAM,
    {0},
};

/* The mean surface that uplift keeps up while the rivers cut into it. */
static TarnPlane raised_land(TarnExpansion *expansion, TarnGrid grid)
{
    struct {
        uint32_t seed;
        int32_t wired;
        float height_m, feature_m, width, angle_deg;
    } args = {(uint32_t)tarn_expand_param(expansion, "seed"),
              tarn_expand_is_wired(expansion, "uplift"),
              (float)tarn_expand_param(expansion, "height_m"),
              (float)tarn_expand_param(expansion, "feature_m"),
              (float)tarn_expand_param(expansion, "width"),
              (float)tarn_expand_param(expansion, "angle_deg")};
    return tarn_expand_stage(
        expansion, &(TarnStageSpec){"erosion/uplift", .grid = grid,
                                    .inputs = {{tarn_expand_input(expansion, "uplift", grid)}},
                                    .args = TARN_ARGS(args), .cost = 12, .generic = true});
}

static void expand(TarnExpansion *expansion)
{
    TarnFluvial settings = {.seed = (uint32_t)tarn_expand_param(expansion, "seed"),
                            .strength = 1 + 2 * tarn_expand_param(expansion, "age"),
                            .feature_m = tarn_expand_param(expansion, "feature_m"),
                            .down_cutting = 0.5,
                            .sediment = tarn_expand_param(expansion, "sediment"),
                            .keep_shape = 1,
                            .detail = 0.33,
                            .talus_deg = tarn_expand_param(expansion, "talus_deg")};
    TarnLand land = tarn_fluvial_expand(expansion, &settings, raised_land);
    tarn_expand_output(
        expansion, "out",
        tarn_expand_resample(expansion, land.height, expansion->grid, TARN_RESAMPLE_CUBIC));
    tarn_fluvial_outputs(expansion, land);
}

const TarnNodeType tarn_mountain_range_type = {
    "mountain_range",
    .label = N_("Mountain range"),
    .family = N_("Erosion"),
    .keywords = "uplift tectonic orogeny alps massif",
    .help = N_("Grows mountains as the earth does: the land rises while rivers cut into it. Paint "
               "an uplift to say where, or use the built-in range."),
    .inputs = PORTS(
        {"uplift", N_("Uplift"), N_("How fast the land rises, from 0 to 1."), .optional = true},
        FLUVIAL_INPUTS),
    .outputs = PORTS(HEIGHT_OUTPUT, FLUVIAL_OUTPUTS),
    .params = params,
    .expand = expand,
};
