/* The benchmark. Each case is the median of several runs, beside a plain copy of the same size. */
#include "app/cli/cli.h"

#include "app/render/offscreen.h"
#include "core/document/json_form.h"
#include "core/graph/edit.h"

#include <string.h>

static gboolean as_json;
static int largest = G_MININT;
static char *only;

typedef enum {
    COLD,     /* all of the graph, with nothing cached */
    EDIT,     /* a new value for `edited`, with all else cached */
    READBACK, /* a cached result, to the host */
    PICTURE,  /* an edit, its scene and a finished 1920 × 1080 frame */
    FRAME,    /* that frame alone */
} Kind;

typedef struct {
    const char *name;
    Kind kind;
    int size;
    double target_ms; /* on an H100-class GPU; 0 if there is none */
    const char *type; /* of the node "it", which reads noise; NULL for the 30-node graph */
    const char *edited;
    const char *setting; /* as for --set, or NULL */
} Case;

static const Case cases[] = {
    {"30 nodes, nothing cached", COLD, 4097, 8},
    {"30 nodes, last one edited", EDIT, 4097, 0.5, NULL, "out_high"},
    {"readback", READBACK, 4097, 0, "levels"},
    {"levels", EDIT, 4097, 0, "levels", "out_high"},
    {"noise, 8 octaves", COLD, 4097, 0.6, "noise", .setting = "it.octaves=8"},
    {"slope", EDIT, 4097, 0, "slope", "low_deg"},
    {"blur, 12 m", EDIT, 4097, 2, "blur", "radius_m", "it.radius_m=12"},
    {"blur, 200 m", EDIT, 4097, 2, "blur", "radius_m", "it.radius_m=200"},
    {"blur, 3000 m", EDIT, 4097, 2, "blur", "radius_m", "it.radius_m=3000"},
    {"occlusion, 32 directions", COLD, 4097, 50, "occlusion", .setting = "it.directions=32"},
    {"thermal", COLD, 4097, 0, "thermal"},
    {"erosion", COLD, 257, 30, "erosion"},
    {"erosion", COLD, 1025, 100, "erosion"},
    {"erosion", COLD, 4097, 500, "erosion"},
    {"erosion", COLD, 8193, 2000, "erosion"},
    {"edit to picture, levels", PICTURE, 1025, 0, "levels", "out_high"},
    {"edit to picture, erosion", PICTURE, 257, 0, "erosion", "strength"},
    {"edit to picture, erosion", PICTURE, 1025, 0, "erosion", "strength"},
    {"viewport frame", FRAME, 4097, 0, "levels"},
};

/* Four bands, each of noise, filters and masks, blended over the last; then levels. */
static char *thirty_nodes(void)
{
    GString *nodes = g_string_new(
        JSON({"id": "blend0", "type": "noise", "params": {"octaves": 8, "height_m": 1500}}) ",");
    for (int i = 1; i <= 4; i++) {
        g_autofree char *band = g_strdup(JSON(
            {"id": "noise@", "type": "noise", "params": {"seed": 1@, "octaves": 4, "feature_m": @00, "height_m": @0}},
            {"id": "levels@", "type": "levels", "inputs": {"in": "noise@"}, "params": {"in_high": @0, "out_high": 80, "gamma": 1.@}},
            {"id": "steep@", "type": "slope", "inputs": {"terrain": "blend$"}, "params": {"low_deg": 2@}},
            {"id": "high@", "type": "height_range", "inputs": {"terrain": "blend$"}, "params": {"low_m": @00}},
            {"id": "both@", "type": "combine", "inputs": {"in": "steep@", "source": "high@"}, "params": {"blend": "multiply"}},
            {"id": "soft@", "type": "blur", "inputs": {"in": "both@"}, "params": {"radius_m": @0}},
            {"id": "blend@", "type": "combine", "inputs": {"in": "blend$", "source": "levels@", "mask": "soft@"}},));
        g_string_append(nodes, g_strdelimit(g_strdelimit(band, "@", (char)('0' + i)), "$",
                                            (char)('0' + i - 1)));
    }
    return g_string_free(g_string_append(
        nodes, JSON({"id": "it", "type": "levels", "inputs": {"in": "blend4"}})), FALSE);
}

