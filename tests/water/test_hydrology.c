/* Fill, lakes, flow, wetness and watersheds. */
#include "tests/water/flood.h"
#include "tests/water/scenes.h"

#include "nodes/processor.h"

/* A round hollow in a plateau at 100 m. It is 400 m in radius and 40 m deep. */
static double crater(double x, double y)
{
    return MIN(60 + 40 * pow(hypot(x - 500, y - 500) / 400, 2), 100);
}

static double falls_east(double x, double y)
{
    return 200 - 0.1 * x;
}

static double falls_south_west(double x, double y)
{
    return 10 + 0.1 * (x + y);
}

/* Two valleys that run south, at x = 250 and x = 750. */
static double two_valleys(double x, double y)
{
    return 10 + 0.02 * y + 0.4 * fabs(fabs(x - 500) - 250);
}

static void fill_equals_priority_flood(void **state)
{
    g_autoptr(TarnGraph) graph = on_mountains(3, "fill", JSON({"grid": 150}));
    g_autoptr(TestField) land = test_evaluate(graph, "land", 150, 111);
    g_autoptr(TestField) filled = test_evaluate(graph, "it", 150, 111);
    g_autoptr(TestField) depth = test_evaluate(graph, "it.depth", 150, 111);
    g_autofree double *levels = flood(land->grid, land->samples, -INFINITY, 0, NULL);
    for (size_t i = 0; i < test_count(land); i++) {
        assert_near(filled->samples[i], levels[i], 0);
        assert_near(depth->samples[i], filled->samples[i] - land->samples[i], 0);
    }
    assert_true(test_summary(depth).most > 50);
}

static void a_breach_drains_all_within_its_deepest_cut(void **state)
{
    static const double cuts_m[] = {30, 1e5};
    for (size_t k = 0; k < G_N_ELEMENTS(cuts_m); k++) {
        g_autoptr(TarnGraph) graph = on_mountains(3, "fill", JSON({"grid": 129, "mode": "breach"}));
        test_set(&graph, "it.max_cut_m=%g", cuts_m[k]);
        g_autoptr(TestField) result = square(graph, "it", 129);
        g_autofree double *levels = flood(result->grid, result->samples, -INFINITY, 0, NULL);
        for (size_t i = 0; i < test_count(result); i++)
            assert_near(result->samples[i], levels[i], 0);
        TestSummary change = summary_of(graph, "it.depth", 129);
        assert_between(-change.least, 29.9, cuts_m[k] + 1e-3);
        assert_true(k == 0 ? change.most > 0 : change.most == 0);
    }
}

static void a_lake_has_the_volume_of_its_hollow(void **state)
{
    g_autoptr(TarnGraph) graph = on_surface(1000, crater, "lakes", JSON({"grid": 129}));
    double full_m3 = G_PI * 400 * 400 * 40 / 2;
    assert_near(summary_of(graph, "it.water_depth", 200).volume, full_m3, 0.005 * full_m3);
    g_autoptr(TestField) unchanged = change_of(graph, 200);
    assert_near(test_summary(unchanged).rms, 0, 0);

    test_set(&graph, "it.fullness=0.25");
    assert_near(summary_of(graph, "it.water_depth", 200).volume, full_m3 / 16,
                0.005 * full_m3 / 16);
    g_autoptr(TestField) shore = square(graph, "it.shore", 201);
    assert_near(test_at_m(shore, 700, 500), 1, 0.02);
    assert_near(test_at_m(shore, 500, 715), 0.5, 0.03);
    assert_near(test_at_m(shore, 500 - 129, 500 - 172), 0.5, 0.06);
    assert_near(test_at_m(shore, 500, 500) + test_at_m(shore, 740, 500), 0, 0);
}

static double two_craters(double x, double y)
{
    return MIN(crater(2 * x, 2 * y - 500), crater(2 * x - 1000, 2 * y - 500));
}

