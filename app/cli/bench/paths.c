#include "app/cli/bench/bench.h"

#include "core/document/json_form.h"
#include "core/network/edit.h"

enum { SEGMENTS_OF_A_ROAD = 9 };
static const double block_m = 500;

static TarnNetwork *held; /* as the window's editor holds one from edit to edit */

static GVariant *point_id(int column, int row)
{
    return g_variant_new_printf("p%d_%d", column, row);
}

static void add_segment(GVariantBuilder *segments, int column, int row, bool north)
{
    GVariantBuilder cells = TARN_OBJECT_BUILDER;
    tarn_object_add(&cells, "id", g_variant_new_printf("s%d_%d_%d", column, row, north));
    tarn_object_add(&cells, "from", point_id(column, row));
    tarn_object_add(&cells, "to", point_id(column + !north, row + north));
    tarn_list_add(segments, g_variant_builder_end(&cells));
}

static void add_point(GVariantBuilder *points, int column, int row)
{
    double at[] = {100 + column * block_m / SEGMENTS_OF_A_ROAD + 40 * sin(row * 0.9 + column * 0.1),
                   100 + row * block_m / SEGMENTS_OF_A_ROAD + 40 * sin(column * 0.8 + row * 0.1)};
    GVariantBuilder cells = TARN_OBJECT_BUILDER;
    tarn_object_add(&cells, "id", point_id(column, row));
    tarn_object_add(&cells, "position", tarn_value_numbers(at, 2));
    tarn_list_add(points, g_variant_builder_end(&cells));
}

/* A square of blocks, with winding roads between them. */
static TarnGraph *country(int blocks)
{
    GVariantBuilder points = TARN_LIST_BUILDER;
    GVariantBuilder segments = TARN_LIST_BUILDER;
    int last = blocks * SEGMENTS_OF_A_ROAD;
    for (int row = 0; row <= last; row++)
        for (int column = 0; column <= last; column++) {
            bool eastward = row % SEGMENTS_OF_A_ROAD == 0;
            bool northward = column % SEGMENTS_OF_A_ROAD == 0;
            if (eastward || northward)
                add_point(&points, column, row);
            if (eastward && column < last)
                add_segment(&segments, column, row, false);
            if (northward && row < last)
                add_segment(&segments, column, row, true);
        }
    TarnGraph *graph = tarn_json_form_parse(
        JSON({"tarn": 1, "nodes": [
            {"id": "land", "type": "noise", "params": {"seed": 7, "height_m": 900, "octaves": 8}},
            {"id": "it", "type": "network", "inputs": {"in": "land"}}]}),
                                     -1, NULL);
    graph->world.size_m[0] = graph->world.size_m[1] = blocks * block_m + 200;
    g_clear_pointer(&held, tarn_network_unref);
    held =
        tarn_network_read(g_variant_builder_end(&points), g_variant_builder_end(&segments), NULL);
    tarn_edit_set_network(graph, "it", held, NULL);
    return graph;
}

/* 17,985 points and 19,008 segments. */
static TarnGraph *large(void)
{
    return country(32);
}

/* 178,705 points and 189,108 segments. */
static TarnGraph *tenfold(void)
{
    return country(102);
}

static void move_point(TarnGraph *graph)
{
    g_auto(TarnSelection) selection;
    tarn_selection_init(&selection);
    tarn_selection_set(&selection, held, TARN_POINTS, held->point_count / 2, true);
    tarn_network_move(&held, &selection, (double[]){1, 1, 0});
    tarn_edit_set_network(graph, "it", held, NULL);
}

static void insert_point(TarnGraph *graph)
{
    tarn_network_insert(&held, held->segment_count / 2, 0.9, NULL);
    tarn_edit_set_network(graph, "it", held, NULL);
}

static bool trace(Bench *bench, GError **error)
{
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(bench->graph, bench->shelf);
    g_autoptr(TarnResource) paths = tarn_engine_fetch(
        bench->engine, snapshot, (TarnPortName){"it", "paths"}, &(TarnRequest){0}, error);
    return paths != NULL;
}

#define TRACED(how, size) .on_processor = true, .graph = (size), .edit = (how), .run = trace

/* The largest come last, since the case after them pays for freeing their tables. */
const BenchCase bench_paths_cases[] = {
    {"network 19k, baked from nothing", BENCH_COLD, 8193, 100, .graph = large},
    {"network 19k, section edited", BENCH_EDIT, 8193, 100, NULL, "falloff_m", .graph = large},
    {"network 19k, point moved", BENCH_EDIT, 8193, 16, .graph = large, .edit = move_point},
    {"network 19k, point dragged, picture", BENCH_PICTURE, 1025, 16, .graph = large,
     .edit = move_point, .dragged = true},
    {"network 19k, point moved, picture", BENCH_PICTURE, 1025, .graph = large, .edit = move_point},
    {"network 19k, point moved, paths", BENCH_EDIT, 257, TRACED(move_point, large)},
    {"network 19k, point added, paths", BENCH_EDIT, 257, TRACED(insert_point, large)},
    {"network 190k, baked from nothing", BENCH_COLD, 8193, .graph = tenfold},
    {"network 190k, point moved, paths", BENCH_EDIT, 257, TRACED(move_point, tenfold)},
    {"network 190k, point added, paths", BENCH_EDIT, 257, TRACED(insert_point, tenfold)},
    {0},
};
