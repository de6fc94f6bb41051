/* Projects that earlier releases wrote must open whole, and give the terrain that they gave then.
 *
 * In fixtures/, NAME.tarn is the file, NAME.tarn.json is that release's dump of it, and
 * NAME.terrain has a line for each plane of each output. The project version-N stands for a format
 * version, and never changes. A new type, or a new version of one, goes into another
 * NAME.tarn.json.
 *
 * With TARN_TEST_RECORD set, the lines that NAME.terrain lacks are added. If its value is the path
 * of a tarn-cli, that program makes the rasters. */
#include "tests/safety/likeness.h"
#include "tests/support/files.h"

#include "core/document/json_form.h"
#include "core/document/project.h"
#include "core/glsl/trust.h"
#include "core/graph/analysis.h"

#include <sqlite3.h>

/* Devices round differently. A simulation or a search on a grid of its own makes much of that. */
static const double usual_tolerance = 0.002, global_tolerance = 0.01;

typedef struct {
    char *name, *project, *record;
    TarnGraph *graph;
    GHashTable *lines; /* NODE.PORT/PLANE to its numbers */
} Fixture;

static GPtrArray *fixtures;

static char *fixture_path(const char *name, const char *ending)
{
    return g_strconcat(g_getenv("TARN_SOURCE"), "/tests/safety/fixtures/", name, ending, NULL);
}

