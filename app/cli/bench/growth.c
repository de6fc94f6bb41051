/* How time and memory grow with a project: each case at a usual size, and at ten times that. */
#include "app/cli/bench/bench.h"

#include "core/document/json_form.h"
#include "core/document/project.h"
#include "core/graph/fragment.h"
#include "core/graph/layout.h"
#include "core/graph/structure.h"
#include "core/layers/layers.h"
#include "core/paint/brush.h"

#include <glib/gstdio.h>
#include <malloc.h>
#include <string.h>
#include <time.h>

/* Projects, with their result in the node "it". Things lie in rows, 40 m apart. */

static double place_m(int number, int count, int axis)
{
    int across = (int)ceil(sqrt(count));
    int index = axis ? number / across : number % across;
    return 100 + 40.0 * index;
}

/* Ends the JSON form whose nodes stand in the text. */
static TarnGraph *project_of(GString *nodes)
{
    g_autoptr(GString) json =
        g_string_append(g_string_prepend(nodes, "{\"tarn\": 1, \"nodes\": ["), "]}");
    g_autoptr(GError) error = NULL;
    TarnGraph *graph = tarn_json_form_parse(json->str, -1, &error);
    g_assert_no_error(error);
    return graph;
}

/* A stack of layers, each with a mask. */
static TarnGraph *nodes(int count)
{
    GString *json = g_string_new(JSON({"id": "n0", "type": "noise"}));
    for (int i = 1; i < count / 2; i++)
        g_string_append_printf(
            json,
            "," JSON({"id": "m%d", "type": "noise", "params": {"seed": %d, "octaves": 1}},
                                        {"id": "n%d", "type": "terrace", "inputs": {"in": "n%d", "mask": "m%d"}}), i,
                       i, i, i - 1, i);
    g_string_append_printf(json, "," JSON({"id": "it", "type": "output", "inputs": {"in": "n%d"}}),
                                           MAX(count / 2 - 1, 0));
    return project_of(json);
}

static TarnGraph *path_points(int count)
{
    GString *json = g_string_new(
        JSON({"id": "land", "type": "noise"}, {"id": "it", "type": "terraform",
                                       "inputs": {"in": "land", "paths": "ways.paths"}}));
    g_string_append(json, ", {\"id\": \"ways\", \"type\": \"network\", \"params\": {\"points\": [");
    for (int i = 0; i < count; i++)
        g_string_append_printf(json, "%s" JSON({"id": "p%d", "position": [%g, %g]}), i ? "," : "",
                                                i, place_m(i, count, 0), place_m(i, count, 1));
    g_string_append(json, "], \"segments\": [");
    for (int i = 1; i < count; i++)
        if (place_m(i, count, 1) == place_m(i - 1, count, 1))
            g_string_append_printf(json, "%s" JSON({"id": "s%d", "from": "p%d", "to": "p%d"}),
                                                   i > 1 ? "," : "", i, i - 1, i);
    return project_of(g_string_append(json, "]}}"));
}

static TarnGraph *drawing(const char *name, GString *text)
{
    TarnGraph *graph = project_of(g_string_new(
        JSON({"id": "file", "type": "import_vector"},
             {"id": "it", "type": "outline_mask", "inputs": {"shapes": "file.areas"}})));
    tarn_edit_set_param(graph, "file", "path", g_variant_new_string(name), NULL);
    g_hash_table_insert(graph->files, (char *)g_intern_string(name), g_string_free_to_bytes(text));
    return graph;
}

static TarnGraph *geojson_points(int count)
{
    GString *text = g_string_new("{\"units\": \"world metres\", \"features\": [");
    for (int i = 0; i < count / 3; i++) {
        double x = place_m(i, count / 3, 0) / 2;
        double y = place_m(i, count / 3, 1) / 2;
        g_string_append_printf(
            text, "%s" JSON({"properties": {"n": %d}, "geometry": {"type": "Polygon",
                                          "coordinates": [[[%g, %g], [%g, %g], [%g, %g]]]}}),
                                             i ? "," : "", i, x, y, x + 9, y, x, y + 9);
    }
    return drawing("a.geojson", g_string_append(text, "]}"));
}

