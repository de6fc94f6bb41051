#include "tests/library/library.h"

static void noise_stays_in_its_range_and_fills_it(void **state)
{
    static const char *const forms[] = {"fractal", "ridged", "billow", "damped"};
    static const char *const bases[] = {"gradient", "simplex", "value", "cellular"};
    g_autoptr(TarnGraph) graph =
        graph_over(NULL, NULL, "noise", JSON({"feature_m": 900, "base_m": 200}));
    for (int i = 0; i < 16; i++) {
        test_set(&graph, "it.form=%s", forms[i % 4]);
        test_set(&graph, "it.basis=%s", bases[i / 4]);
        g_autoptr(TestField) field = evaluate(graph, "it");
        TestSummary summary = test_summary(field);
        assert_between(summary.least, 200, 550);
        assert_between(summary.most, 850, 1200);
    }
}

static void seamless_noise_has_equal_edges(void **state)
{
    g_autoptr(TestField) field = generate("noise", JSON({"seamless": true, "warp": 0.5}));
    for (int i = 0; i < SIDE; i++) {
        assert_near(test_at(field, 0, i), test_at(field, SIDE - 1, i), 0.02);
        assert_near(test_at(field, i, 0), test_at(field, i, SIDE - 1), 0.02);
    }
    assert_true(test_summary(field).deviation > 50);
}

static void noise_follows_its_seed_and_not_the_size(void **state)
{
    g_autoptr(TarnGraph) graph = graph_over(NULL, NULL, "noise", JSON({"feature_m": 800}));
    g_autoptr(TestField) coarse = evaluate(graph, "it");
    g_autoptr(TestField) fine = test_evaluate(graph, "it", 513, 513);
    assert_between(mean_difference(coarse, fine), 1, 30);
    test_set(&graph, "it.seed=2");
    g_autoptr(TestField) other = evaluate(graph, "it");
    assert_near(test_correlation(coarse, other), 0, 0.2);
}

static void a_constant_is_its_value(void **state)
{
    assert_matches(generate("constant", JSON({"value": 1})), one, 0, 0);
}

static double eastward(double x, double y)
{
    return CLAMP((x - 2096) / 4, 0, 1000);
}

static double radial(double x, double y)
{
    return MAX(1000 - hypot(x - 3000, y - 5000) / 2, 0);
}

static void gradients_are_straight(void **state)
{
    assert_matches(generate("gradient", JSON({"angle_deg": 90, "radius_m": 2000})), eastward, 0,
                            0.01);
    assert_matches(generate("gradient",
                            JSON({"form": "radial", "radius_m": 2000, "center": [3000, 5000]})),
                            radial, 0, 0.01);
}

static double ripples(double x, double y)
{
    return 60 + 60 * cos(2 * G_PI * from_middle(x, y) / 800);
}

static void waves_have_their_wavelength_and_lean(void **state)
{
    assert_matches(generate("waves", JSON({"form": "rings", "warp": 0})), ripples, 0, 0.05);
    g_autoptr(TestField) saw =
        generate("waves", JSON({"profile": "triangle", "lean": 0.5, "warp": 0, "angle_deg": 0,
                                "wavelength_m": 1024}));
    assert_near(test_at_m(saw, 0, MIDDLE_M), 120, 0.01);
    assert_near(test_at_m(saw, 0, MIDDLE_M + 256), 0, 0.01);
    assert_near(test_at_m(saw, 0, MIDDLE_M - 384), 60, 0.01);
}

static void shapes_have_their_area(void **state)
{
    const struct {
        const char *params;
        double in_radii;
    } shapes[] = {
        {JSON({"form": "circle"}), G_PI},
         {JSON({"form": "rectangle", "stretch": 1.5, "angle_deg": 20}), 6},
          {JSON({"form": "polygon", "sides": 5}), 5 * tan(G_PI / 5)},
         };
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autoptr(TarnGraph) graph = graph_over(NULL, NULL, "shape", shapes[i].params);
        test_set(&graph, "it.edge_m=0");
        g_autoptr(TestField) field = evaluate(graph, "it");
        assert_near(test_summary(field).volume / (400 * 2000.0 * 2000) / shapes[i].in_radii, 1,
                    0.01);
    }
}

static double to_grid_lines(double x, double y)
{
    return MIN(fabs(remainder(x, 700)), fabs(remainder(y, 700)));
}

static void voronoi_without_jitter_is_a_grid(void **state)
{
    g_autoptr(TarnGraph) graph = graph_over(NULL, NULL, "voronoi", JSON({"jitter": 0, "warp": 0}));
    assert_matches(evaluate(graph, "it.border"), to_grid_lines, 0, 0.01);
}

static void voronoi_cells_change_only_at_their_borders(void **state)
{
    g_autoptr(TarnGraph) graph = graph_over(NULL, NULL, "voronoi", JSON({"warp": 0}));
    for (int plots = 0; plots < 2; plots++) {
        test_set(&graph, "it.pattern=%s", plots ? "plots" : "polygons");
        g_autoptr(TestField) cell = evaluate(graph, "it.cell");
        g_autoptr(TestField) border = evaluate(graph, "it.border");
        int changes = 0;
        for (int i = 1; i < SIDE * SIDE; i++) {
            if (i % SIDE && cell->samples[i] != cell->samples[i - 1]) {
                assert_between(border->samples[i] + border->samples[i - 1], 0, STEP_M + 0.01);
                changes++;
            }
        }
        assert_between((double)changes / SIDE, 0.8 * WORLD_M / 700, 1.8 * WORLD_M / 700);
    }
}

/* A warp too slight to move anything takes the kernel that works sample by sample. */
static void noise_in_strips_equals_noise_by_samples(void **state)
{
    g_autoptr(TarnGraph) graph =
        graph_over(NULL, NULL, "noise", JSON({"angle_deg": 33, "stretch": 1.5}));
    g_autoptr(TestField) strips = test_evaluate(graph, "it", 301, 203);
    test_set(&graph, "it.warp=1e-20");
    g_autoptr(TestField) samples = test_evaluate(graph, "it", 301, 203);
    g_autoptr(TestField) difference = test_difference(strips, samples);
    assert_near(test_summary(difference).least, 0, 0.003);
    assert_near(test_summary(difference).most, 0, 0.003);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_stays_in_its_range_and_fills_it),
        cmocka_unit_test(seamless_noise_has_equal_edges),
        cmocka_unit_test(noise_follows_its_seed_and_not_the_size),
        cmocka_unit_test(noise_in_strips_equals_noise_by_samples),
        cmocka_unit_test(a_constant_is_its_value),
        cmocka_unit_test(gradients_are_straight),
        cmocka_unit_test(waves_have_their_wavelength_and_lean),
        cmocka_unit_test(shapes_have_their_area),
        cmocka_unit_test(voronoi_without_jitter_is_a_grid),
        cmocka_unit_test(voronoi_cells_change_only_at_their_borders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