static Fixture *fixture_new(const char *name)
{
    Fixture *fixture = g_new(Fixture, 1);
    *fixture =
        (Fixture){g_strdup(name), fixture_path(name, ".tarn"), fixture_path(name, ".terrain"),
                  .lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    if (!g_file_test(fixture->project, G_FILE_TEST_EXISTS)) {
        g_free(fixture->project);
        fixture->project = fixture_path(name, ".tarn.json");
    }
    fixture->graph = read_project(fixture->project);
    g_autofree char *record = NULL;
    g_file_get_contents(fixture->record, &record, NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(record ? record : "", "\n", -1);
    for (char **line = lines; *line && strchr(*line, ' '); line++)
        g_hash_table_insert(fixture->lines, g_strndup(*line, strcspn(*line, " ")),
                            g_strdup(strchr(*line, ' ')));
    return fixture;
}

static int find_fixtures(void **state)
{
    fixtures = g_ptr_array_new();
    g_autofree char *folder = fixture_path("", "");
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *file = NULL; (file = g_dir_read_name(entries));) {
        g_autofree char *name = tarn_path_stem(file);
        if (g_str_has_suffix(file, ".tarn.json"))
            g_ptr_array_add(fixtures, fixture_new(name));
    }
    return 0;
}

/* Whatever the order of an object's members. */
static bool holds_the_same(GVariant *a, GVariant *b)
{
    bool objects = tarn_value_is_object(a) && tarn_value_is_object(b);
    if (!objects && !(tarn_value_is_list(a) && tarn_value_is_list(b)))
        return b && tarn_value_equal(a, b);
    bool same = tarn_value_length(a) == tarn_value_length(b);
    for (size_t i = 0; same && i < tarn_value_length(a); i++) {
        const char *key = NULL;
        GVariant *member = objects ? tarn_object_entry(a, i, &key) : tarn_list_get(a, i);
        same = holds_the_same(member, objects ? tarn_object_get(b, key) : tarn_list_get(b, i));
    }
    return same;
}

static void assert_dumps_as(const char *path, GVariant *dump)
{
    g_autoptr(TarnGraph) graph = read_project(path);
    g_autofree char *text = tarn_json_form_print(graph);
    g_autoptr(GVariant) found = tarn_json_parse(text, -1, NULL);
    if (!holds_the_same(dump, found))
        test_fail("%s does not hold what its release said that it held", path);
}

static void test_each_opens_and_saves_whole(void **state)
{
    for (guint i = 0; i < fixtures->len; i++) {
        const Fixture *fixture = fixtures->pdata[i];
        g_autoptr(TarnShelf) shelf = tarn_shelf_new();
        g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(fixture->graph, shelf);
        for (int k = 0; k < tarn_graph_count(fixture->graph); k++) {
            const char *id = tarn_graph_at(fixture->graph, k)->id;
            g_autoptr(GError) error = NULL;
            if (!g_str_equal(id, "unknown"))
                tarn_snapshot_check(snapshot, id, &error);
            assert_no_error(error);
        }
        if (!g_str_has_prefix(fixture->name, "version-"))
            continue;
        g_autofree char *dump_path = fixture_path(fixture->name, ".tarn.json");
        g_autofree char *text = text_of(dump_path);
        g_autoptr(GVariant) dump = tarn_json_parse(text, -1, NULL);
        assert_true(tarn_project_write(fixture->graph, "again.tarn", NULL));
        assert_dumps_as(fixture->project, dump);
        assert_dumps_as(dump_path, dump);
        assert_dumps_as("again.tarn", dump);
    }
}

static TestField *evaluate_with(const char *program, const Fixture *fixture, const char *port)
{
    g_autofree char *path = g_strconcat(fixture->name, ".", port, ".f32", NULL);
    const char *words[] = {program, "eval", fixture->project, port, "-o", path, NULL};
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        g_spawn_sync(NULL, (char **)words, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL);
    g_autoptr(GBytes) bytes = contents_of(path);
    const float *interleaved = g_bytes_get_data(bytes, NULL);
    size_t total = g_bytes_get_size(bytes) / sizeof(float);
    size_t count = tarn_grid_count(fixture->graph->world.samples);
    TestField field = {fixture->graph->world.samples, .planes = (int)(total / count),
                       .samples = g_new(float, total)};
    for (size_t i = 0; i < total; i++)
        field.samples[i % (size_t)field.planes * count + i / (size_t)field.planes] = interleaved[i];
    return g_memdup2(&field, sizeof field);
}

static TestField *evaluate(const Fixture *fixture, const char *id, const char *port)
{
    const char *program = g_getenv("TARN_TEST_RECORD");
    g_autofree char *name = g_strjoin(".", id, port, NULL);
    TarnGrid grid = fixture->graph->world.samples;
    return program && g_path_is_absolute(program)
               ? evaluate_with(program, fixture, name)
               : test_evaluate(fixture->graph, name, grid.width, grid.height);
}

/* Returns how many planes the output has. */
static int take_likenesses(const Fixture *fixture, const TarnNode *node, const TarnPort *port,
                           Likeness likenesses[4])
{
    if (tarn_data_type_is_vector(tarn_graph_output_type(fixture->graph, node->id, port->key))) {
        g_autofree char *name = g_strjoin(".", node->id, port->key, NULL);
        g_autoptr(TarnResource) shapes = test_fetch(fixture->graph, name);
        likenesses[0] = likeness_of_shapes(shapes->data, &fixture->graph->world);
        return 1;
    }
    const TarnLink *in = tarn_node_link(node, "in");
    g_autoptr(TestField) field = evaluate(fixture, node->id, port->key);
    g_autoptr(TestField) beneath = in && port == node->type->outputs && tarn_node_is_layer(node)
                                       ? evaluate(fixture, in->from, in->from_port)
                                       : NULL;
    for (int i = 0; i < field->planes; i++)
        likenesses[i] = likeness_of_plane(field, beneath, i);
    return field->planes;
}

static char *line_key(const TarnNode *node, const TarnPort *port, int plane)
{
    return g_strdup_printf("%s.%s/%d", node->id, port->key, plane);
}

static bool is_recorded(const Fixture *fixture, const TarnNode *node, const TarnPort *port)
{
    g_autofree char *key = line_key(node, port, 0);
    return g_hash_table_contains(fixture->lines, key);
}

static void record(const Fixture *fixture, const TarnNode *node, const TarnPort *port)
{
    Likeness likenesses[4];
    int planes = take_likenesses(fixture, node, port, likenesses);
    FILE *stream = g_fopen(fixture->record, "a");
    assert_non_null(stream);
    for (int i = 0; i < planes; i++) {
        g_autoptr(GString) numbers = g_string_new(NULL);
        likeness_print(&likenesses[i], numbers);
        char *key = line_key(node, port, i);
        fprintf(stream, "%s%s\n", key, numbers->str);
        g_hash_table_insert(fixture->lines, key, g_strdup(numbers->str));
    }
    assert_int_equal(fclose(stream), 0);
}

/* A node whose id ends in _keys is there only to name each parameter of its type. */
static void record_what_is_missing(const Fixture *fixture)
{
    for (int i = 0; i < tarn_graph_count(fixture->graph); i++) {
        const TarnNode *node = tarn_graph_at(fixture->graph, i);
        for (int k = 0; node->type && k < node->type->output_count; k++)
            if (!g_str_has_suffix(node->id, "_keys") &&
                !is_recorded(fixture, node, &node->type->outputs[k]))
                record(fixture, node, &node->type->outputs[k]);
    }
}

static double tolerance_of(const Fixture *fixture, const TarnNode *node)
{
    /* The first release's dunes lost 4% of their sand. The same dunes now have all of it. */
    if (g_str_equal(fixture->name, "version-1") && g_str_equal(node->type_key, "dunes"))
        return 0.08;
    const TarnGraph *graph = fixture->graph;
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *source = tarn_graph_at(graph, i);
        if (source->type && tarn_type_param(source->type, "grid") &&
            tarn_graph_depends_on(graph, node->id, source->id))
            return global_tolerance;
    }
    return usual_tolerance;
}

