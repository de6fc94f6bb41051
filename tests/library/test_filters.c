#include "tests/library/library.h"

static const double wavenumber = 2 * G_PI / 2048;

static double swell(double x, double y)
{
    return 100 * sin(wavenumber * x);
}

static double blurred_swell(double x, double y)
{
    return swell(x, y) * exp(-pow(wavenumber * 300, 2) / 2);
}

static double swell_detail(double x, double y)
{
    return 2 * (swell(x, y) - blurred_swell(x, y));
}

static double sharpened_swell(double x, double y)
{
    return swell(x, y) + swell_detail(x, y);
}

static void blur_and_sharpen_scale_a_wave_as_a_gaussian_does(void **state)
{
    assert_matches(filter(swell, "blur", JSON({"radius_m": 900})), blurred_swell, 1400, 0.5);
    assert_matches(filter(swell, "sharpen", JSON({"radius_m": 900, "amount": 2})), sharpened_swell,
                          1400, 1);
    assert_matches(filter(swell, "sharpen",
                          JSON({"radius_m": 900, "amount": 2, "mode": "high_pass"})), swell_detail,
                          1400, 1);
}

static double boxed_swell(double x, double y)
{
    return swell(x, y) * 2 / G_PI;
}

static void a_smear_is_a_box_along_its_direction_only(void **state)
{
    assert_matches(filter(swell, "smear", JSON({"length_m": 1024, "angle_deg": 90})), boxed_swell,
                          700, 0.6);
    assert_matches(filter(swell, "smear", JSON({"length_m": 1024, "angle_deg": 0})), swell, 0,
                          0.001);
}

static void a_smear_drags_values_along_the_slope(void **state)
{
    g_autoptr(TestField) down = filter(cone, "smear", JSON({"along": "downhill", "length_m": 800}));
    g_autoptr(TestField) up = filter(cone, "smear", JSON({"along": "uphill", "length_m": 800}));
    assert_near(test_at_m(down, 2048, 2560), cone(2048, 2560) + 200, 15);
    assert_near(test_at_m(up, 2048, 2560), cone(2048, 2560) - 200, 15);
}

static double levelled(double x, double y)
{
    return 10 - 10 * sqrt(CLAMP((ramp(x, y) - 500) / 2000, 0, 1));
}

static void levels_map_one_range_to_another(void **state)
{
    assert_matches(filter(ramp, "levels",
                          JSON({"in_low": 500, "in_high": 2500, "out_low": 10, "out_high": 0,
                                "gamma": 2, "clip": true})),
                          levelled, 0, 0.001);
}

static void a_curve_passes_its_points_and_keeps_relief_beyond(void **state)
{
    g_autoptr(TestField) field =
        filter(height_is_x, "curve",
               JSON({"low": 1024, "high": 5120, "curve": [[0, 0], [0.25, 0.7], [1, 0.75]]}));
    assert_near(test_at_m(field, 512, 0), 512, 0.01);
    assert_near(test_at_m(field, 2048, 0), 1024 + 0.7 * 4096, 0.01);
    assert_near(test_at_m(field, 6144, 0), 4096 + 1024, 0.01);
    for (int column = 1; column < SIDE; column++)
        assert_true(test_at(field, column, 0) >= test_at(field, column - 1, 0));
}

static double clamped(double x, double y)
{
    bool eased = fabs(ramp(x, y) - 100) < 50 || fabs(ramp(x, y) - 800) < 50;
    return eased ? NAN : CLAMP(ramp(x, y), 100, 800);
}

static void clamp_eases_only_near_its_limits(void **state)
{
    g_autoptr(TestField) field = filter(ramp, "clamp", "{}");
    assert_near(worst_error(field, clamped, 0), 0, 0.001);
    assert_near(test_summary(field).least, 100, 0);
    assert_near(test_summary(field).most, 800, 0);
}

static double squared(double x, double y)
{
    return 50 + pow(x / 100, 2);
}

static double stretched(double x, double y)
{
    return 1000 * pow(x / WORLD_M, 2);
}

static double evened(double x, double y)
{
    return 1000 * x / WORLD_M;
}