static TarnGraph *graph_of(const Case *it)
{
    g_autofree char *nodes = it->type
        ? g_strdup(JSON({"id": "land", "type": "noise", "params": {"seed": 7, "height_m": 1500}}))
                   : thirty_nodes();
    g_autofree char *json = g_strdup_printf("{\"tarn\": 1, \"nodes\": [%s]}", nodes);
    g_autoptr(GError) error = NULL;
    TarnGraph *graph = tarn_json_form_parse(json, -1, NULL);
    const TarnNodeType *type = it->type ? tarn_registry_find(it->type, 0) : NULL;
    if (type && tarn_edit_add_node(graph, type->key, "it", &error) &&
        type->role != TARN_ROLE_GENERATOR)
        tarn_edit_connect(graph, "land", NULL, "it", tarn_edit_through_port(type), &error);
    if (!error && it->setting)
        tarn_edit_assign(graph, it->setting, &error);
    g_assert_no_error(error);
    return tarn_graph_seal(graph);
}

typedef struct {
    TarnEngine *engine;
    TarnShelf *shelf;
    TarnOffscreen *offscreen;
    TarnGraph *graph;
    TarnGrid grid;
    TarnScene *scene;
    float *samples;
} Bench;

static void edit(Bench *bench, const char *key)
{
    TarnGraph *graph = tarn_graph_copy(bench->graph);
    double value = tarn_node_number(tarn_graph_find(graph, "it"), key);
    tarn_edit_set_param(graph, "it", key, tarn_value_number(value * 1.0001), NULL);
    tarn_graph_unref(bench->graph);
    bench->graph = tarn_graph_seal(graph);
}

static bool evaluate(Bench *bench, float *samples, GError **error)
{
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(bench->graph, bench->shelf);
    g_autoptr(TarnRecipe) recipe =
        tarn_recipe_new(snapshot, &(TarnPortName){"it"}, 1, bench->grid, error);
    return recipe && tarn_engine_run(bench->engine, recipe,
                                     &(TarnRequest){.results = samples ? &samples : NULL}, error);
}

static bool draw(Bench *bench, bool new_scene, GError **error)
{
    if (new_scene || !bench->scene) {
        TarnView view = TARN_USUAL_VIEW;
        view.port.node = "it";
        g_autoptr(TarnLayers) layers = tarn_layers_new(bench->graph);
        g_autoptr(TarnStaging) staging = tarn_staging_new(layers, &view, bench->shelf);
        g_autoptr(TarnScene) previous = bench->scene;
        if (!(bench->scene = tarn_staging_make_scene(staging, bench->engine, bench->grid,
                                                     &(TarnRequest){0}, previous, error)))
            return false;
    }
    TarnFrame frame = {bench->scene, .camera = TARN_USUAL_CAMERA, .width = 1920, .height = 1080};
    tarn_camera_frame(&frame.camera, bench->scene, 16.0f / 9);
    return tarn_offscreen_draw(bench->offscreen, &frame, error);
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The first run, which compiles the kernels, does not count. Returns a negative number on failure.
 */
static double measure(Bench *bench, const Case *it, GError **error)
{
    enum { MOST_RUNS = 15, LEAST_RUNS = 3 };
    double times[MOST_RUNS + 1];
    double total_ms = 0;
    size_t runs = 0;
    for (; runs <= MOST_RUNS && (runs <= LEAST_RUNS || total_ms < 3000); runs++) {
        if (it->kind == COLD)
            tarn_engine_clear_cache(bench->engine);
        double start_ms = tarn_now_ms();
        if (it->kind == EDIT || it->kind == PICTURE)
            edit(bench, it->edited);
        if (it->kind >= PICTURE
                ? !draw(bench, it->kind == PICTURE, error)
                : !evaluate(bench, it->kind == READBACK ? bench->samples : NULL, error))
            return -1;
        total_ms += times[runs] = tarn_now_ms() - start_ms;
    }
    qsort(times + 1, runs - 1, sizeof *times, compare_doubles);
    return times[1 + (runs - 1) / 2];
}

/* The device's time for one pass that reads and writes each sample, among many in a row. */
static double measure_copy(Bench *bench, GError **error)
{
    enum { PASSES = 10 };
    g_autoptr(GString) json = g_string_new(
        "{\"tarn\": 1, \"nodes\": [" JSON({"id": "n0", "type": "noise", "params": {"octaves": 1}}));
    for (int i = 1; i <= PASSES; i++)
        g_string_append_printf(
            json, "," JSON({"id": "n%d", "type": "combine", "inputs": {"source": "n%d"}, "params": {"gain": 1.01}}), i, i - 1);
    g_autoptr(TarnGraph) graph =
        tarn_graph_seal(tarn_json_form_parse(g_string_append(json, "]}")->str, -1, NULL));
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, bench->shelf);
    g_autoptr(TarnRecipe) recipe = tarn_recipe_new(
        snapshot, &(TarnPortName){tarn_graph_at(graph, PASSES)->id}, 1, bench->grid, NULL);
    double times[PASSES + 1];
    for (int run = 0; run < 2; run++) {
        memset(times, 0, sizeof times);
        tarn_engine_clear_cache(bench->engine);
        if (!tarn_engine_run(bench->engine, recipe, &(TarnRequest){.node_ms = times}, error))
            return -1;
    }
    qsort(times + 1, PASSES, sizeof *times, compare_doubles);
    return times[1 + PASSES / 2];
}