static void only_hollows_that_the_mask_touches_fill(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(
        1000, 1000,
        JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
             {"id": "spot", "type": "gradient", "params": {"form": "radial", "center": [200, 500], "radius_m": 60, "height_m": 1}},
             {"id": "all", "type": "lakes", "inputs": {"in": "land"}, "params": {"grid": 65}},
             {"id": "it", "type": "lakes", "inputs": {"in": "land", "where": "spot"}, "params": {"grid": 65}}),
                                       test_surface(two_craters));
    g_autoptr(TestField) all = square(graph, "all.water_depth", 65);
    g_autoptr(TestField) one = square(graph, "it.water_depth", 65);
    assert_near(test_at_m(all, 750, 500), 40, 0.01);
    assert_near(test_at_m(one, 750, 500), 0, 0);
    assert_near(test_summary(one).mean, test_summary(all).mean / 2, 1e-3);
}

static void small_and_shallow_hollows_stay_dry(void **state)
{
    static const struct {
        const char *setting;
        bool wet;
    } cases[] = {{"min_size_m=690", true},
                 {"min_size_m=730", false},
                 {"min_depth_m=39", true},
                 {"min_depth_m=41", false}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TarnGraph) graph = on_surface(1000, crater, "lakes", JSON({"grid": 65}));
        test_set(&graph, "it.%s", cases[i].setting);
        assert_int_equal(summary_of(graph, "it.water_depth", 65).most > 0, cases[i].wet);
    }
}

/* Every wet sample has exactly the level of a lake on the node's own grid. */
static void lakes_are_flat_at_any_size(void **state)
{
    g_autoptr(TarnGraph) graph = on_mountains(7, "lakes", JSON({"grid": 129}));
    g_autoptr(TestField) land = square(graph, "land", 129);
    g_autofree double *brims = flood(land->grid, land->samples, 0, 0, NULL);
    g_autoptr(GHashTable) levels = g_hash_table_new(g_double_hash, g_double_equal);
    for (size_t i = 0; i < test_count(land); i++)
        if (brims[i] > land->samples[i])
            g_hash_table_add(levels, &brims[i]);
    double volume = summary_of(graph, "it.water_depth", 129).volume;
    assert_true(volume > 1e8);
    static const int sides[] = {50, 129, 300, 505};
    for (size_t k = 0; k < G_N_ELEMENTS(sides); k++) {
        g_autoptr(TestField) level = square(graph, "it.level", sides[k]);
        g_autoptr(TestField) depth = square(graph, "it.water_depth", sides[k]);
        for (size_t i = 0; i < test_count(level); i++)
            assert_true(depth->samples[i] == 0 ||
                        g_hash_table_contains(levels, &(double){level->samples[i]}));
        assert_near(test_summary(depth).volume, volume, 0.05 * volume);
    }
}

static void flow_runs_straight_down_a_plane(void **state)
{
    g_autoptr(TarnGraph) graph =
        on_surface(1000, falls_east, "flow", JSON({"grid": 101, "spread": 0}));
    g_autoptr(TestField) area = square(graph, "it.area", 101);
    g_autoptr(TestField) direction = square(graph, "it.direction", 101);
    for (int column = 1; column < 100; column++) {
        assert_near(test_at(area, column, 40), 100 * column, 1e-2);
        assert_near(test_at(direction, column, 40), 90, 1e-3);
    }
    g_autoptr(TarnGraph) slanted =
        on_surface(1000, falls_south_west, "flow", JSON({"grid": 101, "spread": 0}));
    g_autoptr(TestField) bearings = square(slanted, "it.direction", 101);
    assert_near(test_at(bearings, 30, 60), 225, 1e-3);
}

static void all_rain_reaches_the_edge(void **state)
{
    g_autoptr(TarnGraph) graph = on_mountains(7, "flow", JSON({"grid": 129}));
    g_autoptr(TestField) area = square(graph, "it.area", 129);
    double left_m2 = 0;
    for (int i = 0; i < 129 * 129; i++)
        left_m2 += flood_is_edge(area->grid, i) ? area->samples[i] : 0;
    assert_near(left_m2 / (129 * 129 * 64 * 64), 1, 1e-6);
}

static void flow_lines_follow_valleys_at_any_size(void **state)
{
    g_autoptr(TarnGraph) graph =
        on_surface(1000, two_valleys, "flow", JSON({"grid": 65, "full_m2": 1e5, "start_m2": 5000}));
    for (int side = 65; side <= 257; side = 2 * side - 1) {
        g_autoptr(TestField) lines = square(graph, "it", side);
        assert_true(test_at_m(lines, 250, 200) > 0.5);
        assert_near(test_at_m(lines, 400, 200) + test_at_m(lines, 500, 200), 0, 0);
    }
}