static void normalise_stretches_and_equalises(void **state)
{
    assert_matches(filter(squared, "normalise", "{}"), stretched, 0, 0.001);
    assert_matches(filter(squared, "normalise", JSON({"mode": "equalise"})), evened, 0, 2);
    assert_matches(filter(one, "normalise", "{}"), zero, 0, 0);
}

static double step_up(double x, double y)
{
    return x > 4000 ? 300 : 0;
}

static double spikes(double x, double y)
{
    return fmod(x, 1280) == 640 && fmod(y, 1280) == 640 ? 2000 : 0;
}

static double spiked_step(double x, double y)
{
    return step_up(x, y) + spikes(x, y);
}

static double spiked_swell(double x, double y)
{
    return swell(x, y) + spikes(x, y);
}

static double swell_between_spikes(double x, double y)
{
    return spikes(x, y) > 0 ? NAN : (float)swell(x, y);
}

static void a_median_removes_spikes_and_keeps_cliffs(void **state)
{
    assert_matches(filter(spiked_step, "median", JSON({"radius_m": 0})), step_up, 0, 0);
    assert_matches(filter(spiked_step, "median", JSON({"radius_m": 400})), step_up, 0, 0);
    g_autoptr(TestField) despiked =
        filter(spiked_swell, "median", JSON({"radius_m": 0, "tolerance": 30}));
    assert_near(worst_error(despiked, swell_between_spikes, 0), 0, 0);
    assert_near(worst_error(despiked, swell, 0), 0, 20);
}

static double banded(double x, double y)
{
    return 150 * round(ramp(x, y) / 150);
}

static void deband_recovers_a_ramp(void **state)
{
    g_autoptr(TestField) field = filter(banded, "deband", JSON({"step": 150, "radius_m": 700}));
    assert_near(worst_error(field, ramp, 1000), 0, 3);
    assert_near(worst_error(field, banded, 0), 0, 75.001);
}

static double disc(double x, double y)
{
    return from_middle(x, y) < 1500;
}

static double grown_disc(double x, double y)
{
    return fabs(from_middle(x, y) - 2500) < 1.5 * STEP_M ? NAN : from_middle(x, y) < 2500;
}

static double shrunk_disc(double x, double y)
{
    return fabs(from_middle(x, y) - 500) < 1.5 * STEP_M ? NAN : from_middle(x, y) < 500;
}

static double pitted_step(double x, double y)
{
    return step_up(x, y) - spikes(x, y);
}

static void growing_and_shrinking_are_round(void **state)
{
    assert_matches(filter(disc, "grow", JSON({"radius_m": 1000})), grown_disc, 0, 0);
    assert_matches(filter(disc, "grow", JSON({"radius_m": 1000, "mode": "erode"})), shrunk_disc, 0,
                          0);
    assert_matches(filter(spiked_step, "grow", JSON({"radius_m": 300, "mode": "open"})), step_up, 0,
                          0);
    assert_matches(filter(pitted_step, "grow", JSON({"radius_m": 300, "mode": "close"})), step_up,
                          0, 0);
}

static double moved_ramp(double x, double y)
{
    return ramp(x - 200, y);
}

static void a_warp_moves_no_farther_than_its_distance(void **state)
{
    assert_matches(filter(ramp, "warp", JSON({"by": "field"})), moved_ramp, 400, 0.01);
    g_autoptr(TestField) field = filter(height_is_x, "warp", "{}");
    assert_between(worst_error(field, height_is_x, 0), 100, 200);
}

static double treads(double x, double y)
{
    double level = ramp(x, y) / 400;
    return fabs(level - round(level)) < 0.43 ? 400 * round(level) : NAN;
}

static void terraces_are_level_and_never_overhang(void **state)
{
    assert_matches(filter(ramp, "terrace",
                          JSON({"step_m": 400, "flatness": 1, "uneven": 0, "wobble": 0})), treads,
                          0, 0.01);
    assert_matches(filter(ramp, "terrace", JSON({"flatness": 0})), ramp, 0, 0.001);
    g_autoptr(TestField) uneven = filter(ramp, "terrace", JSON({"uneven": 1, "wobble": 0}));
    for (int column = 1; column < SIDE; column++)
        assert_true(test_at(uneven, column, 9) > test_at(uneven, column - 1, 9));
    g_autoptr(TestField) tilted =
        filter(zero, "terrace",
               JSON({"step_m": 4000, "flatness": 1, "uneven": 0, "wobble": 0, "tilt_deg": 10}));
    assert_near(test_at_m(tilted, 4096, 0), -4096 * tan(10 * radian), 0.5);
}

