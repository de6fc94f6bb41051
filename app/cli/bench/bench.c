/* The benchmark. Each case is the median of several runs, beside a plain copy of the same size. */
#include "app/cli/bench/bench.h"

#include "app/lists.h"
#include "core/document/json_form.h"

#include <string.h>

static gboolean as_json;
static gboolean once;
static gboolean growth;
static int largest = G_MININT;
static char *only;

#define DECLARE(suite) extern const BenchCase bench_##suite##_cases[];
#define CASES(suite) bench_##suite##_cases,
EACH_BENCH_SUITE(DECLARE)

static TarnGraph *graph_of(const BenchCase *it)
{
    static const char land[] =
        JSON({"tarn": 1, "nodes": [{"id": "land", "type": "noise", "params": {"seed": 7, "height_m": 1500}}]});
    g_autoptr(GError) error = NULL;
    TarnGraph *graph = it->graph ? it->graph() : tarn_json_form_parse(land, -1, NULL);
    const TarnNodeType *type = it->type ? tarn_registry_find(it->type, 0) : NULL;
    if (type && tarn_edit_add_node(graph, type->key, "it", &error) &&
        type->role != TARN_ROLE_GENERATOR)
        tarn_edit_connect(graph, "land", NULL, "it", tarn_edit_through_port(type), &error);
    g_auto(GStrv) settings = g_strsplit(it->settings ? it->settings : "", " ", -1);
    for (char **setting = settings; *setting && !error; setting++)
        tarn_edit_assign(graph, *setting, &error);
    g_assert_no_error(error);
    return tarn_graph_seal(graph);
}

static void edit(Bench *bench, const BenchCase *it)
{
    TarnGraph *graph = tarn_graph_copy(bench->graph);
    if (it->edit) {
        it->edit(graph);
    } else {
        double value = tarn_node_number(tarn_graph_find(graph, "it"), it->edited);
        tarn_edit_set_param(graph, "it", it->edited, tarn_value_number(value * 1.0001), NULL);
    }
    tarn_graph_unref(bench->graph);
    bench->graph = tarn_graph_seal(graph);
}

static bool evaluate(Bench *bench, const BenchCase *it, GError **error)
{
    if (it->run)
        return it->run(bench, error);
    float *const *results = it->kind == BENCH_READBACK ? &bench->samples : NULL;
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(bench->graph, bench->shelf);
    g_autoptr(TarnRecipe) recipe =
        tarn_recipe_new(snapshot, &(TarnPortName){"it", it->port}, 1, bench->grid, error);
    g_autofree double *node_ms =
        it->planes ? g_new0(double, (size_t)tarn_graph_count(snapshot->graph)) : NULL;
    bool done =
        recipe && tarn_engine_run(bench->engine, recipe,
                                  &(TarnRequest){.results = results, .node_ms = node_ms}, error);
    bench->device_ms = node_ms ? node_ms[tarn_graph_index(snapshot->graph, "it")] : 0;
    return done;
}