static bool run_case(Bench *bench, const Case *it, int size, GVariantBuilder *results,
                     GError **error)
{
    bench->grid = (TarnGrid){size, size};
    bench->graph = graph_of(it);
    g_autofree float *samples = bench->samples = g_new(float, tarn_grid_count(bench->grid));
    double copy_ms = measure_copy(bench, error);
    tarn_engine_clear_cache(bench->engine);
    double ms = copy_ms < 0 ? -1 : measure(bench, it, error);
    tarn_graph_unref(bench->graph);
    g_clear_pointer(&bench->scene, tarn_scene_unref);
    if (ms < 0)
        return false;

    bool targeted = it->target_ms > 0 && size == it->size &&
                    !tarn_gpu_info(tarn_engine_gpu(bench->engine))->software;
    GVariantBuilder row = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&row, "name", it->name);
    tarn_object_add_number(&row, "size", size);
    tarn_object_add_number(&row, "ms", round(ms * 1000) / 1000);
    tarn_object_add_number(&row, "copy_ms", round(copy_ms * 10000) / 10000);
    if (targeted)
        tarn_object_add_number(&row, "target_ms", it->target_ms);
    tarn_list_add(results, g_variant_builder_end(&row));
    g_autofree char *target = targeted ? g_strdup_printf("%g", it->target_ms) : g_strdup("");
    if (!as_json)
        cli_print("%-28s %6d %10.3f %9.3f %9.1f %9s\n", it->name, size, ms, copy_ms,
                  ms / MAX(copy_ms, 1e-6), target);
    fflush(stdout);
    return true;
}

static bool run_bench(char **operands, GError **error)
{
    if (largest != G_MININT && (largest < 17 || largest > 16385)) {
        g_set_error(error, CLI_USAGE, _("--size is %d, but must be from 17 to 16385."), largest);
        return false;
    }
    g_autoptr(TarnEngine) engine = cli_open_engine(error);
    if (!engine)
        return false;
    const TarnGpuInfo *info = tarn_gpu_info(tarn_engine_gpu(engine));
    g_autoptr(GError) no_gl = NULL;
    g_autoptr(TarnOffscreen) offscreen = tarn_offscreen_new(&no_gl);
    if (no_gl)
        cli_warn(_("The viewport's cases are left out. %s"), no_gl->message);
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    Bench bench = {engine, shelf, offscreen};
    int limit = largest > 0 ? largest : info->software ? 1025 : G_MAXINT;
    if (!as_json)
        cli_print("%s, %s\n%-28s %6s %10s %9s %9s %9s\n", info->name, info->driver, _("case"),
                  _("size"), "ms", _("copy ms"), _("copies"), _("target ms"));
    g_auto(GVariantBuilder) results = TARN_LIST_BUILDER;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Case *it = &cases[i];
        bool repeat = i > 0 && g_str_equal(it->name, it[-1].name) && it[-1].size >= limit;
        if (!repeat && (offscreen || it->kind < PICTURE) && (!only || strstr(it->name, only)) &&
            !run_case(&bench, it, MIN(it->size, limit), &results, error))
            return false;
    }
    GVariantBuilder report = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&report, "device", info->name);
    tarn_object_add_text(&report, "driver", info->driver);
    tarn_object_add_text(&report, "renderer", offscreen ? tarn_offscreen_name(offscreen) : NULL);
    tarn_object_add(&report, "cases", g_variant_builder_end(&results));
    g_autoptr(GVariant) value = g_variant_ref_sink(g_variant_builder_end(&report));
    g_autofree char *json = tarn_json_print_lines(value, 2);
    if (as_json)
        cli_print("%s", json);
    return true;
}

const CliCommand cli_bench = {
    "bench",
    "",
    N_("Time the evaluator and the viewport"),
    (const GOptionEntry[]){{"json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_("Report as JSON")},
                           {"size", 0, 0, G_OPTION_ARG_INT, &largest,
                            N_("The largest size to run (1025 on a software device)"), "N"},
                           {"only", 0, 0, G_OPTION_ARG_FILENAME, &only,
                            N_("Only the cases whose name holds this"), "TEXT"},
                           {0}},
    true,
    run_bench};
