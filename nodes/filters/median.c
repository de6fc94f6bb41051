#include "nodes/node.h"

static const TarnParam params[] = {
    {"radius_m", N_("Radius"),
     N_("About how large a bump or pit it removes. At 0 it reads adjacent samples."),
     .along_ground = true, .unit = "m", .initial = 40, .range = {0, 5000}, .slider = {0, 300}},
    {"tolerance", N_("Tolerance"),
     N_("Values that lie within this of the median stay as they are, so that only spikes go."),
     .range = {0, 1e7}, .slider = {0, 100}},
    {0},
};

/* clang-format off */
static const TarnPreset presets[] = {
    {"despike", N_("Despike"), JSON({"radius_m": 0, "tolerance": 30})},
    {0},
};
/* clang-format on */

static TarnPlane median_of_nine(TarnExpansion *expansion, TarnPlane plane, int32_t stride)
{
    return tarn_expand_stage(
        expansion, &(TarnStageSpec){"filters/median", .grid = tarn_plane_grid(expansion, plane),
                                    .inputs = {{plane, tarn_footprint_local(stride, stride)}},
                                    .args = TARN_ARGS(stride), .cost = 4, .generic = true});
}

/* Medians of 3 × 3 taps, ever closer together, stand in for one wide median. A close one comes
 * first, or the wide taps would alias the finest detail. */
static TarnPlane wide_median(TarnExpansion *expansion, TarnGrid grid, double radius_m)
{
    double radius = radius_m / tarn_world_step_m(expansion->world, grid, 0);
    TarnPlane input = tarn_expand_input(expansion, "in", grid);
    TarnPlane median = radius >= 2 ? median_of_nine(expansion, input, 1) : input;
    for (int stride = (int)MIN(round(0.75 * radius), tarn_grid_longer(grid)); stride > 1;
         stride /= 2)
        median = median_of_nine(expansion, median, stride);
    return median_of_nine(expansion, median, 1);
}

static void expand(TarnExpansion *expansion)
{
    TarnGrid grid = expansion->grid;
    double radius_m = tarn_expand_param(expansion, "radius_m");
    TarnPlane median =
        wide_median(expansion, tarn_expand_grid_for_reach(expansion, radius_m), radius_m);
    median = tarn_expand_resample(expansion, median, grid, TARN_RESAMPLE_LINEAR);
    if (tarn_expand_param(expansion, "tolerance") > 0)
        median = tarn_expand_stage(
            expansion,
            &(TarnStageSpec){"filters/despike", .grid = grid,
                             .inputs = {{tarn_expand_input(expansion, "in", grid)}, {median}}});
    tarn_expand_output(expansion, "out", median);
}

const TarnNodeType tarn_median_type = {
    "median",
    .label = N_("Median"),
    .family = N_("Filters"),
    .keywords = "despike denoise clean outlier speckle",
    .help = N_("Removes spikes, pits and speckle, and keeps cliffs sharp."),
    .role = TARN_ROLE_FILTER,
    .outputs = PORTS(SAME_OUTPUT),
    .params = params,
    .presets = presets,
    .expand = expand,
};
