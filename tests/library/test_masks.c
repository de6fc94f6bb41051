#include "tests/library/library.h"

#include "nodes/processor.h"

enum { BALL_M = 7000 };

static double ball(double x, double y)
{
    return sqrt(pow(BALL_M, 2) - pow(from_middle(x, y), 2)) - 4000;
}

static double ball_slope(double x, double y)
{
    return asin(from_middle(x, y) / BALL_M) / radian;
}

static double cone_slope(double x, double y)
{
    return from_middle(x, y) < 1000 ? NAN : atan(0.5) / radian;
}

static void slope_of_a_cone_and_a_sphere(void **state)
{
    assert_matches(analyse(cone, "slope", "{}", "it.degrees"), cone_slope, STEP_M, 0.03);
    g_autoptr(TarnGraph) graph = graph_over(ball, "terrain", "slope", "{}");
    assert_matches(test_evaluate(graph, "it.degrees", 257, 257), ball_slope, STEP_M, 0.01);
    g_autoptr(TestField) mask = analyse(ball, "slope", "{}", "it");
    assert_near(test_at_m(mask, MIDDLE_M + 2800, MIDDLE_M), 0, 0);
    assert_near(test_at_m(mask, MIDDLE_M + 3500, MIDDLE_M), 0.5, 0.04);
    assert_near(test_at_m(mask, 640, 640), 1, 0);
}

static void slope_on_the_processor_equals_its_kernel(void **state)
{
    const char *settings[] = {"", JSON("low_deg": 0, "high_deg": 50, "invert": true)};
    for (int i = 0; i < 4; i++) {
        g_autoptr(TarnGraph) graph = test_graph(
            900, 700,
            JSON({"id": "land", "type": "noise", "params": {"feature_m": 300, "height_m": 900}},
                 {"id": "it", "type": "slope", "inputs": {"terrain": "land"}, "params": {%s}}),
                   settings[i / 2]);
        TestField *ways[2];
        for (int forced = 1; forced >= 0; forced--) {
            tarn_force_kernels(forced);
            tarn_engine_clear_cache(test_engine());
            ways[forced] = test_evaluate(graph, i % 2 ? "it" : "it.degrees", 131, 67);
        }
        TestSummary span = test_summary(ways[1]);
        assert_true(i % 2 ? span.most - span.least == 1 : span.least < 20 && span.most > 70);
        for (size_t k = 0; k < test_count(ways[0]); k++)
            assert_near(ways[0]->samples[k], ways[1]->samples[k], 2e-4);
        test_field_free(ways[0]);
        test_field_free(ways[1]);
    }
}

static double outward(double x, double y)
{
    bool ambiguous = from_middle(x, y) < 1000 || (x == MIDDLE_M && y > MIDDLE_M);
    return ambiguous ? NAN : fmod(atan2(x - MIDDLE_M, y - MIDDLE_M) / radian + 360, 360);
}

static void aspect_of_a_cone_and_a_sphere(void **state)
{
    assert_matches(analyse(cone, "aspect", JSON({"scale_m": 0}), "it.degrees"), outward, STEP_M,
                           0.03);
    assert_matches(analyse(ball, "aspect", JSON({"scale_m": 0}), "it.degrees"), outward, STEP_M,
                           0.01);
    assert_matches(analyse(one, "aspect", JSON({"low_deg": 0, "high_deg": 360}), "it"), zero, 0, 0);
    g_autoptr(TestField) north =
        analyse(cone, "aspect", JSON({"low_deg": 315, "high_deg": 45}), "it");
    assert_near(test_at_m(north, MIDDLE_M, 6144), 1, 0);
    assert_near(test_at_m(north, 2048, 6144), 0.5, 0.001);
    assert_near(test_at_m(north, 6144, 6144), 0.5, 0.001);
    assert_near(test_at_m(north, MIDDLE_M, 2048), 0, 0);
}

static TestField *curvature(TestSurface surface, const char *kind)
{
    g_autofree char *params = g_strdup_printf(JSON({"kind": "%s", "scale_m": 0}), kind);
    return analyse(surface, "curvature", params, "it.curvature");
}

static double ball_bend(double x, double y)
{
    return 1000.0 / BALL_M;
}

static double ball_hollow(double x, double y)
{
    return -ball_bend(x, y);
}

static double cone_across(double x, double y)
{
    return from_middle(x, y) < 1000 ? NAN : 1000 * sin(atan(0.5)) / from_middle(x, y);
}

static double cone_mean(double x, double y)
{
    return cone_across(x, y) / 2;
}

static double cone_down(double x, double y)
{
    return 0 * cone_across(x, y);
}