/* Half are shapes with a class each, and half the holes of one shape. */
static TarnGraph *svg_points(int count)
{
    int shapes = count / 6;
    GString *text = g_string_new("<svg viewBox='0 0 8192 8192'><style>");
    for (int i = 0; i < shapes; i++)
        g_string_append_printf(text, ".c%d{fill:#%06x}", i, (unsigned)i);
    g_string_append(text, "</style>");
    for (int i = 0; i < shapes; i++)
        g_string_append_printf(text, "<path class='c%d' d='M%g %gh9v9z'/>", i,
                               place_m(i, shapes, 0), place_m(i, shapes, 1) + 20);
    g_string_append(text, "<path fill-rule='evenodd' d='M0 0H8192V8192H0z");
    for (int i = 0; i < shapes; i++)
        g_string_append_printf(text, "M%g %gh9v9z", place_m(i, shapes, 0), place_m(i, shapes, 1));
    return drawing("a.svg", g_string_append(text, "'/></svg>"));
}

/* A dab in the middle of each tile. */
static TarnGraph *paint_tiles(int count)
{
    TarnGraph *graph = project_of(g_string_new(JSON({"id": "it", "type": "paint"})));
    TarnBrush brush = {TARN_BRUSH_RAISE, 40, 0.5, 1, 0.1, .detail_m = 1};
    g_autoptr(TarnStroke) stroke = tarn_stroke_new(tarn_graph_find(graph, "it"), &brush, NULL);
    for (int i = 0; i < count; i++) {
        tarn_stroke_move(stroke,
                         (TarnTouch){{place_m(i, count, 0) * 1.6, place_m(i, count, 1) * 1.6}, 1});
        tarn_stroke_lift(stroke);
    }
    tarn_edit_put_stroke(graph, "it", stroke);
    return graph;
}

static TarnGraph *objects(int count)
{
    GString *json =
        g_string_new("{\"id\": \"it\", \"type\": \"stamp\", \"params\": {\"objects\": [");
    for (int i = 0; i < count; i++)
        g_string_append_printf(
            json, "%s" JSON({"id": "o%d", "shape": "dome", "scale": 20, "position": [%g, %g, 0]}),
                             i ? "," : "", i, place_m(i, count, 0), place_m(i, count, 1));
    return project_of(g_string_append(json, "]}}"));
}

/* What is done with them. */

static bool save_and_open(const TarnGraph *graph, TarnEngine *engine, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("tarn-growth-XXXXXX", error);
    bool done = folder != NULL;
    for (int json = 0; done && json < 2; json++) {
        g_autofree char *path = g_build_filename(folder, json ? "a.tarn.json" : "a.tarn", NULL);
        g_autoptr(TarnGraph) read =
            tarn_project_write(graph, path, error) ? tarn_project_read(path, error) : NULL;
        g_unlink(path);
        done = read != NULL;
    }
    if (folder)
        g_rmdir(folder);
    return done;
}

/* The grid is small, so that the work that follows the project's size shows. */
static bool evaluate(const TarnGraph *graph, TarnEngine *engine, GError **error)
{
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
    g_autoptr(TarnRecipe) recipe =
        tarn_recipe_new(snapshot, &(TarnPortName){"it"}, 1, (TarnGrid){65, 65}, error);
    return recipe && tarn_engine_run(engine, recipe, &(TarnRequest){0}, error);
}

static bool lay_out(const TarnGraph *graph, TarnEngine *engine, GError **error)
{
    g_autoptr(TarnLayers) layers = tarn_layers_new(graph);
    g_free(tarn_layout(graph, NULL, true));
    return true;
}

static bool paste_group_and_delete(const TarnGraph *graph, TarnEngine *engine, GError **error)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    for (int i = 0; i < tarn_graph_count(graph); i++)
        g_ptr_array_add(ids, (char *)tarn_graph_at(graph, i)->id);
    g_autoptr(TarnGraph) fragment = tarn_fragment_copy(graph, ids);
    g_autoptr(TarnGraph) edited = tarn_graph_copy(graph);
    g_hash_table_unref(tarn_edit_paste(edited, fragment, NULL));
    const char *group = tarn_edit_group(edited, ids, error);
    if (group)
        tarn_edit_remove_node(edited, group, true);
    tarn_graph_seal(edited);
    return group != NULL;
}

