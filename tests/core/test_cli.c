/* The command line, as a script sees it: exit codes, messages and files. */
#include "tests/files/models.h"

#include "core/document/project.h"

#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static char *printed, *complaint; /* by the last program that ran */
static rlim_t file_size_limit;
static bool output_is_full;

static void prepare_child(void *unused)
{
    if (file_size_limit)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){file_size_limit, file_size_limit});
    if (output_is_full)
        dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO);
}

static void spawn(int expected, const char *command)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = NULL;
    int status = 0;
    g_clear_pointer(&printed, g_free);
    g_clear_pointer(&complaint, g_free);
    if (g_shell_parse_argv(command, NULL, &words, &error))
        g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH, prepare_child, NULL, &printed,
                     &complaint, &status, &error);
    assert_no_error(error);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != expected)
        test_fail("%s: wait status %#x, not exit %d\n%s", command, status, expected, complaint);
}

static void run_with(const char *environment, int expected, const char *arguments)
{
    g_autofree char *program = g_shell_quote(g_getenv("TARN_CLI"));
    g_autofree char *command = g_strjoin(" ", "env", environment, program, arguments, NULL);
    spawn(expected, command);
}

static void succeeds(const char *arguments)
{
    run_with("", 0, arguments);
}

static void fails(const char *arguments, const char *subject, const char *cause)
{
    run_with("", 1, arguments);
    test_assert_contains(complaint, subject);
    test_assert_contains(complaint, cause);
}

static int lift_limits(void **state)
{
    file_size_limit = 0;
    output_is_full = false;
    return 0;
}

static void write_project(const char *path, const char *nodes)
{
    g_autofree char *json = g_strdup_printf(
        "{\"tarn\": 1, \"world\": {\"size_m\": [4000, 3000], \"samples\": [41, 31]}, "
        "\"nodes\": [%s]}",
        nodes);
    test_write_file(path, json);
}

static void write_import(const char *path)
{
    g_autofree char *nodes = g_strdup_printf(
        "{\"id\": \"dem\", \"type\": \"import\", \"params\": {\"path\": \"%s\"}}", path);
    write_project("import.tarn.json", nodes);
}

static void write_start_of(const char *path, const char *whole, double share)
{
    g_autoptr(GBytes) bytes = contents_of(whole);
    assert_true(g_file_set_contents(path, g_bytes_get_data(bytes, NULL),
                                    (gssize)((double)g_bytes_get_size(bytes) * share), NULL));
}

static GVariant *parse(const char *text, gssize length)
{
    g_autoptr(GError) error = NULL;
    GVariant *json = tarn_json_parse(text, length, &error);
    assert_no_error(error);
    return json;
}

static int make_fixtures(void **state)
{
    write_project("hills.tarn.json",
                  JSON(
        {"id": "base", "type": "noise", "params": {"seed": 7, "feature_m": 1500, "height_m": 900}},
        {"id": "steep", "type": "slope", "inputs": {"terrain": "base"}},
        {"id": "height", "type": "output", "inputs": {"in": "base"}, "params": {"role": "height"}},
        {"id": "rock", "type": "output", "inputs": {"in": "steep"}, "params": {"role": "material"}}));
    make_model("model.tif", PLAIN, "-a_srs EPSG:32611");
    return 0;
}

