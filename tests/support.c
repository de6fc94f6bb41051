#include "tests/support.h"

#include "core/document/json_form.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *scratch;
static pid_t owner;
static TarnEngine *engine;
static TestSurface surfaces[256];

void test_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    print_error("%s\n", message);
    g_free(message);
    fail();
    abort();
}

void test_assert_near(double value, double expected, double tolerance, const char *text,
                      const char *file, int line)
{
    if (!(fabs(value - expected) <= tolerance))
        test_fail("%s:%d: %s is %.9g, not within %.3g of %.9g", file, line, text, value, tolerance,
                  expected);
}

void test_assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        test_fail("\"%s\" lacks \"%s\"", text ? text : "(nothing)", part);
}

static void run_surface(TarnRun *run)
{
    TestSurface surface = surfaces[(int)tarn_node_number(run->node, "which")];
    TarnRect rect = run->rect;
    g_autofree float *samples = g_new(float, tarn_rect_count(rect));
    float *sample = samples;
    for (int row = rect.y; row < rect.y + rect.height; row++)
        for (int column = rect.x; column < rect.x + rect.width; column++)
            *sample++ = (float)surface(column * tarn_world_step_m(run->world, run->grid, 0),
                                       (run->grid.height - 1 - row) *
                                           tarn_world_step_m(run->world, run->grid, 1));
    tarn_run_write(run, run->outputs[0], rect, samples, (size_t)rect.width);
}

static void expand_surface(TarnExpansion *expansion)
{
    tarn_expand_output(
        expansion, "out",
        tarn_expand_stage(expansion, &(TarnStageSpec){"surface", run_surface, expansion->grid}));
}

static const TarnNodeType surface_type = {
    "_surface",
    .label = "Surface",
    .help = "A function of the place.",
    .family = "Tests",
    .outputs =
        (const TarnPort[]){{"out", "Height", "Its values.", .meaning = TARN_MEANS_HEIGHT}, {0}},
    .params = (const TarnParam[]){{"which", "Which", "The function.", .type = TARN_PARAM_INTEGER,
                                   .range = {0, 1023}},
                                  {0}},
    .expand = expand_surface};

int test_surface(TestSurface surface)
{
    int which = 0;
    while (surfaces[which] && surfaces[which] != surface)
        which++;
    surfaces[which] = surface;
    return which;
}

static TarnShapes *given_shapes[1024];

int test_shapes(TarnShapes *shapes)
{
    static int count;
    g_assert(count < (int)G_N_ELEMENTS(given_shapes));
    given_shapes[count] = shapes;
    return count++;
}

static void run_shapes(TarnRun *run)
{
    const TarnShapes *given = given_shapes[(int)tarn_node_number(run->node, "which")];
    TarnShapes *copy = tarn_shapes_new(given->type);
    tarn_shapes_append(copy, given);
    tarn_run_yield_shapes(run, 0, copy);
}

static void expand_shapes(TarnExpansion *expansion)
{
    tarn_expand_output(
        expansion, "out",
        tarn_expand_stage(expansion, &(TarnStageSpec){"shapes", run_shapes, .products = true}));
}

static void register_shapes(void)
{
    static const char *const keys[] = {"_paths", "_areas", "_points"};
    static TarnPort outputs[3][2];
    for (int i = 0; i < 3; i++) {
        outputs[i][0] = (TarnPort){"out", "Shapes", "Those given.", TARN_DATA_PATHS + (unsigned)i};
        TarnNodeType type = surface_type;
        type.key = type.label = keys[i];
        type.role = TARN_ROLE_PLAIN;
        type.outputs = outputs[i];
        type.expand = expand_shapes;
        tarn_registry_add(&type);
    }
}

static void place_dab(TarnRun *run)
{
    TarnShapes *points = tarn_shapes_new(TARN_DATA_POINTS);
    TarnInstance dab = {.at = {0, 0, tarn_node_number(run->node, "height_m")}};
    tarn_value_as_numbers(tarn_node_value(run->node, "center"), dab.at, 2);
    tarn_shapes_add_kind(points, "dab", NULL, NULL);
    tarn_shapes_add_instance(points, &dab);
    tarn_run_yield_shapes(run, 0, points);
}

