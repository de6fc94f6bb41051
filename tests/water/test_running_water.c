/* The shallow-water simulation, against closed forms, and the coast. */
#include "tests/water/scenes.h"

/* A bowl whose rim, 400 m from the middle, sheds water inward and outward. */
static double bowl(double x, double y)
{
    return 9000 - 0.2 * fabs(hypot(x - 500, y - 500) - 400);
}

static double level_ground(double x, double y)
{
    return 50;
}

static double falls_east(double x, double y)
{
    return 100 - 0.02 * x;
}

static double falls_north_east(double x, double y)
{
    return 100 - 0.02 * (x + y) / G_SQRT2;
}

static double valley(double x, double y)
{
    return 10 + 0.01 * y + 0.05 * fabs(x - 500);
}

static void a_spring_in_a_bowl_loses_nothing(void **state)
{
    g_autoptr(TarnGraph) graph = on_surface(
        1000, bowl, "water",
        JSON({"grid": 65, "start": "dry", "rain_mm_h": 0, "min_depth_m": 0, "duration_s": 600,
              "springs": [{"id": "a", "position": [700, 600], "discharge_m3_s": 30}, {"id": "outside", "position": [-5, 500]}]}));
    g_autoptr(TestField) depth = square(graph, "it.water_depth", 65);
    assert_near(test_summary(depth).volume / (30 * 600), 1, 1e-6);
    assert_near(test_summary(depth).least, 0, 0);
    assert_true(test_at_m(depth, 500, 500) > 5);
    assert_true(test_at_m(depth, 650, 575) > 0);
    assert_near(test_at_m(depth, 650, 425), 0, 0);
}

static void light_rain_is_not_rounded_away(void **state)
{
    g_autoptr(TarnGraph) graph = on_surface(
        1000, level_ground, "water",
        JSON({"grid": 65, "start": "dry", "rain_mm_h": 1, "min_depth_m": 0, "duration_s": 360}));
    g_autoptr(TestField) depth = square(graph, "it.water_depth", 65);
    assert_near(test_at_m(depth, 500, 500), 1e-4, 1e-6);
}

/* Steady sheet flow carries all the rain from above, at the depth that Manning's formula gives. */
static void sheet_flow_obeys_manning_in_any_direction(void **state)
{
    static const struct {
        TestSurface surface;
        double east, north, from_top_m;
    } slopes[] = {{falls_east, 1, 0, 500},
                  {falls_north_east, G_SQRT2 / 2, G_SQRT2 / 2, 500 * G_SQRT2}};
    for (size_t i = 0; i < G_N_ELEMENTS(slopes); i++) {
        g_autoptr(TarnGraph) graph =
            on_surface(1000, slopes[i].surface, "water",
                       JSON({"grid": 49, "start": "dry", "rain_mm_h": 360, "min_depth_m": 0, "roughness": 0.03, "duration_s": 2000}));
        g_autoptr(TestField) depth = square(graph, "it.water_depth", 49);
        g_autoptr(TestField) east = square(graph, "it.velocity_east", 49);
        g_autoptr(TestField) north = square(graph, "it.velocity_north", 49);
        double depth_m = test_at_m(depth, 500, 500);
        double speed = pow(depth_m, 2.0 / 3) * sqrt(0.02) / 0.03;
        assert_near(test_at_m(east, 500, 500), speed * slopes[i].east, 0.04 * speed);
        assert_near(test_at_m(north, 500, 500), speed * slopes[i].north, 0.04 * speed);
        /* On the diagonal, the nearer edges take some of it. */
        assert_between(speed * depth_m / (1e-4 * slopes[i].from_top_m), i ? 0.75 : 0.95, 1.03);
    }
}

