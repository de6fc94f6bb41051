/* What is past a limit is refused by name, before memory is taken for it. */
#include "tests/files/fixtures.h"
#include "tests/support/files.h"

#include "core/document/json_form.h"
#include "core/document/project.h"
#include "core/geometry/stored.h"
#include "core/graph/fragment.h"
#include "core/graph/layout.h"
#include "core/graph/size.h"
#include "core/graph/unroll.h"
#include "core/io/vector/drawing.h"
#include "core/mesh/load.h"

#include <sqlite3.h>
#include <sys/resource.h>
#include <unistd.h>
#include <zlib.h>

/* From now on, taking more than this fails, and so GLib aborts. 0 lifts the cap. */
static void cap_memory(rlim_t mib)
{
    struct rlimit limit;
    g_autofree char *status = NULL;
    assert_true(g_file_get_contents("/proc/self/status", &status, NULL, NULL));
    rlim_t kib = g_ascii_strtoull(strstr(status, "VmData:") + strlen("VmData:"), NULL, 10);
    assert_int_equal(getrlimit(RLIMIT_DATA, &limit), 0);
    limit.rlim_cur = mib ? MIN((kib << 10) + (mib << 20), limit.rlim_max) : limit.rlim_max;
    assert_int_equal(setrlimit(RLIMIT_DATA, &limit), 0);
}

#define assert_refused_in(mib, call, cause)                                                        \
    do {                                                                                           \
        g_autoptr(GError) error = NULL;                                                            \
        cap_memory(mib);                                                                           \
        bool done = (call);                                                                        \
        cap_memory(0);                                                                             \
        assert_false(done);                                                                        \
        test_assert_contains(error->message, cause);                                               \
    } while (0)

/* middle is a format, which is given the number of its round and of the next. */
static void write_repeated(const char *path, const char *start, const char *middle, int count,
                           const char *end)
{
    g_autoptr(GString) text = g_string_new(start);
    for (int i = 0; i < count; i++)
        if (strchr(middle, '%'))
            g_string_append_printf(text, middle, i, i + 1);
        else
            g_string_append(text, middle);
    g_string_append(text, end);
    write_bytes(path, text->str, text->len);
}

static void write_sparse(const char *path, const char *start, off_t mib)
{
    test_write_file(path, start);
    assert_int_equal(truncate(path, mib << 20), 0);
}

static void the_cap_holds(void **state)
{
    cap_memory(64);
    void *too_much = g_try_malloc(256 << 20);
    cap_memory(0);
    assert_null(too_much);
}

static void huge_files_are_not_read(void **state)
{
    write_sparse("huge.tarn.json", "{", TARN_MOST_FILE_MIB + 1);
    write_sparse("huge.svg", "<svg>", TARN_MOST_FILE_MIB + 1);
    write_sparse("huge.obj", "v", TARN_MOST_FILE_MIB + 1);
    assert_refused_in(32, tarn_project_read("huge.tarn.json", &error), "may take 2047 MiB");
    assert_refused_in(32, tarn_drawing_read("huge.svg", &error), "may take 2047 MiB");
    assert_refused_in(32, tarn_mesh_read("huge.obj", &error), "may take 2047 MiB");

    write_sparse("huge.r16", "", 901);
    g_autoptr(TarnGraph) graph = tarn_project_with("import", "dem");
    tarn_edit_assign(graph, "dem.path=huge.r16", NULL);
    assert_refused_in(32, tarn_edit_pack_files(graph, &error), "too large to pack");
}

static void json_has_limits(void **state)
{
    write_repeated("long.json", "[", "0,0,0,0,0,0,0,0,0,0,", TARN_MOST_JSON_VALUES / 10, "0]");
    assert_refused_in(200, tarn_project_read("long.json", &error), "over 20000000 values");
    write_repeated("deep.json", "", "[", 1000000, "");
    assert_refused_in(32, tarn_project_read("deep.json", &error), "nested over 32 deep");
}

#define NODES "{\"tarn\": 1, \"nodes\": ["

static void projects_have_limits(void **state)
{
    write_repeated("nodes.json", NODES, "{},", TARN_MOST_NODES, "{}]}");
    assert_refused_in(100, tarn_project_read("nodes.json", &error), "may have 50000 nodes");
    static const char *const members[] = {"params", "inputs", "editor"};
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        g_autofree char *start =
            g_strdup_printf(NODES "{\"id\": \"a\", \"type\": \"dot\", \"%s\": {", members[i]);
        write_repeated("members.json", start, "\"k%d\": \"a\",", TARN_MOST_NODE_MEMBERS,
                       "\"k\": \"a\"}}]}");
        assert_refused_in(32, tarn_project_read("members.json", &error), "over 1000 parameters");
    }
    static const char group[] = JSON({"id": "g%d", "type": "group", "parent": "g%d"}) ",";
    static const char last[] = JSON({"id": "g64", "type": "group"}) "]}";
    write_repeated("groups.json", NODES, group, TARN_MOST_GROUP_DEPTH, last);
    g_autoptr(TarnGraph) deepest = tarn_project_read("groups.json", NULL);
    assert_true(tarn_graph_is_inside(deepest, "g0", "g64"));

    /* What could not be opened is not saved. */
    g_autoptr(TarnGraph) deeper = tarn_graph_copy(deepest);
    const char *outer = tarn_edit_add_node(deeper, "group", NULL, NULL);
    tarn_graph_change(deeper, "g64")->parent = outer;
    g_autofree char *text = tarn_json_form_print(deeper);
    assert_refused_in(32, tarn_json_form_parse(text, -1, &error), "over 64 groups deep");
    assert_refused_in(32, tarn_project_write(deeper, "deeper.tarn", &error), "over 64 groups deep");
}

