#include "nodes/node.h"

static const TarnParam params[] = {
    {"kind", N_("Kind"),
     N_("Which bend is measured. Convex is positive, but for valleys, where hollow is."),
     CHOICES({"mean", N_("Mean")}, {"plan", N_("Plan: along the contour")},
             {"profile", N_("Profile: down the slope")},
             {"ridges", N_("Ridges: the most convex way")},
             {"valleys", N_("Valleys: the most hollow way")})},
    {"low_per_km", N_("From"),
     N_("The least curvature that is selected. A ball of 500 m radius has 2."), .unit = "1/km",
     .initial = 1.5, .range = {-1e6, 1e6}, .slider = {-20, 20}},
    {"high_per_km", N_("To"), N_("The greatest curvature that is selected."), .unit = "1/km",
     .initial = 1e4, .range = {-1e6, 1e6}, .slider = {-20, 20}},
    {"softness_per_km", N_("Softness"), N_("The width of each edge of the range."), .unit = "1/km",
     .initial = 3, .range = {0, 1e6}, .slider = {0, 20}},
    SCALE_PARAM(80),
    INVERT_PARAM,
    {0},
};

/* clang-format off */
static const TarnPreset presets[] = {
    {"convex", N_("Convex"), JSON({"kind": "mean", "low_per_km": 1.5, "high_per_km": 10000})},
    {"concave", N_("Concave"), JSON({"kind": "mean", "low_per_km": -10000, "high_per_km": -1.5})},
    {"ridges", N_("Ridges"),
     JSON({"kind": "ridges", "low_per_km": 2.5, "high_per_km": 10000, "scale_m": 100})},
    {"valleys", N_("Valleys"),
     JSON({"kind": "valleys", "low_per_km": 2.5, "high_per_km": 10000, "scale_m": 100})},
    {0},
};
/* clang-format on */

static void expand(TarnExpansion *expansion)
{
    /* Taps that lie apart keep the heights' rounding out of the second differences. */
    double step_m = tarn_world_step_m(expansion->world, expansion->grid, 0);
    int32_t stride = (int32_t)CLAMP(tarn_expand_param(expansion, "scale_m") / 8 / step_m, 1, 64);
    TarnStageSpec spec = {"masks/curvature", .grid = expansion->grid,
                          .inputs = {{tarn_terrain_at_scale(expansion),
                                      tarn_footprint_local(2 * stride, 2 * stride)}},
                          .args = TARN_ARGS(stride), .cost = 4};
    tarn_expand_range(expansion, tarn_expand_stage(expansion, &spec), "per_km");
}

const TarnNodeType tarn_curvature_type = {
    "curvature",
    .label = N_("Curvature"),
    .family = N_("Masks"),
    .keywords = "convex concave ridges valleys crests cavity edges",
    .help = N_("Selects ground by how it bends: crests and knolls, or gullies and hollows."),
    .role = TARN_ROLE_ANALYSER,
    .outputs =
        PORTS(MASK_OUTPUT, {"curvature", N_("Curvature"), N_("One over the radius of the bend."),
                            .meaning = TARN_MEANS_MEASURE, .unit = "1/km"}),
    .params = params,
    .presets = presets,
    .expand = expand,
};
