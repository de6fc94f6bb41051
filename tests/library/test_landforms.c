#include "tests/library/library.h"

static const char *const placed[] = {"mountain",   "ridge",    "hills",   "plateau",
                                     "canyon",     "crater",   "volcano", "island",
                                     "dune_field", "outcrops", "cliff"};

static double relief(const TestField *field)
{
    return test_summary(field).most - test_summary(field).least;
}

/* The mean around a circle about the middle. */
static double ring(const TestField *field, double radius_m)
{
    double sum = 0;
    for (int i = 0; i < 90; i++)
        sum += test_at_m(field, MIDDLE_M + radius_m * cos(4 * i * radian),
                         MIDDLE_M + radius_m * sin(4 * i * radian));
    return sum / 90;
}

static void each_moves_with_its_centre_and_keeps_its_shape(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(placed); i++) {
        g_autoptr(TestField) here = generate(placed[i], "{}");
        g_autoptr(TestField) there = generate(placed[i], JSON({"center": [4736, 3776]}));
        assert_true(relief(here) > 50);
        for (int row = 0; row < SIDE - 5; row++)
            for (int column = 0; column < SIDE - 10; column++)
                assert_near(test_at(there, column + 10, row + 5), test_at(here, column, row), 0.01);
    }
}

static void each_is_the_same_at_a_larger_size_and_another_with_another_seed(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(placed); i++) {
        g_autoptr(TarnGraph) graph = graph_over(NULL, NULL, placed[i], "{}");
        g_autoptr(TestField) coarse = evaluate(graph, "it");
        g_autoptr(TestField) fine = test_evaluate(graph, "it", 257, 257);
        g_autoptr(TestField) other = generate(placed[i], JSON({"seed": 2}));
        assert_near(mean_difference(coarse, fine) / relief(fine), 0, 0.015);
        assert_true(mean_difference(coarse, other) > 2 * mean_difference(coarse, fine));
    }
}

static void each_leaves_distant_ground_alone(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(placed); i++) {
        g_autoptr(TarnGraph) graph =
            graph_over(rolling, "in", placed[i], JSON({"center": [0, 0], "radius_m": 1000}));
        g_autoptr(TestField) field = evaluate(graph, "it");
        g_autoptr(TestField) ground = evaluate(graph, "ground");
        for (int row = 0; row < SIDE; row++)
            assert_near(test_at(field, SIDE - 1, row), test_at(ground, SIDE - 1, row), 0);
    }
}

static void each_rises_about_as_high_as_asked(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(placed); i++) {
        if (!tarn_type_param(tarn_registry_find(placed[i], 0), "height_m"))
            continue;
        g_autoptr(TestField) field = generate(placed[i], JSON({"height_m": 1000}));
        assert_between(test_summary(field).most, 800, 1300);
    }
}

static void a_mountain_falls_from_its_summit(void **state)
{
    g_autoptr(TestField) field = generate("mountain", "{}");
    for (int radius_m = 0; radius_m < 3600; radius_m += 400)
        assert_true(ring(field, radius_m) > ring(field, radius_m + 400));
}

static void a_ridge_follows_its_direction(void **state)
{
    g_autoptr(TestField) field =
        generate("ridge", JSON({"angle_deg": 90, "width_m": 2000, "irregularity": 0}));
    for (int x = 1500; x <= 6700; x += 200) {
        assert_between(test_at_m(field, x, MIDDLE_M), 500, 1200);
        assert_near(test_at_m(field, x, MIDDLE_M + 1100), 0, 0);
    }
}

static void a_plateau_is_level_out_to_its_rim(void **state)
{
    g_autoptr(TestField) field = generate("plateau", JSON({"irregularity": 0}));
    assert_near(ring(field, 0), 520, 15);
    assert_near(ring(field, 1800), 520, 15);
    assert_between(ring(field, 2500), 50, 400);
    assert_near(ring(field, 3400), 0, 0);
}

static void a_canyon_has_an_unbroken_floor(void **state)
{
    g_autoptr(TestField) field = filter(zero, "canyon", JSON({"angle_deg": 0, "floor": 0.1}));
    for (int row = 0; row < SIDE; row++) {
        double lowest = 0;
        for (int column = 0; column < SIDE; column++)
            lowest = MIN(lowest, test_at(field, column, row));
        assert_near(lowest, -550, 0.01);
    }
    assert_near(test_summary(field).most, 0, 0.01);
}

static void sunken_forms_stay_dry_with_nothing_beneath(void **state)
{
    g_autoptr(TestField) canyon = generate("canyon", "{}");
    g_autoptr(TestField) crater = generate("crater", "{}");
    assert_between(test_summary(canyon).least, 1, 100);
    assert_between(test_summary(crater).least, 1, 100);
}

