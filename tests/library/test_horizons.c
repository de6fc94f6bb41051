#include "tests/library/library.h"

static double wall(double x, double y)
{
    return x >= 1024 && x <= 1536 ? 1000 : 0;
}

static double shadow_length_m(const TestField *field)
{
    int dark = 0;
    for (int column = 0; column < field->grid.width; column++)
        dark += test_at(field, column, field->grid.height / 2) < 0.5;
    return dark * field->step_m[0];
}

static void a_walls_shadow_has_its_length(void **state)
{
    g_autoptr(TarnGraph) graph = graph_over(wall, "terrain", "sun", "{}");
    for (int azimuth = 230; azimuth <= 310; azimuth += 20) {
        for (int elevation = 20; elevation <= 60; elevation += 20) {
            test_set(&graph, "it.azimuth_deg=%d", azimuth);
            test_set(&graph, "it.elevation_deg=%d", elevation);
            g_autoptr(TestField) field = evaluate(graph, "it");
            assert_near(shadow_length_m(field),
                        -1000 * sin(azimuth * radian) / tan(elevation * radian), STEP_M);
            assert_near(test_at_m(field, 1664, MIDDLE_M), 0, 0);
            assert_near(test_at_m(field, 512, MIDDLE_M), 1, 0);
        }
    }
}

/* Long enough that the sweep takes several passes, and finer than the grid in the second case. */
static void a_far_wall_shades_a_long_world_and_its_tiles(void **state)
{
    g_autoptr(TarnGraph) graph =
        test_graph(WORLD_M, 64,
                   JSON({"id": "ground", "type": "_surface", "params": {"which": %d}},
             {"id": "it", "type": "sun", "inputs": {"terrain": "ground"},
              "params": {"azimuth_deg": 270, "elevation_deg": 10}}),
                          test_surface(wall));
    for (int grid = 2049; grid >= 513; grid -= 1536) {
        test_set(&graph, "it.grid=%d", grid);
        g_autoptr(TestField) field = test_evaluate(graph, "it", 2049, 17);
        assert_near(shadow_length_m(field), 1000 / tan(10 * radian), 8);
        test_assert_same_in_tiles(graph, "it", (TarnGrid){2049, 17}, 300);
    }
}

/* By walking the true surface toward the sun. */
static double horizon_deg(double x, double y, double azimuth_deg)
{
    double highest = -INFINITY;
    for (double away = 16;; away += 16) {
        double east = x + away * sin(azimuth_deg * radian);
        double north = y + away * cos(azimuth_deg * radian);
        if (MAX(fabs(east - MIDDLE_M), fabs(north - MIDDLE_M)) > MIDDLE_M)
            return atan(highest) / radian;
        highest = MAX(highest, (rolling(east, north) - rolling(x, y)) / away);
    }
}

static void shadows_match_a_ray_march_from_every_side(void **state)
{
    g_autoptr(TarnGraph) graph = graph_over(rolling, "terrain", "sun", JSON({"elevation_deg": 12}));
    for (int i = 0; i < 20; i++) {
        int azimuth = i * 54 % 360;
        test_set(&graph, "it.azimuth_deg=%d", azimuth);
        test_set(&graph, "it.grid=%d", i % 3 ? 2049 : 257);
        g_autoptr(TestField) field = test_evaluate(graph, "it", 513, 513);
        assert_between(test_summary(field).mean, 0.2, 0.9);
        for (int x = 256; x < WORLD_M; x += 384) {
            for (int y = 256; y < WORLD_M; y += 384) {
                double clearance = 12 - horizon_deg(x, y, azimuth);
                if (fabs(clearance) > 3)
                    assert_near(test_at_m(field, x, y), clearance > 0, 0);
            }
        }
    }
}

static double valley(double x, double y)
{
    return fabs(x - MIDDLE_M) * tan(35 * radian);
}