static void test_wrong_usage_is_exit_2(void **state)
{
    static const char *const cases[][2] = {
        {"", "Usage"},
        {"carve", "carve"},
        {"dump", "PROJECT"},
        {"dump a b", "PROJECT"},
        {"nodes --colour", "--colour"},
        {"load hills.tarn.json", "-o"},
        {"eval hills.tarn.json base", "-o"},
        {"eval hills.tarn.json base -o x.f32 --size 1", "--size"},
        {"eval hills.tarn.json base -o x.f32 --size 9x", "--size"},
        {"eval hills.tarn.json base -o x.f32 --tile 0", "--tile"},
        {"eval hills.tarn.json base -o x.f32 --memory 0", "--memory"},
        {"check hills.tarn.json --set seed", "NODE.PARAM=VALUE"},
        {"build hills.tarn.json -o x --target moon", "moon"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        run_with("", 2, cases[i][0]);
        test_assert_contains(complaint, cases[i][1]);
    }
    succeeds("eval --help");
    test_assert_contains(printed, "--tile");
}

static void test_lists(void **state)
{
    succeeds("devices");
    test_assert_contains(printed, "(the default)");
    succeeds("nodes");
    test_assert_contains(printed, "\nerosion ");
    succeeds("nodes --json");
    g_autoptr(GVariant) types = parse(printed, -1);
    assert_true(tarn_value_length(types) > 20);
    for (size_t i = 0; i < tarn_value_length(types); i++) {
        GVariant *type = tarn_list_get(types, i);
        assert_true(tarn_object_text(type, "key") && tarn_object_text(type, "help"));
        assert_true(tarn_value_is_list(tarn_object_get(type, "inputs")));
        assert_true(tarn_value_is_list(tarn_object_get(type, "outputs")));
        assert_true(tarn_value_is_list(tarn_object_get(type, "params")));
    }
    test_assert_contains(printed, "\"values\": [\"height\", \"colour\", \"material\", \"mask\"");
}

static void test_new_check_and_layers(void **state)
{
    succeeds("new fresh.tarn");
    succeeds("check fresh.tarn");
    fails("new fresh.tarn", "fresh.tarn", "exists");
    succeeds("layers hills.tarn.json");
    assert_string_equal(printed, "height (output, height)\n  base (noise)\n"
                                 "rock (output, material)\n  steep (slope)  terrain <- base\n");
}

static void test_load_keeps_the_dump(void **state)
{
    test_write_file("odd.tarn.json",
                    "\xEF\xBB\xBF{\"tarn\": 1,\r\n\"nodes\": [\r\n"
                    "{\"id\": \"a\", \"type\": \"glacier\", \"params\": {\"z\": [0.1, null], "
                    "\"a\": \"é\"}},\r\n"
                    "{\"id\": \"b\", \"type\": \"blur\", \"inputs\": {\"in\": \"a.ice\"}}]}\r\n");
    succeeds("dump odd.tarn.json");
    g_autofree char *first = g_strdup(printed);
    test_assert_contains(first, "{\"a\": \"é\", \"z\": [0.1, null]}");
    succeeds("load odd.tarn.json -o odd.tarn");
    succeeds("dump odd.tarn");
    assert_string_equal(printed, first);
    fails("check odd.tarn", "glacier", "unknown");
}

static void test_faulty_graphs(void **state)
{
    static const char *const cases[][3] = {
        {JSON({"id": "a", "type": "blur", "inputs": {"in": "b"}}, {"id": "b", "type": "blur", "inputs": {"in": "a"}}), "cycle", "a → b"},
               {JSON({"id": "a", "type": "blur", "inputs": {"in": "a"}}), "cycle", "a → a"},
                {JSON({"id": "a", "type": "noise", "inputs": {"under": "b"}}, {"id": "b", "type": "noise"}), "no input “under”", "mask"},
                      {JSON({"id": "a", "type": "blur", "inputs": {"in": "b.flow"}}, {"id": "b", "type": "noise"}), "no output “flow”", "out"},
                            {JSON({"id": "a", "type": "slope", "inputs": {"terrain": "b"}}, {"id": "b", "type": "colour"}), "takes a field", "colour"},
                                  {JSON({"id": "a", "type": "blur", "inputs": {"in": "gone"}}),
                                         "gone", "no such node"},
                                   {JSON({"id": "a", "type": "noise", "params": {"opacity": 2}}),
                                          "opacity is 2", "0 to 1"},
                                    {JSON({"id": "a", "type": "noise"}, {"id": "a", "type": "noise"}), "Two nodes", "“a”"},
                                   };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_project("bad.tarn.json", cases[i][0]);
        fails("check bad.tarn.json", cases[i][1], cases[i][2]);
        fails("load bad.tarn.json -o bad.tarn", cases[i][1], cases[i][2]);
        if (i % 3 == 0)
            fails("eval bad.tarn.json a -o bad.f32", cases[i][1], cases[i][2]);
    }
    fails("check hills.tarn.json --set base.opacity=-1", "opacity is -1", "0 to 1");
    fails("check hills.tarn.json --set base.hue=1", "no parameter “hue”", "seed");
    fails("eval hills.tarn.json peak -o bad.f32", "no node “peak”", "base");
    fails("eval hills.tarn.json base -o bad.bmp", "bad.bmp", ".tif");
    assert_false(g_file_test("bad.f32", G_FILE_TEST_EXISTS));
    assert_false(g_file_test("bad.tarn", G_FILE_TEST_EXISTS));
}

