/* The terrain library: steering, seams, repeats and files. */
#include "tests/support.h"

static double eastward(double x, double y)
{
    return x / 32000;
}

static TarnGraph *library(const char *patches)
{
    return test_graph(32000, 32000,
                      JSON({"id": "base", "type": "constant", "params": {"value": 500}},
             {"id": "east", "type": "_surface", "params": {"which": %d}},
             {"id": "it", "type": "terrain_library", "inputs": {"in": "base", "guide": "east"},
              "params": {"grid": 65, "mixing": 0, "patches": [%s]}}),
                                         test_surface(eastward), patches);
}

static double relief_of_columns(const TestField *field, int first, int count)
{
    double sum = 0;
    for (int row = 0; row < field->grid.height; row++)
        for (int column = first; column < first + count; column++)
            sum += pow(test_at(field, column, row) - 500, 2);
    return sqrt(sum / count / field->grid.height);
}

static void the_guide_chooses_the_patches_and_their_climates(void **state)
{
    g_autoptr(TarnGraph) graph =
        library(JSON({"id": "a", "guide": 0, "relief_m": 0, "warmth_c": 8},
                                              {"id": "b", "guide": 1, "relief_m": 600, "damp": 0.5}));
    g_autoptr(TestField) heights = test_evaluate(graph, "it", 257, 257);
    assert_near(relief_of_columns(heights, 0, 110), 0, 0);
    assert_between(relief_of_columns(heights, 147, 110), 600 / 8.0, 600 / 3.0);
    g_autoptr(TestField) warmer = test_evaluate(graph, "it.warmer", 257, 257);
    g_autoptr(TestField) damper = test_evaluate(graph, "it.damper", 257, 257);
    assert_between(test_at_m(warmer, 5000, 9000), 7, 8);
    assert_between(test_at_m(warmer, 27000, 9000), -1, 0);
    assert_near(test_at_m(damper, 5000, 9000), 0, 0.15);
    assert_near(test_at_m(damper, 27000, 9000), 0.5, 0.15);

    g_autoptr(TestField) flow = test_evaluate(graph, "it.flow", 257, 257);
    assert_true(test_correlation(flow, heights) < -0.2);
}

static void write_bumps(const char *path, double tilt, double scale)
{
    uint16_t samples[65][65];
    for (int y = 0; y < 65; y++)
        for (int x = 0; x < 65; x++)
            samples[y][x] =
                (uint16_t)lround(20000 + tilt * x + scale * cos(x * G_PI / 8) * cos(y * G_PI / 8));
    assert_true(g_file_set_contents(path, (char *)samples, sizeof samples, NULL));
}

static TarnGraph *bumps(const char *path)
{
    g_autofree char *row =
        g_strdup_printf(JSON({"id": "a", "source": "file", "file": "%s", "relief_m": 200}), path);
    return library(row);
}

/* A seam is a step that stays as large however finely it is sampled. */
static double largest_step(const TarnGraph *graph, int side)
{
    g_autoptr(TestField) field = test_evaluate(graph, "it", side, side);
    double most = 0;
    for (int row = 1; row < side; row++)
        for (int column = 1; column < side; column++)
            most = MAX(most, hypot(test_at(field, column, row) - test_at(field, column - 1, row),
                                   test_at(field, column, row) - test_at(field, column, row - 1)));
    return most;
}

static void patches_meet_without_seams_and_keep_their_relief(void **state)
{
    write_bumps("bumps.r16", 0, 9000);
    g_autoptr(TarnGraph) graph = bumps("bumps.r16");
    g_autoptr(TestField) field = test_evaluate(graph, "it", 513, 513);
    assert_near(test_summary(field).mean, 500, 3);
    assert_near(test_summary(field).deviation, 50, 3); /* a quarter of the bumps' range */
    test_set(&graph, "it.patch_m=40000");
    assert_near(largest_step(graph, 513) / largest_step(graph, 257), 0.5, 0.05);
}