static double site(double x, double y)
{
    double away = hypot(x - 3000, y - 5000);
    return away < 600 ? ramp(3000, 5000) + 20 : away > 1200 ? ramp(x, y) : NAN;
}

static double cutting(double x, double y)
{
    return from_middle(x, y) < 600 ? MIN(ramp(x, y), 1600) : NAN;
}

static void flatten_levels_a_site(void **state)
{
    assert_matches(filter(ramp, "flatten", JSON({"center": [3000, 5000], "height_m": 20})), site, 0,
                          0.3);
    assert_matches(filter(ramp, "flatten",
                          JSON({"level": "absolute", "height_m": 1600, "mode": "cut"})), cutting, 0,
                          0.001);
}

/* A quarter turn clockwise takes north to east. */
static double turned_ramp(double x, double y)
{
    return ramp(MIDDLE_M - (y - MIDDLE_M) / 2, MIDDLE_M + (x - 500 - MIDDLE_M) / 2);
}

static double flipped(double x, double y)
{
    return rolling(WORLD_M - x, y);
}

static double folded(double x, double y)
{
    return rolling(fabs(x - 2048), y);
}

static double wrapped(double x, double y)
{
    return rolling(fmod(x - 2048 + WORLD_M, WORLD_M), y);
}

static void transform_turns_scales_and_repeats(void **state)
{
    assert_matches(filter(ramp, "transform", JSON({"angle_deg": 90, "scale": 2, "east_m": 500})),
                          turned_ramp, 0, 0.01);
    assert_matches(filter(rolling, "transform", "{}"), rolling, 0, 0.001);
    assert_matches(filter(rolling, "transform", JSON({"flip": true})), flipped, 0, 0.001);
    assert_matches(filter(rolling, "transform", JSON({"east_m": 2048})), folded, 0, 0.001);
    assert_matches(filter(rolling, "transform", JSON({"east_m": 2048, "beyond": "tile"})), wrapped,
                          0, 0.001);
}

static void transformed_tiles_equal_the_whole(void **state)
{
    static const char *const beyond[] = {"extend", "mirror", "tile"};
    g_autoptr(TarnGraph) graph =
        graph_over(rolling, "in", "transform", JSON({"angle_deg": 37, "east_m": 2500}));
    for (int i = 0; i < 9; i++) {
        test_set(&graph, "it.beyond=%s", beyond[i % 3]);
        test_set(&graph, "it.scale=%s", i < 3 ? "0.2" : i < 6 ? "1" : "3");
        test_assert_same_in_tiles(graph, "it", (TarnGrid){90, 71}, 23);
    }
}

static double reflected(double x, double y)
{
    return fabs(x - y) < 300 ? NAN : rolling(MIN(x, y), MAX(x, y));
}

static void mirror_makes_both_halves_alike(void **state)
{
    assert_matches(filter(rolling, "mirror", JSON({"angle_deg": 45})), reflected, 0, 0.01);
    g_autoptr(TestField) field =
        filter(rolling, "mirror", JSON({"symmetry": "turn", "angle_deg": 20}));
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_near(field->samples[i], field->samples[SIDE * SIDE - 1 - i], 0.01);
}

static void edge_falloff_reaches_its_level_all_round(void **state)
{
    g_autoptr(TestField) field =
        filter(rolling, "edge_falloff", JSON({"level": -40, "width_m": 1000}));
    for (int i = 0; i < SIDE; i++) {
        for (int edge = 0; edge < SIDE; edge += SIDE - 1) {
            assert_near(test_at(field, i, edge), -40, 0);
            assert_near(test_at(field, edge, i), -40, 0);
        }
    }
    assert_near(worst_error(field, rolling, 2400), 0, 0.001);
}

static double from_circle(double x, double y)
{
    return from_middle(x, y) - 2000;
}

static double inside_circle(double x, double y)
{
    return MAX(-from_circle(x, y), 0);
}

