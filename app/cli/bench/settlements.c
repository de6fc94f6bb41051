#include "app/cli/bench/bench.h"

#include "core/document/json_form.h"

static TarnGraph *city(void)
{
    static const char project[] = JSON({"tarn": 1, "world": {"size_m": [12288, 12288], "samples": [1025, 1025]}, "nodes": [
        {"id": "land", "type": "noise", "params": {"seed": 6, "feature_m": 2500, "height_m": 70, "base_m": 20, "octaves": 4}},
        {"id": "it", "type": "settlement", "inputs": {"in": "land"}, "params": {"preset": "city", "center": [6144, 6144], "radius_m": 1500}}]});
    return tarn_json_form_parse(project, -1, NULL);
}

/* Fails rather than time a city that is too small. */
static bool build(Bench *bench, guint least, GError **error)
{
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(bench->graph, bench->shelf);
    g_autoptr(TarnResource) points = tarn_engine_fetch(
        bench->engine, snapshot, (TarnPortName){"it", "instances"}, &(TarnRequest){0}, error);
    g_autoptr(TarnResource) plots =
        points ? tarn_engine_fetch(bench->engine, snapshot, (TarnPortName){"it", "plots"},
                                   &(TarnRequest){0}, error)
               : NULL;
    guint count = plots ? ((const TarnShapes *)points->data)->instances->len : 0;
    return plots &&
           (count >= least || tarn_fail(error, "The city has %u buildings, not %u.", count, least));
}

static bool build_city(Bench *bench, GError **error)
{
    return build(bench, 9000, error);
}

static bool build_a_tenth(Bench *bench, GError **error)
{
    return build(bench, 900, error);
}

static void move_a_house(TarnGraph *graph)
{
    static int moves;
    g_autofree char *edit =
        g_strdup_printf("it.edits=" JSON([{"id": "a", "position": [6800.%03d, 6144]}]), ++moves);
    tarn_edit_assign(graph, edit, NULL);
}

static void draw_a_street(TarnGraph *graph)
{
    static int moves;
    g_autofree char *edit = g_strdup_printf("it.street_edits=" JSON([{"id": "a", "points": [[6600, 6100], [6660.%03d, 6150], [6700, 6220]]}]), ++moves);
    tarn_edit_assign(graph, edit, NULL);
}

const BenchCase bench_settlements_cases[] = {
    {"city, radius 1,500 m", BENCH_COLD, 1025, 2000, .on_processor = true, .graph = city,
     .run = build_city},
    {"city, a tenth of the buildings", BENCH_COLD, 1025, 0, .settings = "it.radius_m=490",
     .on_processor = true, .graph = city, .run = build_a_tenth},
    {"city, one building moved", BENCH_EDIT, 1025, 33, .on_processor = true, .graph = city,
     .edit = move_a_house, .run = build_city},
    {"city, one building dragged, to picture", BENCH_PICTURE, 1025, 33, .graph = city,
     .edit = move_a_house, .dragged = true},
    {"city, one building moved, to picture", BENCH_PICTURE, 1025, .graph = city,
     .edit = move_a_house},
    {"city, one street drawn", BENCH_EDIT, 1025, 0, .on_processor = true, .graph = city,
     .edit = draw_a_street, .run = build_city},
    {0},
};