static void add_dab(TarnRun *run)
{
    const double *at = tarn_shapes_instance(tarn_run_shapes(run, 1), 0)->at;
    g_autofree float *samples = tarn_run_read(run, run->inputs[0], run->rect);
    for (size_t i = 0; samples && i < tarn_rect_count(run->rect); i++) {
        TarnBox place =
            tarn_box_of_rect(run->world, run->grid, tarn_rect_tile(run->rect, (TarnGrid){1, 1}, i));
        samples[i] += hypot(place.low[0] - at[0], place.low[1] - at[1]) <= 60 ? (float)at[2] : 0;
    }
    tarn_run_write(run, run->outputs[0], run->rect, samples, (size_t)run->rect.width);
}

static void expand_dab(TarnExpansion *expansion)
{
    TarnPlane dab =
        tarn_expand_stage(expansion, &(TarnStageSpec){"place dab", place_dab, .products = true});
    TarnPlane beneath = tarn_expand_input(expansion, "in", expansion->grid);
    tarn_expand_output(
        expansion, "out",
        tarn_expand_stage(expansion, &(TarnStageSpec){"add dab",
                                                      add_dab,
                                                      expansion->grid,
                                                      {{beneath}, {dab, .reach_m = 60}},
                                                      .generic = true}));
}

static const TarnNodeType dab_type = {
    "_dab",
    .label = "Dab",
    .help = "A local change.",
    .family = "Tests",
    .role = TARN_ROLE_FILTER,
    .outputs = (const TarnPort[]){{"out", "Out", "With the dab."}, {0}},
    .params = (const TarnParam[]){{"center", "Centre", "Where.", .type = TARN_PARAM_POSITION},
                                  {"height_m", "Height", "How much.", .initial = 80,
                                   .range = {-999, 999}},
                                  {0}},
    .expand = expand_dab};

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    return remove(path);
}

static void clean_up(void)
{
    if (getpid() == owner)
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void test_init(void)
{
    scratch = g_dir_make_tmp("tarn-test-XXXXXX", NULL);
    g_assert(scratch && g_chdir(scratch) == 0);
    owner = getpid();
    atexit(clean_up);
    static const char *const homes[] = {"XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"};
    for (size_t i = 0; i < G_N_ELEMENTS(homes); i++)
        g_setenv(homes[i], scratch, TRUE);
    g_setenv("LC_ALL", "C.UTF-8", TRUE);
    g_unsetenv("LANGUAGE");
    if (!g_getenv("TARN_TEST_NO_VALIDATION"))
        g_setenv("TARN_VALIDATE", "1", TRUE);
    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    tarn_base_init();
    tarn_nodes_register();
    tarn_registry_add(&surface_type);
    tarn_registry_add(&dab_type);
    register_shapes();
    if (g_getenv("TARN_TEST_ONLY"))
        cmocka_set_test_filter(g_getenv("TARN_TEST_ONLY"));
}

TarnEngine *test_engine(void)
{
    g_autoptr(GError) error = NULL;
    if (!engine)
        engine = tarn_engine_new(&(TarnGpuOptions){.budget_bytes = (uint64_t)512 << 20}, &error);
    assert_no_error(error);
    return engine;
}

TarnGraph *test_graph(double east_m, double north_m, const char *nodes_format, ...)
{
    va_list arguments;
    va_start(arguments, nodes_format);
    g_autofree char *nodes = g_strdup_vprintf(nodes_format, arguments);
    va_end(arguments);
    g_autofree char *json =
        g_strdup_printf("{\"tarn\": 1, \"world\": {\"size_m\": [%.17g, %.17g]}, \"nodes\": [%s]}",
                        east_m, north_m, nodes);
    g_autoptr(GError) error = NULL;
    TarnGraph *graph = tarn_json_form_parse(json, -1, &error);
    assert_no_error(error);
    return tarn_graph_seal(graph);
}

void test_set(TarnGraph **graph, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *assignment = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GError) error = NULL;
    TarnGraph *copy = tarn_graph_copy(*graph);
    tarn_edit_assign(copy, assignment, &error);
    assert_no_error(error);
    tarn_graph_unref(*graph);
    *graph = tarn_graph_seal(copy);
}

