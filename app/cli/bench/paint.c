#include "app/cli/bench/bench.h"

#include "core/document/json_form.h"
#include "core/paint/brush.h"

static const double step_m = 2;

/* The stroke under way, as the window holds one. */
static TarnStroke *stroke;
static double east_m;

/* A sculpted layer under ten local ones. */
static TarnGraph *stack(void)
{
    g_clear_pointer(&stroke, tarn_stroke_free);
    return tarn_json_form_parse(JSON({"tarn": 1, "nodes": [
            {"id": "land", "type": "noise", "params": {"seed": 7, "height_m": 900, "octaves": 6}},
            {"id": "sculpt", "type": "paint", "inputs": {"in": "land"}},
            {"id": "n1", "type": "blur", "inputs": {"in": "sculpt"}, "params": {"radius_m": 6}},
            {"id": "n2", "type": "terrace", "inputs": {"in": "n1"}},
            {"id": "n3", "type": "noise", "inputs": {"in": "n2"},
             "params": {"blend": "add", "feature_m": 40, "height_m": 3, "octaves": 3}},
            {"id": "n4", "type": "thermal", "inputs": {"in": "n3"}},
            {"id": "n5", "type": "sharpen", "inputs": {"in": "n4"}, "params": {"radius_m": 6}},
            {"id": "n6", "type": "clamp", "inputs": {"in": "n5"}},
            {"id": "n7", "type": "curve", "inputs": {"in": "n6"}},
            {"id": "n8", "type": "voronoi", "inputs": {"in": "n7"},
             "params": {"blend": "add", "height_m": 2}},
            {"id": "n9", "type": "levels", "inputs": {"in": "n8"}},
            {"id": "it", "type": "blur", "inputs": {"in": "n9"}, "params": {"radius_m": 4}}]}),
                                                     -1, NULL);
}

static void dab(TarnGraph *graph)
{
    TarnBrush brush = {TARN_BRUSH_RAISE, 50, 0.5, 0.8, 0.1};
    east_m = stroke ? east_m + brush.size_m * brush.spacing : 470;
    if (!stroke)
        stroke = tarn_stroke_new(tarn_graph_find(graph, "sculpt"), &brush, NULL);
    tarn_stroke_move(stroke, (TarnTouch){{east_m, 500}, 1});
    tarn_edit_put_stroke(graph, "sculpt", stroke);
}

static bool evaluate_in_haste(Bench *bench, GError **error)
{
    bool stale = false;
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(bench->graph, bench->shelf);
    g_autoptr(TarnRecipe) recipe = tarn_engine_hasty_recipe(
        bench->engine, snapshot, &(TarnPortName){"it"}, 1, bench->grid, &stale);
    return tarn_snapshot_check(snapshot, "it", error) &&
           tarn_engine_run(bench->engine, recipe, &(TarnRequest){0}, error);
}

/* Keeps the samples, and those of thermal erosion's levels, as far apart at any size. */
static bool evaluate_as_wide_as_the_grid(Bench *bench, GError **error)
{
    int steps = bench->grid.width - 1;
    if (bench->graph->world.size_m[0] != steps * step_m) {
        g_autoptr(TarnGraph) old = bench->graph;
        bench->graph = tarn_graph_copy(old);
        bench->graph->world.size_m[0] = bench->graph->world.size_m[1] = steps * step_m;
        tarn_edit_set_param(bench->graph, "n4", "grid", tarn_value_number(MAX(steps >> 2, 16) + 1),
                            NULL);
        tarn_graph_seal(bench->graph);
    }
    return evaluate_in_haste(bench, error);
}

#define DAB(how) .graph = stack, .edit = dab, .run = (how)

/* In the wider world, a dab should cost at most 1.5 times as much. */
const BenchCase bench_paint_cases[] = {
    {"dab of 50 m under ten layers", BENCH_EDIT, 4097, 4, DAB(evaluate_in_haste)},
    {"dab of 50 m, to picture", BENCH_PICTURE, 2049, .graph = stack, .edit = dab, .dragged = true},
    {"dab by the world's width", BENCH_EDIT, 2049, DAB(evaluate_as_wide_as_the_grid)},
    {"dab by the world's width", BENCH_EDIT, 8193, DAB(evaluate_as_wide_as_the_grid)},
    {0},
};