static void a_file_is_normalised(void **state)
{
    write_bumps("level.r16", 0, 9000);
    write_bumps("tilted.r16", 300, 4000);
    g_autoptr(TarnGraph) level = bumps("level.r16");
    g_autoptr(TarnGraph) tilted = bumps("tilted.r16");
    g_autoptr(TestField) a = test_evaluate(level, "it", 257, 257);
    g_autoptr(TestField) b = test_evaluate(tilted, "it", 257, 257);
    g_autoptr(TestField) difference = test_difference(a, b);
    assert_near(test_summary(difference).rms, 0, 0.05);
}

static void offsets_from_files_reach_the_climate(void **state)
{
    write_bumps("bumps.r16", 0, 9000);
    write_bumps("grey.r16", 0, 0);
    g_autoptr(TarnGraph) graph = test_graph(
        8000, 8000,
        JSON({"id": "base", "type": "constant", "params": {"value": 500}},
             {"id": "it", "type": "terrain_library", "inputs": {"in": "base"}, "params": {"grid": 65, "patches": [
                 {"id": "a", "source": "file", "file": "bumps.r16", "flow_file": "bumps.r16",
                  "temperature_file": "grey.r16", "humidity_file": "grey.r16"}]}},
             {"id": "plain", "type": "climate", "inputs": {"terrain": "it"}, "params": {"grid": 65}},
             {"id": "colder", "type": "climate", "inputs": {"terrain": "it", "warmer": "it.warmer"}, "params": {"grid": 65}},
             {"id": "drier", "type": "climate", "inputs": {"terrain": "it", "damper": "it.damper"}, "params": {"grid": 65}}));
    static const char *const ports[][2] = {{"colder", "plain"},
                                           {"drier.humidity", "plain.humidity"}};
    for (int i = 0; i < 2; i++) {
        g_autoptr(TestField) with = test_evaluate(graph, ports[i][0], 65, 65);
        g_autoptr(TestField) without = test_evaluate(graph, ports[i][1], 65, 65);
        assert_near(test_summary(with).mean - test_summary(without).mean,
                    (20000 / 65535.0 - 0.5) * (i ? 1 : 20), 1e-3);
    }
    g_autoptr(TestField) heights = test_evaluate(graph, "it", 65, 65);
    g_autoptr(TestField) flow = test_evaluate(graph, "it.flow", 65, 65);
    assert_true(test_correlation(flow, heights) > 0.95);
}

static void even_one_patch_does_not_repeat(void **state)
{
    enum { SIDE = 257, MOST = 64, KEPT = SIDE - 2 * MOST, NEAR = 12 };
    g_autoptr(TarnGraph) graph = library(JSON({"id": "a", "source": "mountains"}));
    g_autoptr(TestField) field = test_evaluate(graph, "it", SIDE, SIDE);
    TestSummary summary = test_summary(field);
    for (int down = 0; down <= MOST; down++) {
        for (int right = down < NEAR ? NEAR : -MOST; right <= MOST; right++) {
            double sum = 0;
            for (int y = MOST; y < MOST + KEPT; y += 3)
                for (int x = MOST; x < MOST + KEPT; x += 3)
                    sum += (test_at(field, x, y) - summary.mean) *
                           (test_at(field, x + right, y + down) - summary.mean);
            assert_near(sum / pow(KEPT / 3.0 * summary.deviation, 2), 0, 0.2);
        }
    }
}

static void assert_refused(const char *patches, const char *words)
{
    g_autoptr(TarnGraph) graph = library(patches);
    test_assert_fault(graph, "it", (TarnGrid){9, 9}, words);
}

static void bad_patches_are_named(void **state)
{
    assert_refused(JSON({"id": "a"}, {"id": "b", "source": "file"}), "patch 2");
    assert_refused(JSON({"id": "a", "source": "file", "file": "gone.png"}), "gone.png");
    g_autoptr(GString) many = g_string_new(JSON({"id": "a"}));
    for (int i = 0; i < 16; i++)
        g_string_append_printf(many, ", {\"id\": \"p%d\"}", i);
    assert_refused(many->str, "17 patches");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_guide_chooses_the_patches_and_their_climates),
        cmocka_unit_test(patches_meet_without_seams_and_keep_their_relief),
        cmocka_unit_test(a_file_is_normalised),
        cmocka_unit_test(even_one_patch_does_not_repeat),
        cmocka_unit_test(offsets_from_files_reach_the_climate),
        cmocka_unit_test(bad_patches_are_named)};
    test_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