TestField *test_try_evaluate(TarnEngine *on, const TarnGraph *graph, const char *port,
                             TarnGrid grid, TarnRequest request, GError **error)
{
    g_auto(GStrv) name = g_strsplit(port, ".", 2);
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
    g_autoptr(TarnRecipe) recipe =
        tarn_recipe_new(snapshot, &(TarnPortName){name[0], name[1]}, 1, grid, error);
    if (!recipe)
        return NULL;
    g_autoptr(TestField) field = g_new(TestField, 1);
    *field = (TestField){
        tarn_rect_is_empty(request.rect) ? grid
                                         : (TarnGrid){request.rect.width, request.rect.height},
        {tarn_world_step_m(&graph->world, grid, 0), tarn_world_step_m(&graph->world, grid, 1)},
        (int)recipe->targets->len};
    field->samples = g_new0(float, test_count(field));
    float *planes[4];
    for (int i = 0; i < field->planes; i++)
        planes[i] = field->samples + (size_t)i * tarn_grid_count(field->grid);
    request.results = planes;
    return tarn_engine_run(on, recipe, &request, error) ? g_steal_pointer(&field) : NULL;
}

TestField *test_evaluate(const TarnGraph *graph, const char *port, int width, int height)
{
    g_autoptr(GError) error = NULL;
    TestField *field = test_try_evaluate(test_engine(), graph, port, (TarnGrid){width, height},
                                         (TarnRequest){0}, &error);
    if (!field)
        test_fail("%s", error->message);
    return field;
}

TarnResource *test_try_fetch(const TarnGraph *graph, const char *port, GError **error)
{
    g_auto(GStrv) name = g_strsplit(port, ".", 2);
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
    return tarn_engine_fetch(test_engine(), snapshot, (TarnPortName){name[0], name[1]},
                             &(TarnRequest){0}, error);
}

TarnResource *test_fetch(const TarnGraph *graph, const char *port)
{
    g_autoptr(GError) error = NULL;
    TarnResource *product = test_try_fetch(graph, port, &error);
    if (!product)
        test_fail("%s", error->message);
    return product;
}

void test_field_free(TestField *field)
{
    g_free(field->samples);
    g_free(field);
}

double test_at_m(const TestField *field, double x, double y)
{
    return test_at(field, (int)lround(x / field->step_m[0]),
                   field->grid.height - 1 - (int)lround(y / field->step_m[1]));
}

TestSummary test_summary(const TestField *field)
{
    TestSummary summary = {INFINITY, -INFINITY};
    double count = (double)test_count(field);
    for (size_t i = 0; i < test_count(field); i++) {
        double value = field->samples[i];
        int column = (int)(i % (size_t)field->grid.width);
        int row = (int)(i / (size_t)field->grid.width) % field->grid.height;
        double share = (column % (field->grid.width - 1) ? 1 : 0.5) *
                       (row % (field->grid.height - 1) ? 1 : 0.5);
        summary.least = MIN(summary.least, value);
        summary.most = MAX(summary.most, value);
        summary.mean += value / count;
        summary.volume += value * share * field->step_m[0] * field->step_m[1];
    }
    for (size_t i = 0; i < test_count(field); i++)
        summary.deviation += pow(field->samples[i] - summary.mean, 2) / count;
    summary.deviation = sqrt(summary.deviation);
    return summary;
}

double test_correlation(const TestField *a, const TestField *b)
{
    TestSummary first = test_summary(a);
    TestSummary second = test_summary(b);
    double sum = 0;
    for (size_t i = 0; i < test_count(a); i++)
        sum += (a->samples[i] - first.mean) * (b->samples[i] - second.mean);
    return sum / (double)test_count(a) / first.deviation / second.deviation;
}

TestField *test_difference(const TestField *a, const TestField *b)
{
    TestField *difference = g_memdup2(a, sizeof *a);
    difference->samples = g_new0(float, test_count(a));
    for (size_t i = 0; i < test_count(a); i++)
        difference->samples[i] = a->samples[i] - b->samples[i];
    return difference;
}

bool test_identical(const TestField *a, const TestField *b)
{
    return test_count(a) == test_count(b) &&
           memcmp(a->samples, b->samples, test_count(a) * sizeof(float)) == 0;
}

char *test_data_path(const char *name)
{
    const char *folder = g_getenv("TARN_TEST_DATA");
    g_autofree char *path = g_build_filename(folder ? folder : "", name, NULL);
    if (!folder || !g_file_test(path, G_FILE_TEST_EXISTS)) {
        print_message("Skipped: %s is not in TARN_TEST_DATA.\n", name);
        g_clear_pointer(&path, g_free);
        skip();
    }
    return g_steal_pointer(&path);
}

void test_write_file(const char *path, const char *text)
{
    assert_true(g_file_set_contents(path, text, -1, NULL));
}
