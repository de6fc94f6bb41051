#include "core/base/parallel.h"
#include "nodes/node.h"

static const TarnParam params[] = {
    {"kind", N_("Kind"), N_("The species or kind to count. Empty counts all."), TARN_PARAM_TEXT},
    {"reach_m", N_("Reach"), N_("How far each point is spread; at least two samples."), .unit = "m",
     .initial = 30, .range = {0, 2000}, .slider = {1, 200}, .logarithmic = true},
    {"full_per_ha", N_("Full at"), N_("The points per hectare at which the mask reaches 1."),
     .unit = "/ha", .initial = 45, .range = {1e-6, 1e7}, .slider = {1, 20000}, .logarithmic = true},
    {0},
};

enum { BAND_ROWS = 32 };

typedef struct {
    const TarnRun *run;
    const TarnShapes *points;
    const bool *counted; /* by kind */
    double reach_m;
    float *sums;
} Count;

/* A biweight kernel. Each sample adds its points in their order, so a tile has the whole's bits. */
static void count_band(size_t band, void *data)
{
    const Count *self = data;
    const TarnRun *run = self->run;
    TarnRect rect = tarn_rect_tile(run->rect, (TarnGrid){run->rect.width, BAND_ROWS}, band);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    tarn_box_index_find(self->points->index,
                        tarn_box_grow(tarn_box_of_rect(run->world, run->grid, rect), self->reach_m),
                        found);
    double step_m[] = {tarn_world_step_m(run->world, run->grid, 0),
                       tarn_world_step_m(run->world, run->grid, 1)};
    double peak_per_ha = 3e4 / (G_PI * self->reach_m * self->reach_m);
    for (guint i = 0; i < found->len; i++) {
        const TarnInstance *point =
            tarn_shapes_instance(self->points, g_array_index(found, guint, i));
        TarnRect near = tarn_rect_intersect(
            rect, tarn_rect_of_box(run->world, run->grid,
                                   tarn_box_around(point->at[0], point->at[1], self->reach_m)));
        for (int row = near.y; self->counted[point->kind] && row < near.y + near.height; row++) {
            double north =
                ((run->grid.height - 1 - row) * step_m[1] - point->at[1]) / self->reach_m;
            float *sums = self->sums + (size_t)(row - run->rect.y) * (size_t)run->rect.width;
            for (int column = near.x; column < near.x + near.width; column++) {
                double east = (column * step_m[0] - point->at[0]) / self->reach_m;
                double share = MAX(1 - east * east - north * north, 0);
                sums[column - run->rect.x] += (float)(peak_per_ha * share * share);
            }
        }
    }
}

static bool goes_on(void *run)
{
    return tarn_run_goes_on(run);
}

static void run_count(TarnRun *run)
{
    const TarnShapes *points = tarn_run_shapes(run, 0);
    const char *kind = tarn_node_text(run->node, "kind");
    g_autofree bool *counted = g_new(bool, points->kinds->len);
    for (guint i = 0; i < points->kinds->len; i++)
        counted[i] = !*kind || g_strcmp0(tarn_shapes_kind(points, i)->name, kind) == 0;
    g_autofree float *sums = g_new0(float, tarn_rect_count(run->rect));
    Count count = {run, points, counted, *(const double *)run->args, sums};
    if (tarn_parallel_for(tarn_rect_tile_count(run->rect, (TarnGrid){run->rect.width, BAND_ROWS}),
                          count_band, &count, goes_on, run))
        tarn_run_write(run, run->outputs[0], run->rect, sums, (size_t)run->rect.width);
}

static void expand(TarnExpansion *expansion)
{
    double reach_m = tarn_expand_param(expansion, "reach_m");
    for (int axis = 0; axis < 2; axis++)
        reach_m = MAX(reach_m, 2 * tarn_world_step_m(expansion->world, expansion->grid, axis));
    TarnPlane per_ha = tarn_expand_stage(
        expansion, &(TarnStageSpec){"count points",
                                    run_count,
                                    expansion->grid,
                                    {{tarn_expand_input(expansion, "points", expansion->grid),
                                      .reach_m = reach_m}},
                                    .args = TARN_ARGS(reach_m),
                                    .cost = 20,
                                    .params = "kind"});
    TarnPlane share =
        tarn_expand_scaled(expansion, per_ha, 1 / tarn_expand_param(expansion, "full_per_ha"), 0);
    tarn_expand_output(expansion, "out", tarn_expand_clamp(expansion, share, 0, 1));
    tarn_expand_output(expansion, "per_ha", per_ha);
}

const TarnNodeType tarn_point_density_type = {
    "point_density",
    .label = N_("Point density"),
    .family = N_("Vegetation"),
    .keywords = "density map foliage detail grass canopy count mask",
    .help = N_("How thickly points stand, as a map: for an engine that places its own foliage, or "
               "to darken the ground under trees."),
    .role = TARN_ROLE_GENERATOR,
    .inputs = PORTS({"points", N_("Points"), N_("What is counted."), TARN_DATA_POINTS}),
    .outputs = PORTS(MASK_OUTPUT, {"per_ha", N_("Per hectare"), N_("The points per hectare."),
                                   .meaning = TARN_MEANS_MEASURE, .unit = "/ha"}),
    .params = params,
    .expand = expand,
};