static void test_missing_and_damaged_projects(void **state)
{
    fails("dump absent.tarn", "absent.tarn", "No such file");
    fails("dump .", ".", "folder");
    test_write_file("empty.tarn", "");
    fails("dump empty.tarn", "empty.tarn", "not a Tarn project");
    test_write_file("empty.tarn.json", "");
    fails("dump empty.tarn.json", "empty.tarn.json", "empty)");
    write_start_of("cut.tarn.json", "hills.tarn.json", 0.5);
    fails("dump cut.tarn.json", "cut.tarn.json", "damaged");
    write_project("vast.tarn.json",
                  JSON({"id": "a", "type": "constant", "params": {"value": 99999999999999999999}}));
    fails("dump vast.tarn.json", "vast.tarn.json", "too large");
    succeeds("load hills.tarn.json -o whole.tarn");
    write_start_of("cut.tarn", "whole.tarn", 0.4);
    fails("dump cut.tarn", "cut.tarn", "damaged");
}

static void test_newer_projects(void **state)
{
    enum { USER_VERSION_LOW_BYTE = 63 };
    test_write_file("newer.tarn.json", JSON({"tarn": 99, "planets": []}));
    fails("dump newer.tarn.json", "newer.tarn.json", "newer Tarn");
    succeeds("load hills.tarn.json -o newer.tarn");
    gsize size = 0;
    g_autofree char *bytes = g_bytes_unref_to_data(contents_of("newer.tarn"), &size);
    bytes[USER_VERSION_LOW_BYTE] = 99;
    assert_true(g_file_set_contents("newer.tarn", bytes, (gssize)size, NULL));
    fails("dump newer.tarn", "newer.tarn", "newer Tarn");
}

static void test_missing_and_damaged_rasters(void **state)
{
    make_model("model.png", PLAIN, "-ot UInt16 -a_nodata none");
    write_start_of("cut.png", "model.png", 0.6);
    write_start_of("cut.tif", "model.tif", 0.6);
    test_write_file("words.tif", "These are no heights.");
    test_write_file("odd.r16", "123456");
    static const char *const cases[][2] = {{"absent.tif", "No such file"},
                                           {"cut.png", "damaged"},
                                           {"cut.tif", "damaged"},
                                           {"words.tif", "damaged"},
                                           {"odd.r16", "no square"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_import(cases[i][0]);
        fails("check import.tarn.json", cases[i][0], cases[i][1]);
    }
    fails("new never.tarn --from cut.png", "cut.png", "damaged");
    assert_false(g_file_test("never.tarn", G_FILE_TEST_EXISTS));
}

static void test_unwritable_places(void **state)
{
    test_write_file("plain", "");
    fails("new plain/a.tarn", "plain/a.tarn", "Not a directory");
    fails("load hills.tarn.json -o nowhere/a.tarn", "nowhere/a.tarn", "Create its folder");
    fails("eval hills.tarn.json base -o plain/a.tif", "plain/a.tif", "Not a directory");
    fails("build hills.tarn.json -o plain/out", "plain/out", "Not a directory");
    output_is_full = true;
    fails("dump hills.tarn.json", "output", "No space");
    fails("nodes --json", "output", "No space");
}

static void test_a_full_disk_leaves_earlier_files_whole(void **state)
{
    static const char *const cases[][2] = {
        {"load hills.tarn.json -o full/a.tarn", "full/a.tarn"},
        {"load hills.tarn.json -o full/a.tarn.json", "full/a.tarn.json"},
        {"eval hills.tarn.json base -o full/a.f32", "full/a.f32"},
        {"eval hills.tarn.json base -o full/a.tif", "full/a.tif"},
        {"eval hills.tarn.json base -o full/a.exr", "full/a.exr"},
        {"eval hills.tarn.json steep -o full/a.png", "full/a.png"},
        {"build hills.tarn.json -o full", "full/height.png"},
    };
    g_mkdir("full", 0777);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_write_file(cases[i][1], "earlier");
        g_autoptr(GBytes) earlier = contents_of(cases[i][1]);
        file_size_limit = 300;
        run_with("MESA_SHADER_CACHE_DISABLE=true", 1, cases[i][0]);
        test_assert_contains(complaint, cases[i][1]);
        test_assert_contains(complaint, "File too large");
        assert_holds(cases[i][1], earlier);
        assert_int_equal(count_entries("full"), i + 1);
    }
}

static void test_no_device(void **state)
{
    static const char none[] = "VK_ICD_FILENAMES=absent.json VK_DRIVER_FILES=absent.json";
    run_with(none, 1, "devices");
    test_assert_contains(complaint, "No Vulkan");
    run_with(none, 1, "eval hills.tarn.json base -o none.f32");
    test_assert_contains(complaint, "No Vulkan");
    run_with(none, 0, "check hills.tarn.json");
    fails("eval hills.tarn.json base -o none.f32 --device abacus", "abacus", "devices");
}