static bool draw(Bench *bench, const BenchCase *it, GError **error)
{
    if (it->kind == BENCH_PICTURE || !bench->scene) {
        TarnView view = TARN_USUAL_VIEW;
        view.port.node = "it";
        g_autoptr(TarnLayers) layers = tarn_layers_new(bench->graph);
        g_autoptr(TarnStaging) staging = tarn_staging_new(layers, &view, bench->shelf);
        g_autoptr(TarnScene) previous = bench->scene;
        tarn_staging_hurry(staging, it->dragged && previous);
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

static bool run_once(Bench *bench, const BenchCase *it, GError **error)
{
    if (it->kind == BENCH_EDIT || it->kind == BENCH_PICTURE)
        edit(bench, it);
    return it->kind >= BENCH_PICTURE && !it->run ? draw(bench, it, error)
                                                 : evaluate(bench, it, error);
}

/* A view that moves draws without a pause, so the clocks and the renderer's pace have settled. */
static bool settle_frames(Bench *bench, const BenchCase *it, GError **error)
{
    enum { SETTLING_MS = 1500 };
    bool done = run_once(bench, it, error);
    for (double start_ms = tarn_now_ms(); done && tarn_now_ms() - start_ms < SETTLING_MS;)
        done = run_once(bench, it, error);
    return done;
}

/* The first run, which compiles the kernels, does not count. Returns a negative number on failure.
 */
static double measure(Bench *bench, const BenchCase *it, GError **error)
{
    enum { MOST_RUNS = 15, LEAST_RUNS = 3 };
    double times[MOST_RUNS + 1];
    double total_ms = 0;
    size_t runs = 0;
    size_t most = once ? 0 : MOST_RUNS;
    if (it->kind == BENCH_FRAME && !once && !settle_frames(bench, it, error))
        return -1;
    for (; runs <= most && (runs < 2 || total_ms < (runs <= LEAST_RUNS ? 8000 : 2000)); runs++) {
        if (it->kind == BENCH_COLD)
            tarn_engine_clear_cache(bench->engine);
        uint64_t bytes = tarn_engine_bytes_moved(bench->engine);
        double start_ms = tarn_now_ms();
        if (!run_once(bench, it, error))
            return -1;
        times[runs] = it->planes ? bench->device_ms : tarn_now_ms() - start_ms;
        total_ms += runs ? times[runs] : 0;
        bench->bytes = it->planes ? 4.0 * it->planes * (double)tarn_grid_count(bench->grid)
                                  : (double)(tarn_engine_bytes_moved(bench->engine) - bytes);
    }
    qsort(times + 1, runs - 1, sizeof *times, compare_doubles);
    return once ? times[0] : times[1 + (runs - 1) / 2];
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

/* A GPU slows its clocks to a third while the processor works, and takes a while to recover. So it
 * copies until it is about as fast as it has ever been, and for at least least_ms. */
static bool warm_up(Bench *bench, double least_ms, GError **error)
{
    enum { MOST_MS = 3000 };
    bench->grid = (TarnGrid){bench->largest, bench->largest};
    bool hurried =
        once || (least_ms == 0 && tarn_gpu_info(tarn_engine_gpu(bench->engine))->software);
    for (double start_ms = tarn_now_ms(); !hurried || bench->bytes_per_ms == 0;) {
        double ms = measure_copy(bench, error);
        if (ms < 0)
            return false;
        double bytes_per_ms = 8.0 * (double)tarn_grid_count(bench->grid) / MAX(ms, 1e-6);
        bench->bytes_per_ms = MAX(bench->bytes_per_ms, bytes_per_ms);
        double spent_ms = tarn_now_ms() - start_ms;
        if (spent_ms > (bytes_per_ms > 0.93 * bench->bytes_per_ms ? least_ms : MOST_MS))
            break;
    }
    return true;
}

static bool run_case(Bench *bench, const BenchCase *it, int size, GVariantBuilder *results,
                     GError **error)
{
    g_autoptr(TarnGraph) graph = graph_of(it);
    if (!warm_up(bench, 0, error))
        return false;
    bench->grid = (TarnGrid){size, size};
    bench->graph = g_steal_pointer(&graph);
    g_autofree float *samples = bench->samples =
        it->kind == BENCH_READBACK ? g_new(float, tarn_grid_count(bench->grid)) : NULL;
    double copy_ms = measure_copy(bench, error);
    tarn_engine_clear_cache(bench->engine);
    double ms = copy_ms < 0 ? -1 : measure(bench, it, error);
    tarn_graph_unref(bench->graph);
    g_clear_pointer(&bench->scene, tarn_scene_unref);
    if (ms < 0)
        return false;

    double floor_ms = bench->bytes / bench->bytes_per_ms;
    double target_ms =
        it->planes ? round(1000 * 1.3 * copy_ms * it->planes / 2) / 1000 : it->target_ms;
    bool targeted = target_ms > 0 && size == it->size &&
                    (it->on_processor || !tarn_gpu_info(tarn_engine_gpu(bench->engine))->software);
    GVariantBuilder row = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&row, "name", it->name);
    tarn_object_add_number(&row, "size", size);
    tarn_object_add_number(&row, "ms", round(ms * 1000) / 1000);
    tarn_object_add_number(&row, "copy_ms", round(copy_ms * 10000) / 10000);
    tarn_object_add_number(&row, "floor_ms", round(floor_ms * 10000) / 10000);
    if (targeted)
        tarn_object_add_number(&row, "target_ms", target_ms);
    tarn_list_add(results, g_variant_builder_end(&row));
    g_autofree char *target = targeted ? g_strdup_printf("%g", target_ms) : g_strdup("");
    if (!as_json)
        cli_print("%-36s %6d %10.3f %9.3f %9.3f %9s\n", it->name, size, ms, copy_ms, floor_ms,
                  target);
    fflush(stdout);
    return true;
}

static bool run_suite(Bench *bench, const BenchCase *cases, int limit, GVariantBuilder *results,
                      GError **error)
{
    for (const BenchCase *it = cases; it->name; it++) {
        bool repeat = it > cases && g_str_equal(it->name, it[-1].name) && it[-1].size >= limit;
        bool wanted = !only || strstr(it->name, only);
        if (!repeat && wanted && (bench->offscreen || it->kind < BENCH_PICTURE) &&
            !run_case(bench, it, MIN(it->size, limit), results, error))
            return false;
    }
    return true;
}

static bool run_bench(char **operands, GError **error)
{
    if (largest != G_MININT && (largest < 17 || largest > 16385)) {
        g_set_error(error, CLI_USAGE, _("--size is %d, but must be from 17 to 16385."), largest);
        return false;
    }
    if (growth && as_json) {
        g_set_error(error, CLI_USAGE, _("--growth has no JSON report."));
        return false;
    }
    g_autoptr(TarnEngine) engine = cli_open_engine(error);
    if (!engine)
        return false;
    if (growth)
        return bench_growth(engine, only, once, error);
    const TarnGpuInfo *info = tarn_gpu_info(tarn_engine_gpu(engine));
    tarn_keep_pictures_in_heap(); /* as the window does */
    g_autoptr(GError) no_gl = NULL;
    g_autoptr(TarnOffscreen) offscreen = tarn_offscreen_new(&no_gl);
    if (no_gl)
        cli_warn(_("The viewport's cases are left out. %s"), no_gl->message);
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    Bench bench = {engine, shelf, offscreen};
    int limit = largest > 0 ? largest : info->software ? 1025 : G_MAXINT;
    bench.largest = MIN(limit, 8193);
    if (!warm_up(&bench, 1000, error))
        return false;
    double gigabytes_per_s = round(bench.bytes_per_ms / 1e4) / 100;
    if (!as_json)
        cli_print("%s, %s, %g GB/s\n%-36s %6s %10s %9s %9s %9s\n", info->name, info->driver,
                  gigabytes_per_s, _("case"), _("size"), "ms", _("copy ms"), _("floor ms"),
                  _("target ms"));
    g_auto(GVariantBuilder) results = TARN_LIST_BUILDER;
    const BenchCase *suites[] = {EACH_BENCH_SUITE(CASES)};
    for (size_t i = 0; i < G_N_ELEMENTS(suites); i++)
        if (!run_suite(&bench, suites[i], limit, &results, error))
            return false;
    GVariantBuilder report = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&report, "device", info->name);
    tarn_object_add_text(&report, "driver", info->driver);
    tarn_object_add_text(&report, "renderer", offscreen ? tarn_offscreen_name(offscreen) : NULL);
    tarn_object_add_number(&report, "gigabytes_per_s", gigabytes_per_s);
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
                           {"once", 0, 0, G_OPTION_ARG_NONE, &once,
                            N_("Run each case once, with no warm-up, to see that it works")},
                           {"growth", 0, 0, G_OPTION_ARG_NONE, &growth,
                            N_("Instead, compare usual projects with ones ten times as large")},
                           {"only", 0, 0, G_OPTION_ARG_FILENAME, &only,
                            N_("Only the cases whose name holds this"), "TEXT"},
                           {0}},
    true,
    run_bench};