static void a_settled_river_carries_its_spring(void **state)
{
    g_autoptr(TarnGraph) graph =
        on_surface(1000, valley, "water",
                   JSON({"grid": 65, "rain_mm_h": 0, "min_depth_m": 0, "springs": [{"id": "a", "position": [500, 900], "discharge_m3_s": 20}]}));
    g_autoptr(TestField) depth = square(graph, "it.water_depth", 65);
    g_autoptr(TestField) north = square(graph, "it.velocity_north", 65);
    g_autoptr(TestField) passed = square(graph, "it.passed", 65);
    g_autoptr(TestField) map = square(graph, "it.flow_map", 65);
    double discharge = 0;
    double passed_m3 = 0;
    for (int column = 0; column < 65; column++) {
        discharge -= test_at(north, column, 50) * test_at(depth, column, 50) * depth->step_m[0];
        passed_m3 += test_at(passed, column, 50) * depth->step_m[0];
    }
    assert_near(discharge, 20, 4);
    assert_near(passed_m3, 20 * 300, 4 * 300);
    assert_near(test_at(map, 32, 50), 0.5, 0.01);
    assert_near(test_at(map, 32, 65 + 50), 0.5 + test_at(north, 32, 50) / 8, 0.03);
    assert_near(test_at(map, 5, 65 + 50), 0.5, 0);
}

static void a_settled_lake_is_level_and_calm_on_finer_ground(void **state)
{
    g_autoptr(TarnGraph) graph = on_surface(1000, bowl, "water", JSON({"grid": 65}));
    g_autoptr(TestField) depth = square(graph, "it.water_depth", 201);
    g_autoptr(TestField) east = square(graph, "it.velocity_east", 201);
    double level = bowl(500, 500) + test_at_m(depth, 500, 500);
    assert_near(level, 8999, 1.1);
    for (int x = 150; x <= 850; x += 5) {
        assert_near(bowl(x, 500) + test_at_m(depth, x, 500), level, 0.02);
        assert_near(test_at_m(east, x, 500), 0, 0.02);
    }
    test_set(&graph, "it.rain_mm_h=0");
    assert_near(summary_of(graph, "it.water_depth", 65).most, 0, 0);
}

/* The shore runs north, with a headland at y = 1000 and 3000, and a bay between. */
static double shore_x(double y)
{
    return 2000 + 400 * cos(y * G_PI / 1000);
}

static double seaside(double x, double y)
{
    return 0.3 * (x - shore_x(y));
}

static double round_island(double x, double y)
{
    return 300 - 0.25 * hypot(x - 2000, y - 2000);
}

static void the_coast_measures_true_distances(void **state)
{
    g_autoptr(TarnGraph) graph =
        on_surface(4000, round_island, "coast",
                   JSON({"grid": 129, "beach_m": 0, "retreat_m": 0, "feature_m": 100}));
    g_autoptr(TestField) distance = square(graph, "it.distance", 129);
    for (int y = 0; y <= 4000; y += 125)
        for (int x = 0; x <= 4000; x += 125)
            assert_near(test_at_m(distance, x, y), 1200 - hypot(x - 2000, y - 2000), 5);
}

static void headlands_get_cliffs_and_bays_get_beaches(void **state)
{
    g_autoptr(TarnGraph) graph =
        on_surface(4000, seaside, "coast", JSON({"grid": 129, "feature_m": 1200}));
    g_autoptr(TestField) ground = square(graph, "it", 401);
    g_autoptr(TestField) beach = square(graph, "it.beach", 401);
    g_autoptr(TestField) cliff = square(graph, "it.cliff", 401);
    double steepest = 0;
    double marked = 0;
    for (int column = 150; column < 200; column++) {
        steepest = MAX(steepest, slope_deg(ground, column, 100));
        marked = MAX(marked, test_at(cliff, column, 100));
    }
    assert_between(steepest, 55, 75);
    assert_near(marked, 1, 0.01);
    assert_true(test_at_m(ground, shore_x(3000) + 50, 3000) < 0);

    assert_between(test_at_m(ground, shore_x(2000) - 50, 2000), 0, 4);
    assert_true(test_at_m(beach, shore_x(2000) - 50, 2000) > 0.9);
    assert_between(test_at_m(ground, shore_x(3000) - 200, 3000), -16, -5);
    assert_near(test_at_m(ground, 3800, 2000), seaside(3800, 2000), 1e-3);
    assert_near(test_at_m(ground, 200, 2000), seaside(200, 2000), 1e-3);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spring_in_a_bowl_loses_nothing),
        cmocka_unit_test(light_rain_is_not_rounded_away),
        cmocka_unit_test(sheet_flow_obeys_manning_in_any_direction),
        cmocka_unit_test(a_settled_river_carries_its_spring),
        cmocka_unit_test(a_settled_lake_is_level_and_calm_on_finer_ground),
        cmocka_unit_test(the_coast_measures_true_distances),
        cmocka_unit_test(headlands_get_cliffs_and_bays_get_beaches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