typedef struct {
    guint compared, changed;
    double closest_call; /* the largest error, as a share of its tolerance */
} Tally;

static void compare(const Fixture *fixture, const TarnNode *node, const TarnPort *port,
                    Tally *tally)
{
    Likeness found[4];
    int planes = take_likenesses(fixture, node, port, found);
    double tolerance = tolerance_of(fixture, node);
    for (int i = 0; i < planes; i++, tally->compared++) {
        g_autofree char *key = line_key(node, port, i);
        assert_true(g_hash_table_contains(fixture->lines, key));
        Likeness recorded = likeness_parse(g_hash_table_lookup(fixture->lines, key));
        double error = likeness_error(&found[i], &recorded);
        tally->closest_call = MAX(tally->closest_call, error / tolerance);
        tally->changed += error > tolerance;
        if (error > tolerance)
            print_error("%s: %s is %.2f%% off\n", fixture->name, key, 100 * error);
    }
}

static void test_each_gives_its_terrain(void **state)
{
    guint changed = 0;
    for (guint i = 0; i < fixtures->len; i++) {
        const Fixture *fixture = fixtures->pdata[i];
        Tally tally = {0};
        for (int k = 0; k < tarn_graph_count(fixture->graph); k++) {
            const TarnNode *node = tarn_graph_at(fixture->graph, k);
            for (int n = 0; node->type && n < node->type->output_count; n++)
                if (is_recorded(fixture, node, &node->type->outputs[n]))
                    compare(fixture, node, &node->type->outputs[n], &tally);
        }
        print_message("%s: %u planes, the worst at %.0f%% of its tolerance\n", fixture->name,
                      tally.compared, 100 * tally.closest_call);
        assert_int_equal(tally.compared, g_hash_table_size(fixture->lines));
        changed += tally.changed;
    }
    if (changed)
        test_fail("A new look needs a new version of its node, with the old one kept. If the old "
                  "result was wrong, remove its lines and record them again.");
}

/* With a port, that its result is recorded; with a table, that it has rows. */
static bool is_in_a_fixture(const TarnNodeType *type, const TarnPort *port, const TarnParam *table)
{
    for (guint i = 0; i < fixtures->len; i++) {
        const Fixture *fixture = fixtures->pdata[i];
        for (int k = 0; k < tarn_graph_count(fixture->graph); k++) {
            const TarnNode *node = tarn_graph_at(fixture->graph, k);
            if (g_str_equal(node->type_key, type->key) && node->version == type->version &&
                (!port || is_recorded(fixture, node, port)) &&
                (!table || tarn_value_length(tarn_object_get(node->params, table->key))))
                return true;
        }
    }
    return false;
}

static void test_every_type_is_in_one(void **state)
{
    GPtrArray *types = tarn_registry_every_version();
    for (guint i = 0; i < types->len; i++) {
        const TarnNodeType *type = types->pdata[i];
        if (tarn_type_is_internal(type))
            continue;
        if (!is_in_a_fixture(type, NULL, NULL))
            test_fail("No fixture has version %d of %s", type->version, type->key);
        for (int k = 0; k < type->output_count; k++)
            if (!is_in_a_fixture(type, &type->outputs[k], NULL))
                test_fail("No fixture records %s.%s", type->key, type->outputs[k].key);
        for (const TarnParam *param = type->params; param->key; param++)
            if (param->type == TARN_PARAM_TABLE && !is_in_a_fixture(type, NULL, param))
                test_fail("No fixture has rows in %s.%s", type->key, param->key);
    }
}