static void a_v_valley_hides_two_wedges_of_sky(void **state)
{
    g_autoptr(TarnGraph) graph =
        graph_over(valley, "terrain", "occlusion", JSON({"directions": 64}));
    g_autoptr(TestField) whole = test_evaluate(graph, "it.sky", 129, 129);
    assert_near(test_at_m(whole, MIDDLE_M, MIDDLE_M), 1 - 2 * 35 / 180.0, 0.002);
    test_set(&graph, "it.grid=65");
    g_autoptr(TestField) refined = test_evaluate(graph, "it.sky", 129, 129);
    assert_near(test_at_m(refined, MIDDLE_M, MIDDLE_M), 1 - 2 * 35 / 180.0, 0.002);
    assert_matches(analyse(one, "occlusion", "{}", "it.sky"), one, 0, 1e-6);
}

static void occlusion_hardly_changes_beyond_its_grid(void **state)
{
    g_autoptr(TarnGraph) graph = graph_over(rolling, "terrain", "occlusion", "{}");
    g_autoptr(TestField) whole = test_evaluate(graph, "it.sky", 513, 513);
    test_set(&graph, "it.grid=257");
    g_autoptr(TestField) refined = test_evaluate(graph, "it.sky", 513, 513);
    assert_near(mean_difference(whole, refined), 0, 0.003);
}

static void a_days_light_on_a_plain_follows_the_latitude(void **state)
{
    g_autoptr(TarnGraph) graph =
        graph_over(one, "terrain", "sun", JSON({"span": "day", "moments": 32}));
    for (int latitude = -60; latitude <= 60; latitude += 30) {
        test_set(&graph, "it.latitude_deg=%d", latitude);
        g_autoptr(TestField) light = test_evaluate(graph, "it.light", 9, 9);
        assert_near(test_at(light, 4, 4), 2 / G_PI * cos(latitude * radian), 0.001);
    }
    test_set(&graph, "it.latitude_deg=80");
    test_set(&graph, "it.day=172");
    assert_matches(test_evaluate(graph, "it", 9, 9), one, 0, 1e-5);
    test_set(&graph, "it.day=355");
    assert_matches(test_evaluate(graph, "it", 9, 9), zero, 0, 0);
}

static void the_sunny_side_changes_with_the_hemisphere(void **state)
{
    g_autoptr(TestField) north =
        analyse(cone, "sun", JSON({"span": "day", "latitude_deg": 70}), "it");
    g_autoptr(TestField) south =
        analyse(cone, "sun", JSON({"span": "day", "latitude_deg": -70}), "it");
    assert_true(test_at_m(north, MIDDLE_M, 3000) > 0.95 && test_at_m(north, MIDDLE_M, 5200) < 0.4);
    assert_true(test_at_m(south, MIDDLE_M, 5200) > 0.95 && test_at_m(south, MIDDLE_M, 3000) < 0.4);
}

static void wind_strikes_one_flank_and_spares_the_lee(void **state)
{
    static const char westerly[] = JSON({"angle_deg": 90, "spread_deg": 0});
    g_autoptr(TestField) flanks = analyse(cone, "wind", westerly, "it.exposure");
    assert_near(test_at_m(flanks, 2048, MIDDLE_M), atan(0.5) / radian, 0.02);
    assert_near(test_at_m(flanks, 6144, MIDDLE_M), -atan(0.5) / radian, 0.02);
    g_autoptr(TestField) lee = analyse(wall, "wind", westerly, "it.exposure");
    assert_near(test_at_m(lee, 1536 + 2048, MIDDLE_M), -atan(1000 / 2048.0) / radian, 0.02);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walls_shadow_has_its_length),
        cmocka_unit_test(a_far_wall_shades_a_long_world_and_its_tiles),
        cmocka_unit_test(shadows_match_a_ray_march_from_every_side),
        cmocka_unit_test(a_v_valley_hides_two_wedges_of_sky),
        cmocka_unit_test(occlusion_hardly_changes_beyond_its_grid),
        cmocka_unit_test(a_days_light_on_a_plain_follows_the_latitude),
        cmocka_unit_test(the_sunny_side_changes_with_the_hemisphere),
        cmocka_unit_test(wind_strikes_one_flank_and_spares_the_lee),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