static void change_project(const char *path, const char *sql)
{
    g_autoptr(TarnGraph) graph = tarn_graph_seal(tarn_project_starter());
    assert_true(tarn_project_write(graph, path, NULL));
    sqlite3 *db = NULL;
    sqlite3_open(path, &db);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

#define NUMBERS "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 60000) "

static void databases_have_limits(void **state)
{
    change_project("nodes.tarn", NUMBERS "INSERT INTO node (id, type, version, ordinal, link_order)"
                                         " SELECT i, 'noise', 1, i, 0 FROM n");
    assert_refused_in(16, tarn_project_read("nodes.tarn", &error), "may have 50000 nodes");
    change_project("params.tarn", NUMBERS "INSERT INTO param SELECT 'height', i, '0' FROM n");
    assert_refused_in(16, tarn_project_read("params.tarn", &error), "over 1000 parameters");
    change_project("made.tarn",
                   "DROP TABLE file;"
                   "CREATE TABLE file (path TEXT, contents AS (zeroblob(length(path) * 1e8)));"
                   "INSERT INTO file VALUES ('a'), ('bb');");
    assert_refused_in(16, tarn_project_read("made.tarn", &error), "computed");
}

static void a_table_has_a_limit(void **state)
{
    g_autoptr(GVariant) box = g_variant_ref_sink(g_variant_new_variant(g_variant_new_int64(0)));
    g_autofree GVariant **rows = g_new(GVariant *, TARN_MOST_TABLE_ROWS + 1);
    for (int i = 0; i <= TARN_MOST_TABLE_ROWS; i++)
        rows[i] = box;
    GVariant *table = g_variant_new_array(G_VARIANT_TYPE_VARIANT, rows, TARN_MOST_TABLE_ROWS + 1);
    g_autoptr(TarnGraph) graph = tarn_project_with("stamp", "it");
    assert_refused_in(16, tarn_edit_set_param(graph, "it", "objects", table, &error),
                      "over 1000000 rows");
}

static void a_type_of_any_name_can_be_copied(void **state)
{
    g_autofree char *name = g_strnfill(200, 'a');
    g_autoptr(TarnGraph) graph =
        test_graph(100, 100,
                   JSON({"id": "g", "type": "group", "params": {"repeats": 2}},
             {"id": "a", "type": "%s", "parent": "g"}, {"id": "b", "type": "a\tb", "parent": "g"}), name);
    g_autoptr(TarnGraph) unrolled = tarn_graph_unroll(graph);
    assert_int_equal(tarn_graph_count(unrolled), 5);
    g_autoptr(TarnGraph) pasted = tarn_graph_new();
    g_hash_table_unref(tarn_edit_paste(pasted, graph, NULL));
    assert_int_equal(tarn_graph_count(pasted), 3);
}

static void locked_shapes_lie_within_reach(void **state)
{
    for (int far = 0; far < 2; far++) {
        g_autofree char *text = g_strdup_printf(
            JSON({"paths": [{"attributes": {}, "parts": [[0, 0, 0, 0, 0, 0, 0, 0, 0, %s, 0, 0],
                                                         [9, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0]]}]}),
                            far ? "1e308" : "4");
        g_autoptr(GVariant) stored = tarn_json_parse(text, -1, NULL);
        g_autoptr(TarnShapes) shapes = tarn_shapes_restore(stored);
        assert_int_equal(shapes == NULL, far);
    }
}

/* As one long chain, and as one wide fan. */
static void the_most_nodes_can_be_shown(void **state)
{
    static const char *const nodes[] = {
        JSON({"id": "n%d", "type": "dot", "inputs": {"in": "n%d"}}) ",",
              JSON({"id": "n%d", "type": "dot", "inputs": {"in": "n49999"}}) ","};
    for (int fan = 0; fan < 2; fan++) {
        write_repeated("most.json", NODES, nodes[fan], TARN_MOST_NODES - 1,
                       JSON({"id": "n49999", "type": "noise"}) "]}");
        g_autoptr(TarnGraph) graph = tarn_project_read("most.json", NULL);
        g_autofree TarnPlace *places = tarn_layout(graph, NULL, true);
        assert_near(places[0].x, (fan ? 1 : TARN_MOST_NODES - 1) * TARN_COLUMN_WIDTH, 0);
        assert_near(fabs(places[TARN_MOST_NODES - 2].y - places[0].y),
                    fan * (TARN_MOST_NODES - 2) * TARN_LANE_HEIGHT, 2 * TARN_LANE_HEIGHT);
    }
}

static void write_promise(const char *path, const char *width, const char *height)
{
    g_autofree char *text =
        g_strdup_printf("<VRTDataset rasterXSize='%s' rasterYSize='%s'>"
                        "<VRTRasterBand dataType='Float32' band='1'/></VRTDataset>",
                        width, height);
    test_write_file(path, text);
}

/* Overwrites some bytes, so far after some text, of a small file as Tarn writes it. */
static void write_altered(const char *path, TarnRasterFormat format, const char *after,
                          size_t offset, const uint32_t words[2])
{
    write_raster(path, &(TarnRasterLayout){format, {2, 2}, 1, 0, 1}, (float *[]){(float[4]){0}});
    g_autofree char *bytes = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    char *mark = memmem(bytes, size, after, strlen(after));
    memcpy(mark + offset, words, 2 * sizeof *words);
    if (format == TARN_FORMAT_PNG16)
        memcpy(mark + 17, &(uint32_t){GUINT32_TO_BE((uint32_t)crc32(0, (uint8_t *)mark, 17))}, 4);
    write_bytes(path, bytes, size);
}

static void rasters_have_limits(void **state)
{
    write_promise("small.vrt", "2", "2"); /* loads GDAL */
    tarn_raster_free(tarn_raster_read("small.vrt", NULL, NULL));
    write_promise("side.vrt", "2000000000", "2");
    assert_refused_in(64, tarn_raster_read("side.vrt", NULL, &error), "67108864 a side");
    write_promise("row.vrt", "60000000", "2");
    assert_refused_in(64, tarn_raster_read("row.vrt", NULL, &error), "1048576 a side");
    write_promise("all.vrt", "70000", "70000");
    assert_refused_in(64, tarn_raster_read("all.vrt", NULL, &error), "too large to be read whole");
    g_autoptr(TarnGraph) graph = tarn_project_with("import", "dem");
    tarn_edit_assign(graph, "dem.path=all.vrt", NULL);
    assert_refused_in(64, try_loading(tarn_graph_seal(graph), "dem", &error), "takes 65537²");

    write_altered("empty.png", TARN_FORMAT_PNG16, "IHDR", 4,
                  (uint32_t[]){GUINT32_TO_BE(16000), GUINT32_TO_BE(16000)});
    assert_refused_in(16, tarn_raster_read("empty.png", NULL, &error), "too short for its size");
    write_altered("tall.exr", TARN_FORMAT_EXR, "dataWindow", sizeof "dataWindow\0box2i" + 12,
                  (uint32_t[]){1, 1000000000});
    assert_refused_in(64, tarn_raster_read("tall.exr", NULL, &error), "maximum");

    assert_refused_in(16, tarn_json_form_parse(JSON({"tarn": 1, "world": {"samples": [65538, 2]}}), -1, &error), "65537");
}

static void drawings_have_limits(void **state)
{
    write_repeated("deep.svg", "<svg>", "<g>", 1000000, "");
    assert_refused_in(32, tarn_drawing_read("deep.svg", &error), "nested over 1024 deep");
    g_autofree char *words = g_strnfill(256, 'a');
    g_autofree char *start = g_strdup_printf("<!DOCTYPE svg [<!ENTITY e \"%s\">]><svg>", words);
    write_repeated("entities.svg", start, "&e;", 4000000, "</svg>");
    assert_refused_in(400, tarn_drawing_read("entities.svg", &error), "over 64 MiB");
    write_repeated("curves.svg", "<svg><path d='M0 0", "c9 0 0 9 0 0", 400000, "'/></svg>");
    assert_refused_in(600, tarn_drawing_read("curves.svg", &error), "over 5000000 points");
    write_repeated("far.svg", "<svg>", "<g transform='scale(1e11)'>", 40, "<path d='M1 1h1'/>");
    assert_refused_in(16, tarn_drawing_read("far.svg", &error), "far off the page");
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cap_holds),
        cmocka_unit_test(huge_files_are_not_read),
        cmocka_unit_test(json_has_limits),
        cmocka_unit_test(projects_have_limits),
        cmocka_unit_test(databases_have_limits),
        cmocka_unit_test(a_table_has_a_limit),
        cmocka_unit_test(rasters_have_limits),
        cmocka_unit_test(drawings_have_limits),
        cmocka_unit_test(a_type_of_any_name_can_be_copied),
        cmocka_unit_test(locked_shapes_lie_within_reach),
        cmocka_unit_test(the_most_nodes_can_be_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