static void test_formats_hold_the_same_floats(void **state)
{
    succeeds("eval hills.tarn.json base -o same.f32 --size 33x33");
    succeeds("eval hills.tarn.json base -o same.exr --size 33x33 --tile 16");
    succeeds("eval hills.tarn.json base -o other.tif --size 33x33 --set base.seed=8");
    g_autoptr(TarnGraph) graph = tarn_project_read("hills.tarn.json", NULL);
    g_autoptr(TestField) first = test_evaluate(graph, "base", 33, 33);
    g_autoptr(GBytes) floats = g_bytes_new(first->samples, test_count(first) * sizeof(float));
    assert_holds("same.f32", floats);
    g_autoptr(TarnRaster) raw = read_raster("same.f32");
    g_autoptr(TarnRaster) exr = read_raster("same.exr");
    assert_same_samples(raw, exr);
    test_set(&graph, "base.seed=8");
    g_autoptr(TestField) second = test_evaluate(graph, "base", 33, 33);
    g_autoptr(TarnRaster) tiff = read_raster("other.tif");
    assert_memory_equal(tiff->planes[0], second->samples, test_count(second) * sizeof(float));
}

static void test_build_gives_true_heights(void **state)
{
    succeeds("new built.tarn --from model.tif");
    succeeds("build built.tarn -o built");
    assert_int_equal(count_entries("built"), 4); /* with the note and the hidden ledger */
    g_autoptr(GBytes) text = contents_of("built/manifest.json");
    g_autoptr(GVariant) manifest =
        parse(g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text));
    assert_string_equal(tarn_object_text(manifest, "target"), "generic");
    g_autofree char *samples = tarn_json_print(tarn_object_get(manifest, "samples"));
    g_autofree char *size_m = tarn_json_print(tarn_object_get(manifest, "size_m"));
    assert_string_equal(samples, "[41, 31]");
    assert_string_equal(size_m, "[1200, 900]");
    GVariant *height = tarn_object_get(manifest, "height");
    double low = tarn_value_as_number(tarn_object_get(height, "min_m"));
    double level_m = (tarn_value_as_number(tarn_object_get(height, "max_m")) - low) / 65535;
    g_autofree char *path = g_build_filename(
        "built", g_variant_get_string(tarn_list_get(tarn_object_get(height, "files"), 0), NULL),
        NULL);
    g_autoptr(TarnRaster) png = read_raster(path);
    assert_near(png->full_scale, 65535, 0);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            assert_near(low + sample(png, column, row) * level_m, model_height(column, row),
                        0.501 * level_m);

    succeeds("build hills.tarn.json -o all --size 21");
    g_autoptr(TarnRaster) rock = read_raster("all/rock.png");
    assert_true(tarn_grid_equal(rock->grid, (TarnGrid){21, 16}));
}

static void test_render_draws_the_terrain(void **state)
{
    static const char *const dialects[] = {"-u TARN_GLES", "TARN_GLES=1"};
    for (size_t i = 0; i < G_N_ELEMENTS(dialects); i++) {
        run_with(dialects[i], 0, "render hills.tarn.json -o view.png --picture 96x64");
        g_autoptr(TarnRaster) picture = read_raster("view.png");
        assert_true(tarn_grid_equal(picture->grid, (TarnGrid){96, 64}));
        int edges = 0; /* the sky alone is smooth along a row */
        for (int row = 0; row < 64; row++)
            for (int column = 1; column < 96; column++)
                edges += fabs(sample(picture, column, row) - sample(picture, column - 1, row)) > 6;
        assert_true(edges > 200);
        g_unlink("view.png");
    }
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_wrong_usage_is_exit_2),
        cmocka_unit_test(test_lists),
        cmocka_unit_test(test_new_check_and_layers),
        cmocka_unit_test(test_load_keeps_the_dump),
        cmocka_unit_test(test_faulty_graphs),
        cmocka_unit_test(test_missing_and_damaged_projects),
        cmocka_unit_test(test_newer_projects),
        cmocka_unit_test(test_missing_and_damaged_rasters),
        cmocka_unit_test_teardown(test_unwritable_places, lift_limits),
        cmocka_unit_test_teardown(test_a_full_disk_leaves_earlier_files_whole, lift_limits),
        cmocka_unit_test(test_no_device),
        cmocka_unit_test(test_formats_hold_the_same_floats),
        cmocka_unit_test(test_build_gives_true_heights),
        cmocka_unit_test(test_render_draws_the_terrain),
    };
    return cmocka_run_group_tests(tests, make_fixtures, NULL);
}