typedef struct {
    const char *name;
    int usual;
    TarnGraph *(*make)(int count);
    bool (*work)(const TarnGraph *graph, TarnEngine *engine, GError **error);
} Growth;

static const Growth cases[] = {
    {"nodes: save and open", 400, nodes, save_and_open},
    {"nodes: layers and layout", 400, nodes, lay_out},
    {"nodes: paste, group and delete", 400, nodes, paste_group_and_delete},
    {"nodes: evaluate", 400, nodes, evaluate},
    {"path points: save and open", 2000, path_points, save_and_open},
    {"path points: evaluate", 2000, path_points, evaluate},
    {"GeoJSON points: evaluate", 6000, geojson_points, evaluate},
    {"SVG points: evaluate", 6000, svg_points, evaluate},
    {"paint tiles: save and open", 1000, paint_tiles, save_and_open},
    {"paint tiles: evaluate", 1000, paint_tiles, evaluate},
    {"objects: save and open", 2000, objects, save_and_open},
    {"objects: evaluate", 2000, objects, evaluate},
};

/* Measuring. */

static double processor_ms(void)
{
    return (double)clock() * 1000 / CLOCKS_PER_SEC;
}

static double status_mib(const char *label)
{
    g_autofree char *text = NULL;
    const char *line =
        g_file_get_contents("/proc/self/status", &text, NULL, NULL) ? strstr(text, label) : NULL;
    return line ? g_ascii_strtod(line + strlen(label), NULL) / 1024 : 0;
}

/* Gives free memory back, and has Linux forget the peak. Returns what is in use. */
static double start_peak_mib(void)
{
    malloc_trim(0);
    FILE *control = g_fopen("/proc/self/clear_refs", "we");
    if (control) {
        fputs("5", control);
        fclose(control);
    }
    return status_mib("VmRSS:");
}

typedef struct {
    double ms, mib;
} Cost;

/* The least time of some runs, and the memory that the first added at its peak. */
static bool measure(const Growth *it, int count, int runs, TarnEngine *engine, Cost *cost,
                    GError **error)
{
    for (int run = 0; run < runs; run++) {
        g_autoptr(TarnGraph) graph = tarn_graph_seal(it->make(count));
        tarn_engine_clear_cache(engine);
        double start_mib = start_peak_mib();
        double start_ms = processor_ms();
        if (!it->work(graph, engine, error))
            return false;
        double ms = processor_ms() - start_ms;
        *cost = run ? (Cost){MIN(cost->ms, ms), cost->mib}
                    : (Cost){ms, status_mib("VmHWM:") - start_mib};
    }
    return true;
}

bool bench_growth(TarnEngine *engine, const char *only, bool brief, GError **error)
{
    cli_print("%-32s %7s %9s %9s %6s %8s %8s\n", _("case"), _("count"), "ms", "10 ×", _("ratio"),
              "MiB", "10 ×");
    for (const Growth *it = cases; it < cases + G_N_ELEMENTS(cases); it++) {
        int count = brief ? it->usual / 100 : it->usual;
        int runs = brief ? 1 : 3;
        Cost usual = {0};
        Cost tenfold = {0};
        if (only && !strstr(it->name, only))
            continue;
        if (!measure(it, it->usual / 100, 1, engine, &usual, error) || /* compiles the kernels */
            !measure(it, count, runs, engine, &usual, error) ||
            !measure(it, 10 * count, runs, engine, &tenfold, error))
            return false;
        cli_print("%-32s %7d %9.1f %8.1f %6.1f %8.1f %7.1f\n", it->name, count, usual.ms,
                  tenfold.ms, tenfold.ms / MAX(usual.ms, 1e-3), usual.mib, tenfold.mib);
        fflush(stdout);
    }
    return true;
}
