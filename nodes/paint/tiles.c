#include "nodes/paint/tiles.h"

#include "core/paint/paint.h"

static bool compare_paint(const void *before, const void *after, GArray *boxes)
{
    return tarn_paint_compare(before, after, boxes);
}

/* The product is the node itself, which is immutable and holds the tiles. */
static void hold_paint(TarnRun *run)
{
    size_t bytes = sizeof(TarnNode) + tarn_blobs_count(run->node->blobs) * sizeof(void *);
    tarn_run_yield(run, 0, tarn_node_ref(run->node), bytes, (GDestroyNotify)tarn_node_unref)
        ->compare = compare_paint;
}

/* Paint is opened for each block, so that only its tiles are ever unpacked at once. */
static bool fill_from(TarnRun *run, TarnPaint *(*open)(const TarnNode *), TarnRect rect,
                      float *planes)
{
    g_autoptr(TarnPaint) paint = open(run->inputs[0].product->data);
    bool any = tarn_paint_rasterise(paint, run->world, run->grid, rect, planes);
    double place_m[2];
    if (tarn_paint_met_damage(paint, place_m))
        tarn_run_fail(run,
                      _("A tile of its paint is damaged, around x %.0f m, y %.0f m. Erase there "
                        "with a large brush, or clear the layer."),
                      place_m[0], place_m[1]);
    return any;
}

static bool fill_with_paint(TarnRun *run, TarnRect rect, float *planes)
{
    return fill_from(run, tarn_paint_new, rect, planes);
}

static bool fill_with_smoothing(TarnRun *run, TarnRect rect, float *planes)
{
    return fill_from(run, tarn_paint_smoothing_new, rect, planes);
}

static void run_smoothing(TarnRun *run)
{
    tarn_coat_run(run, fill_with_smoothing);
}

static TarnPlane expand_smoothed_beneath(TarnExpansion *expansion, TarnPlane tiles)
{
    if (!tarn_type_param(expansion->node->type, "smoothing_m") ||
        !tarn_node_has_smoothing(expansion->node))
        return (TarnPlane){0};
    TarnPlane beneath = tarn_expand_input(expansion, "in", expansion->grid);
    TarnPlane blurred =
        tarn_expand_blurred_input(expansion, "in", tarn_expand_param(expansion, "smoothing_m") / 3);
    TarnPlane share = tarn_expand_coat_coverage(expansion, "paint/smoothing", run_smoothing, tiles);
    return tarn_expand_stage(expansion, &(TarnStageSpec){"paint/smooth", .grid = expansion->grid,
                                                         .inputs = {{beneath}, {blurred}, {share}},
                                                         .generic = true});
}

static void run_paint(TarnRun *run)
{
    tarn_coat_run(run, fill_with_paint);
}

void tarn_expand_paint(TarnExpansion *expansion)
{
    TarnKey digest = expansion->node->blobs ? expansion->node->blobs->digest : (TarnKey){0};
    TarnPlane tiles =
        tarn_expand_stage(expansion, &(TarnStageSpec){"paint/tiles", hold_paint,
                                                      .args = TARN_ARGS(digest), .products = true});
    tarn_expand_coat(expansion, "paint/paint", run_paint, tiles, 0,
                     expand_smoothed_beneath(expansion, tiles));
}