static void curvature_of_a_cone_and_a_sphere(void **state)
{
    static const char *const kinds[] = {"mean", "plan", "profile", "ridges"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        assert_matches(curvature(ball, kinds[i]), ball_bend, 0, 0.0005);
    assert_matches(curvature(ball, "valleys"), ball_hollow, 0, 0.0005);
    assert_matches(curvature(cone, "plan"), cone_across, STEP_M, 0.002);
    assert_matches(curvature(cone, "ridges"), cone_across, STEP_M, 0.002);
    assert_matches(curvature(cone, "mean"), cone_mean, STEP_M, 0.002);
    assert_matches(curvature(cone, "profile"), cone_down, STEP_M, 0.002);
    assert_matches(curvature(ramp, "mean"), zero, 0, 0.0005);
}

static void masks_agree_across_sizes(void **state)
{
    static const char *const masks[][2] = {
        {"slope", JSON({"scale_m": 130, "low_deg": 15})},
         {"aspect", JSON({"scale_m": 130})},
          {"curvature", JSON({"scale_m": 130})}, {"relief", "{}"},
           {"roughness", JSON({"radius_m": 600, "low_m": 30, "softness_m": 40})},
            {"shore", JSON({"water_m": 400, "grid": 129})},
            };
    for (size_t i = 0; i < G_N_ELEMENTS(masks); i++) {
        g_autoptr(TarnGraph) graph = graph_over(rolling, "terrain", masks[i][0], masks[i][1]);
        g_autoptr(TestField) coarse = evaluate(graph, "it");
        g_autoptr(TestField) fine = test_evaluate(graph, "it", 513, 513);
        assert_true(test_summary(coarse).deviation > 0.1);
        assert_near(mean_difference(coarse, fine), 0, 0.01);
    }
}

static void a_range_is_half_way_at_its_limits(void **state)
{
    g_autoptr(TestField) mask =
        analyse(height_is_x, "height_range",
                JSON({"low_m": 2048, "high_m": 4096, "softness_m": 512}), "it");
    static const double expected[][2] = {{1792, 0}, {2048, 0.5}, {2304, 1},
                                         {3840, 1}, {4096, 0.5}, {4352, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_near(test_at_m(mask, expected[i][0], 0), expected[i][1], 1e-6);
}

static void threshold_keeps_what_lies_above(void **state)
{
    g_autoptr(TestField) hard =
        filter(height_is_x, "threshold", JSON({"level": 2048, "softness": 0}));
    assert_near(test_at_m(hard, 2048, 0), 0, 0);
    assert_near(test_at_m(hard, 2112, 0), 1, 0);
    g_autoptr(TestField) soft =
        filter(height_is_x, "threshold", JSON({"level": 2048, "softness": 256, "invert": true}));
    assert_near(test_at_m(soft, 1920, 0), 1, 0);
    assert_near(test_at_m(soft, 2048, 0), 0.5, 1e-6);
}

static double dome(double x, double y)
{
    return -1e-4 * pow(from_middle(x, y), 2);
}

static double dome_relief(double x, double y)
{
    return 2e-4 * 300 * 300;
}

static double washboard(double x, double y)
{
    return ramp(x, y) + 10 * sin(2 * G_PI * x / 400);
}

static double washboard_roughness(double x, double y)
{
    return 10 / G_SQRT2;
}

static void relief_and_roughness_ignore_an_even_slope(void **state)
{
    static const char params[] = JSON({"radius_m": 900});
    assert_matches(analyse(ramp, "relief", params, "it.relief"), zero, 1400, 0.01);
    assert_matches(analyse(dome, "relief", params, "it.relief"), dome_relief, MIDDLE_M, 0.6);
    assert_matches(analyse(washboard, "roughness", params, "it.roughness"), washboard_roughness,
                   2000, 0.1);
}

static double inland(double x, double y)
{
    return fabs(from_middle(x, y) - 3000) < 300 ? NAN : 3000 - from_middle(x, y);
}

static void shore_measures_from_the_waterline(void **state)
{
    g_autoptr(TarnGraph) graph = graph_over(cone, "terrain", "shore", JSON({"water_m": 1500}));
    assert_matches(test_evaluate(graph, "it.distance", 513, 513), inland, 0, 0.3);
    g_autoptr(TestField) beach = evaluate(graph, "it");
    assert_near(test_summary(beach).volume / (G_PI * (3100.0 * 3100 - 2880.0 * 2880)), 1, 0.01);
    assert_matches(analyse(one, "shore", "{}", "it"), zero, 0, 0);
}

static double ring_wall(double x, double y)
{
    return fabs(from_middle(x, y) - 950) <= 50 ? 60 : 0;
}

/* From 100 m up, a wall 60 m high that ends at 1000 m hides the ground out to 2500 m. */
static double seen_past_the_wall(double x, double y)
{
    double away = from_middle(x, y);
    return away < 850 || away > 2550 ? 1 : away > 1100 && away < 2400 ? 0 : NAN;
}

static void a_wall_hides_the_ground_behind_it(void **state)
{
    g_autoptr(TarnGraph) graph = graph_over(ring_wall, "terrain", "visibility",
                                            JSON({"eye_m": 100, "target_m": 0, "softness_m": 0}));
    assert_matches(test_evaluate(graph, "it", 513, 513), seen_past_the_wall, 0, 0);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slope_of_a_cone_and_a_sphere),
        cmocka_unit_test(slope_on_the_processor_equals_its_kernel),
        cmocka_unit_test(aspect_of_a_cone_and_a_sphere),
        cmocka_unit_test(curvature_of_a_cone_and_a_sphere),
        cmocka_unit_test(masks_agree_across_sizes),
        cmocka_unit_test(a_range_is_half_way_at_its_limits),
        cmocka_unit_test(threshold_keeps_what_lies_above),
        cmocka_unit_test(relief_and_roughness_ignore_an_even_slope),
        cmocka_unit_test(shore_measures_from_the_waterline),
        cmocka_unit_test(a_wall_hides_the_ground_behind_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