static int add_first_column(void *texts, int count, char **values, char **names)
{
    g_ptr_array_add(texts, g_strdup(values[0]));
    return 0;
}

static GPtrArray *ask(const char *path, const char *sql)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    sqlite3 *db = NULL;
    assert_int_equal(sqlite3_open_v2(path, &db, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, add_first_column, texts, NULL), SQLITE_OK);
    sqlite3_close(db);
    return texts;
}

static void test_every_format_version_fills_its_tables(void **state)
{
    g_autoptr(TarnGraph) empty = tarn_graph_new();
    assert_true(tarn_project_write(empty, "today.tarn", NULL));
    for (int version = 1; version <= TARN_FORMAT_VERSION; version++) {
        g_autofree char *name = g_strdup_printf("version-%d", version);
        g_autofree char *path = fixture_path(name, ".tarn");
        g_autoptr(GPtrArray) stated = ask(path, "PRAGMA user_version");
        assert_int_equal(g_ascii_strtoll(stated->pdata[0], NULL, 10), version);
        g_autoptr(GPtrArray) tables = ask(version < TARN_FORMAT_VERSION ? path : "today.tarn",
                                          "SELECT name FROM sqlite_schema WHERE type = 'table'");
        assert_true(tables->len >= 5);
        for (guint i = 0; i < tables->len; i++) {
            g_autofree char *sql = g_strconcat("SELECT 1 FROM ", tables->pdata[i], NULL);
            g_autoptr(GPtrArray) rows = ask(path, sql);
            assert_true(rows->len > 0);
        }
    }
}

/* Gullies have two versions. */
static void test_a_node_keeps_its_version_and_its_look(void **state)
{
    g_autoptr(TarnGraph) stored = test_graph(
        2000, 2000,
        JSON({"id": "land", "type": "noise", "params": {"feature_m": 900}},
                        {"id": "old", "type": "gullies", "inputs": {"in": "land"}},
                        {"id": "future", "type": "gullies", "version": 999, "inputs": {"in": "land"}}));
    g_autoptr(TarnGraph) graph = tarn_graph_copy(stored);
    tarn_edit_connect(graph, "land", NULL, tarn_edit_add_node(graph, "gullies", "new", NULL), "in",
                      NULL);
    g_autoptr(TestField) before = test_evaluate(stored, "old", 65, 65);
    static const char *const forms[] = {"looks.tarn", "looks.tarn.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        assert_true(tarn_project_write(graph, forms[i], NULL));
        g_autoptr(TarnGraph) opened = read_project(forms[i]);
        assert_int_equal(tarn_graph_find(opened, "old")->type->version, 1);
        assert_ptr_equal(tarn_graph_find(opened, "new")->type, tarn_registry_find("gullies", 0));
        assert_int_equal(tarn_graph_find(opened, "future")->version, 999);
        test_assert_contains(tarn_graph_facts(opened, "future")->problem, "999");

        /* The new look goes first, so that a cache which took one for the other would show. */
        tarn_engine_clear_cache(test_engine());
        g_autoptr(TestField) new_look = test_evaluate(opened, "new", 65, 65);
        g_autoptr(TestField) old_look = test_evaluate(opened, "old", 65, 65);
        assert_true(test_identical(old_look, before));
        Likeness one = likeness_of_plane(old_look, NULL, 0);
        Likeness other = likeness_of_plane(new_look, NULL, 0);
        assert_true(likeness_error(&other, &one) > usual_tolerance);
    }
}

int main(void)
{
    test_init();
    tarn_trust_all_code();
    if (g_getenv("TARN_TEST_RECORD")) {
        find_fixtures(NULL);
        for (guint i = 0; i < fixtures->len; i++)
            record_what_is_missing(fixtures->pdata[i]);
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_opens_and_saves_whole),
        cmocka_unit_test(test_each_gives_its_terrain),
        cmocka_unit_test(test_every_type_is_in_one),
        cmocka_unit_test(test_every_format_version_fills_its_tables),
        cmocka_unit_test(test_a_node_keeps_its_version_and_its_look),
    };
    return cmocka_run_group_tests(tests, find_fixtures, NULL);
}