/* On a plane, the area above a metre of contour is the distance from the top. */
static void wetness_is_the_topographic_index(void **state)
{
    for (int grid = 65; grid <= 129; grid += 64) {
        g_autoptr(TarnGraph) graph = on_surface(1000, falls_east, "wetness", JSON({"seep_m": 120}));
        test_set(&graph, "it.grid=%d", grid);
        g_autoptr(TestField) index = square(graph, "it.index", 101);
        g_autoptr(TestField) mask = square(graph, "it", 101);
        for (int x = 300; x <= 700; x += 200)
            assert_near(test_at_m(index, x, 500), log(x / 0.1), 0.1);
        assert_true(test_at_m(mask, 700, 500) > test_at_m(mask, 300, 500) + 0.1);
    }
}

static void watersheds_meet_on_the_ridge(void **state)
{
    g_autoptr(TarnGraph) graph =
        on_surface(1000, two_valleys, "watersheds", JSON({"grid": 65, "min_size_m": 400}));
    g_autoptr(TestField) labels = square(graph, "it", 201);
    g_autoptr(TestField) divides = square(graph, "it.divides", 201);
    double west = test_at_m(labels, 250, 500);
    double east = test_at_m(labels, 750, 500);
    assert_true(west > 0 && east > 0 && west != east);
    double strongest = 0;
    for (int x = 50; x <= 950; x += 5) {
        if (abs(x - 500) > 40) {
            assert_near(test_at_m(labels, x, 700), x < 500 ? west : east, 0);
            assert_near(test_at_m(divides, x, 700), 0, 0);
        }
        strongest = MAX(strongest, test_at_m(divides, x, 700));
    }
    assert_near(strongest, 1, 0.01);
}

static guint count_labels(const TarnGraph *graph, int side)
{
    g_autoptr(TestField) labels = square(graph, "it", side);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < test_count(labels); i++)
        g_hash_table_add(seen, GINT_TO_POINTER((int)(labels->samples[i] * 0x1p24)));
    return g_hash_table_size(seen);
}

static void tributaries_split_and_labels_are_never_blended(void **state)
{
    g_autoptr(TarnGraph) graph = on_mountains(7, "watersheds", JSON({"grid": 129, "split": false}));
    guint rivers = count_labels(graph, 129);
    assert_int_equal(count_labels(graph, 300), rivers);
    test_set(&graph, "it.split=true");
    assert_true(count_labels(graph, 129) > 2 * rivers);
}

static void the_drainage_kernels_give_the_serial_results(void **state)
{
    static const char *const cases[][3] = {
        {"fill", "it", JSON({"grid": 65, "mode": "breach"})},
         {"lakes", "it.level", JSON({"grid": 65})},
          {"flow", "it.area", JSON({"grid": 65})}, {"watersheds", "it", JSON({"grid": 65})},
                                                    {"water", "it.water_depth", JSON({"grid": 65})},
                                                    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TarnGraph) graph = on_mountains(7, cases[i][0], cases[i][2]);
        tarn_engine_clear_cache(test_engine());
        g_autoptr(TestField) serial = square(graph, cases[i][1], 65);
        tarn_engine_clear_cache(test_engine());
        tarn_force_kernels(true);
        g_autoptr(TestField) kernels = square(graph, cases[i][1], 65);
        tarn_force_kernels(false);
        assert_true(test_identical(serial, kernels));
    }
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fill_equals_priority_flood),
        cmocka_unit_test(a_breach_drains_all_within_its_deepest_cut),
        cmocka_unit_test(a_lake_has_the_volume_of_its_hollow),
        cmocka_unit_test(only_hollows_that_the_mask_touches_fill),
        cmocka_unit_test(small_and_shallow_hollows_stay_dry),
        cmocka_unit_test(lakes_are_flat_at_any_size),
        cmocka_unit_test(flow_runs_straight_down_a_plane),
        cmocka_unit_test(all_rain_reaches_the_edge),
        cmocka_unit_test(flow_lines_follow_valleys_at_any_size),
        cmocka_unit_test(wetness_is_the_topographic_index),
        cmocka_unit_test(watersheds_meet_on_the_ridge),
        cmocka_unit_test(tributaries_split_and_labels_are_never_blended),
        cmocka_unit_test(the_drainage_kernels_give_the_serial_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