static void a_crater_has_its_floor_rim_and_peak(void **state)
{
    g_autoptr(TestField) field = filter(
        zero, "crater", JSON({"radius_m": 2048, "ruggedness": 0, "irregularity": 0, "peak": 0.5}));
    assert_near(ring(field, 0), -210, 40);
    assert_near(ring(field, 760), -420, 1);
    assert_near(test_at_m(field, MIDDLE_M + 2048, MIDDLE_M), 200, 0.1);
    assert_between(ring(field, 3000), 20, 100);
}

static void a_volcano_has_a_crater(void **state)
{
    g_autoptr(TestField) field =
        generate("volcano", JSON({"radius_m": 3840, "ruggedness": 0, "irregularity": 0}));
    assert_near(ring(field, 0), 1400 * 0.83, 0.1);
    assert_near(test_at_m(field, MIDDLE_M, MIDDLE_M + 384), 1400, 0.1);
    assert_near(ring(field, 3950), 0, 0);
}

static void an_island_lies_in_the_sea(void **state)
{
    g_autoptr(TarnGraph) graph = graph_over(NULL, NULL, "island", JSON({"radius_m": 2000}));
    g_autoptr(TestField) field = evaluate(graph, "it");
    g_autoptr(TestField) land = evaluate(graph, "it.area");
    assert_near(ring(field, 4050), -120, 1);
    assert_near(sqrt(test_summary(land).volume / G_PI), 2000, 300);
}

static void dunes_are_steepest_downwind(void **state)
{
    g_autoptr(TestField) field = generate(
        "dune_field", JSON({"angle_deg": 90, "radius_m": 20000, "spacing_m": 1024, "detail": 0}));
    int falling = 0;
    int crests = 0;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 1; column < SIDE - 1; column++) {
            bool falls = test_at(field, column + 1, row) < test_at(field, column, row);
            falling += falls;
            crests += falls && test_at(field, column - 1, row) < test_at(field, column, row);
        }
    }
    assert_between((double)falling / (SIDE * SIDE), 0.2, 0.4);
    assert_near((double)crests / SIDE, 8, 1.5);
}

static void outcrops_spread_with_their_density(void **state)
{
    g_autoptr(TarnGraph) graph = graph_over(NULL, NULL, "outcrops", JSON({"radius_m": 20000}));
    double before = -1;
    for (int tenths = 0; tenths <= 10; tenths += 5) {
        test_set(&graph, "it.density=%de-1", tenths);
        g_autoptr(TestField) rock = evaluate(graph, "it.area");
        assert_true(test_summary(rock).mean > before + 0.2);
        before = test_summary(rock).mean;
    }
    assert_between(before, 0.8, 1);
}

static void a_cliff_faces_its_direction(void **state)
{
    g_autoptr(TestField) field = generate("cliff", JSON({"angle_deg": 90, "irregularity": 0}));
    assert_near(test_at_m(field, MIDDLE_M - 300, MIDDLE_M), 380, 20);
    assert_near(test_at_m(field, MIDDLE_M + 1000, MIDDLE_M), 0, 0);
}

static void a_fault_steps_and_slides(void **state)
{
    static const char params[] = JSON({"angle_deg": 0, "radius_m": 1e6, "irregularity": 0});
    g_autoptr(TestField) field = filter(ramp, "fault", params);
    assert_near(test_at_m(field, 2048, 4096), ramp(2048, 4096 - 150) + 130, 0.1);
    assert_near(test_at_m(field, 6144, 4096), ramp(6144, 4096 + 150) - 130, 0.1);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_moves_with_its_centre_and_keeps_its_shape),
        cmocka_unit_test(each_is_the_same_at_a_larger_size_and_another_with_another_seed),
        cmocka_unit_test(each_leaves_distant_ground_alone),
        cmocka_unit_test(each_rises_about_as_high_as_asked),
        cmocka_unit_test(a_mountain_falls_from_its_summit),
        cmocka_unit_test(a_ridge_follows_its_direction),
        cmocka_unit_test(a_plateau_is_level_out_to_its_rim),
        cmocka_unit_test(a_canyon_has_an_unbroken_floor),
        cmocka_unit_test(sunken_forms_stay_dry_with_nothing_beneath),
        cmocka_unit_test(a_crater_has_its_floor_rim_and_peak),
        cmocka_unit_test(a_volcano_has_a_crater),
        cmocka_unit_test(an_island_lies_in_the_sea),
        cmocka_unit_test(dunes_are_steepest_downwind),
        cmocka_unit_test(outcrops_spread_with_their_density),
        cmocka_unit_test(a_cliff_faces_its_direction),
        cmocka_unit_test(a_fault_steps_and_slides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
