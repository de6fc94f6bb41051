#include "nodes/node.h"

#include "core/base/maths.h"

#include <stdlib.h>

static const TarnGrid quantile_grid = {129, 2};

static const TarnParam params[] = {
    {"mode", N_("Mode"),
     N_("Stretching keeps the shape. Equalising gives every value the same share of the ground."),
     CHOICES({"stretch", N_("Stretch")}, {"equalise", N_("Equalise")})},
    {"low", N_("Low"), N_("What the least value becomes."), ANY_VALUE, .slider = {0, 4000}},
    {"high", N_("High"), N_("What the greatest value becomes. Use 1 for a mask."), .initial = 1000,
     ANY_VALUE, .slider = {0, 4000}},
    {"clip", N_("Clip"),
     N_("Cuts off peaks and pits that are too small for the grid to see, and so pass the limits."),
     TARN_PARAM_TOGGLE},
    GRID_PARAM(513, N_("The size at which the input is measured, whatever size is built.")),
    {0},
};

/* clang-format off */
static const TarnPreset presets[] = {
    {"mask", N_("To a mask"), JSON({"low": 0, "high": 1, "clip": true})},
    {0},
};
/* clang-format on */

static void find_quantiles(TarnRun *run)
{
    TarnRect whole = tarn_grid_rect(*(const TarnGrid *)run->args);
    g_autofree float *values = tarn_run_read(run, run->inputs[0], whole);
    if (!values)
        return;
    size_t count = tarn_rect_count(whole);
    size_t columns = (size_t)quantile_grid.width;
    qsort(values, count, sizeof *values, tarn_compare_floats);
    g_autofree float *table = g_new(float, tarn_grid_count(quantile_grid));
    for (size_t i = 0; i < tarn_grid_count(quantile_grid); i++)
        table[i] = values[i % columns * (count - 1) / (columns - 1)];
    tarn_run_write(run, run->outputs[0], run->rect, table, columns);
}

static void expand(TarnExpansion *expansion)
{
    TarnGrid own = tarn_own_grid(expansion);
    TarnPlane quantiles = tarn_expand_stage(
        expansion, &(TarnStageSpec){"quantiles", find_quantiles, quantile_grid,
                                    .inputs = {{tarn_expand_input(expansion, "in", own),
                                                tarn_footprint_global()}},
                                    .args = TARN_ARGS(own), .generic = true});
    TarnStageSpec spec = {"filters/normalise", .grid = expansion->grid,
                          .inputs = {{tarn_expand_input(expansion, "in", expansion->grid)},
                                     {quantiles, tarn_footprint_all_of(quantile_grid)}},
                          .cost = 4};
    tarn_expand_output(expansion, "out", tarn_expand_stage(expansion, &spec));
}

const TarnNodeType tarn_normalise_type = {
    "normalise",
    .label = N_("Normalise"),
    .family = N_("Filters"),
    .keywords = "normalize equalize autolevel histogram fit range",
    .help = N_("Fits whatever range the input has into a range of your choice."),
    .role = TARN_ROLE_FILTER,
    .outputs = PORTS(FIELD_OUTPUT),
    .params = params,
    .presets = presets,
    .expand = expand,
};