static void distance_finds_an_outline_between_samples(void **state)
{
    /* Crossings lie up to a diagonal apart, so no error passes half of that. */
    double tolerance = WORLD_M / 512.0 / G_SQRT2;
    g_autoptr(TarnGraph) graph =
        graph_over(cone, "in", "distance", JSON({"threshold": 2000, "side": "signed"}));
    assert_matches(test_evaluate(graph, "it", 513, 513), from_circle, 0, tolerance);
    test_set(&graph, "it.side=inside");
    assert_matches(test_evaluate(graph, "it", 513, 513), inside_circle, 3000, 0.1);
}

static void distance_equals_a_search_of_every_crossing(void **state)
{
    enum { WIDTH = 41, HEIGHT = 27 };
    g_autoptr(TarnGraph) graph =
        test_graph(4000, 2630,
                   JSON({"id": "ground", "type": "noise", "params": {"feature_m": 900}},
             {"id": "it", "type": "distance", "inputs": {"in": "ground"},
              "params": {"threshold": 650, "side": "signed", "grid": 41}}));
    g_autoptr(TestField) ground = test_evaluate(graph, "ground", WIDTH, HEIGHT);
    g_autoptr(TestField) field = test_evaluate(graph, "it", WIDTH, HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        double nearest = INFINITY;
        for (int k = 0; k < 2 * WIDTH * HEIGHT; k++) {
            int down = k % 2;
            int x = k / 2 % WIDTH;
            int y = k / 2 / WIDTH;
            double a = test_at(ground, x, y) - 650;
            double b = test_at(ground, MIN(x + !down, WIDTH - 1), MIN(y + down, HEIGHT - 1)) - 650;
            if ((a > 0) != (b > 0))
                nearest =
                    MIN(nearest, hypot((x + !down * a / (a - b) - i % WIDTH) * field->step_m[0],
                                       (y + down * a / (a - b) - floor((double)i / WIDTH)) *
                                           field->step_m[1]));
        }
        assert_near(field->samples[i], ground->samples[i] > 650 ? -nearest : nearest, 0.001);
    }
}

static void a_switch_passes_on_the_selected_source(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(
        100, 100,
        JSON({"id": "a", "type": "constant", "params": {"value": 5}},
             {"id": "b", "type": "constant", "params": {"value": 7}},
             {"id": "it", "type": "switch", "inputs": {"source": "a", "source_3": "b"}}));
    static const double expected[] = {5, 0, 7};
    for (int i = 0; i < 3; i++) {
        test_set(&graph, "it.selected=%d", i + 1);
        g_autoptr(TestField) field = test_evaluate(graph, "it", 5, 5);
        assert_near(test_at(field, 2, 2), expected[i], 0);
    }
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blur_and_sharpen_scale_a_wave_as_a_gaussian_does),
        cmocka_unit_test(a_smear_is_a_box_along_its_direction_only),
        cmocka_unit_test(a_smear_drags_values_along_the_slope),
        cmocka_unit_test(levels_map_one_range_to_another),
        cmocka_unit_test(a_curve_passes_its_points_and_keeps_relief_beyond),
        cmocka_unit_test(clamp_eases_only_near_its_limits),
        cmocka_unit_test(normalise_stretches_and_equalises),
        cmocka_unit_test(a_median_removes_spikes_and_keeps_cliffs),
        cmocka_unit_test(deband_recovers_a_ramp),
        cmocka_unit_test(growing_and_shrinking_are_round),
        cmocka_unit_test(a_warp_moves_no_farther_than_its_distance),
        cmocka_unit_test(terraces_are_level_and_never_overhang),
        cmocka_unit_test(flatten_levels_a_site),
        cmocka_unit_test(transform_turns_scales_and_repeats),
        cmocka_unit_test(transformed_tiles_equal_the_whole),
        cmocka_unit_test(mirror_makes_both_halves_alike),
        cmocka_unit_test(edge_falloff_reaches_its_level_all_round),
        cmocka_unit_test(distance_finds_an_outline_between_samples),
        cmocka_unit_test(distance_equals_a_search_of_every_crossing),
        cmocka_unit_test(a_switch_passes_on_the_selected_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
