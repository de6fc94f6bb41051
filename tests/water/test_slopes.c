/* Thermal, snow, dunes, strata and gullies. */
#include "tests/water/scenes.h"

/* 60° steep and 400 m high, on a plateau so high that float heights are a millimetre apart. */
static double steep_cone(double x, double y)
{
    return 9000 + MAX(400 - sqrt(3) * hypot(x - 1000, y - 1000), 0);
}

static double gentle_cone(double x, double y)
{
    return 1000 - 0.4 * hypot(x - 1000, y - 1000);
}

static double level_ground(double x, double y)
{
    return 100;
}

static double rises_east(double x, double y)
{
    return 100 + 0.4 * x;
}

static void thermal_slumps_a_cone_to_its_talus_angle(void **state)
{
    g_autoptr(TarnGraph) graph = on_surface(2000, steep_cone, "thermal", "{}");
    g_autoptr(TestField) slumped = square(graph, "it", 257);
    /* A cone of the same volume at 33°. */
    double height_m = 400 * pow(tan(33 * G_PI / 180) / sqrt(3), 2.0 / 3);
    assert_near(test_summary(slumped).most - 9000, height_m, 0.04 * height_m);
    assert_near(slope_deg(slumped, 128 + 20, 128), 33, 1.5);
    assert_near(slope_deg(slumped, 128 + 14, 128 + 14), 33, 1.5);
    assert_near(test_at(slumped, 128 + 25, 128), test_at(slumped, 128 + 15, 128 + 20), 2);
    g_autoptr(TestField) debris = square(graph, "it.debris", 257);
    assert_true(test_at_m(debris, 1240, 1000) > 40);
    assert_near(test_at_m(debris, 1000, 1000), 0, 0);
}

/* As a count of whole samples, which doubles sum exactly. One on the edge stands for half. */
static double exact_sum(const TestField *field)
{
    double sum = 0;
    for (int y = 0; y < field->grid.height; y++)
        for (int x = 0; x < field->grid.width; x++)
            sum += test_at(field, x, y) * (x % (field->grid.width - 1) ? 1 : 0.5) *
                   (y % (field->grid.height - 1) ? 1 : 0.5);
    return sum;
}

static void thermal_keeps_its_volume_exactly_at_any_size(void **state)
{
    static const TarnGrid grids[] = {{257, 257}, {150, 150}, {100, 71}};
    g_autoptr(TarnGraph) graph = on_mountains(7, "thermal", JSON({"grid": 65, "talus_deg": 20}));
    test_set(&graph, "land.base_m=9000");
    for (size_t i = 0; i < G_N_ELEMENTS(grids); i++) {
        g_autoptr(TestField) change =
            test_evaluate(graph, "it.change", grids[i].width, grids[i].height);
        g_autoptr(TestField) before = test_evaluate(graph, "land", grids[i].width, grids[i].height);
        g_autoptr(TestField) after = test_evaluate(graph, "it", grids[i].width, grids[i].height);
        assert_true(test_summary(change).deviation > 5);
        assert_near(exact_sum(change), 0, 0);
        assert_near(exact_sum(after), exact_sum(before), 0);
    }
}

static void thermal_leaves_gentle_slopes_alone(void **state)
{
    g_autoptr(TarnGraph) graph = on_surface(2000, gentle_cone, "thermal", "{}");
    g_autoptr(TestField) change = change_of(graph, 100);
    assert_near(test_summary(change).rms, 0, 0);
}

static void snow_slides_off_a_cone_and_keeps_its_volume(void **state)
{
    g_autoptr(TarnGraph) graph =
        on_surface(2000, steep_cone, "snow", JSON({"grid": 65, "drift": 0, "talus_deg": 40}));
    g_autoptr(TestField) depth = square(graph, "it.depth", 257);
    assert_near(test_summary(depth).volume / (3 * 2000 * 2000), 1, 1e-6);
    assert_near(test_at_m(depth, 1100, 1000), 0, 0.1);
    assert_true(test_at_m(depth, 1235, 1000) > 6);
    assert_near(test_at_m(depth, 1800, 1000), 3, 1e-5);
    assert_near(summary_of(graph, "it.depth", 200).volume / (3 * 2000 * 2000), 1, 1e-3);
    g_autoptr(TestField) one_level = square(graph, "it.depth", 65);
    assert_true(test_summary(one_level).deviation > 0.1);
    assert_near(exact_sum(one_level), 3 * 64 * 64, 0);
}

static void snow_follows_height_sun_and_wind(void **state)
{
    g_autoptr(TarnGraph) graph = on_surface(
        2000, gentle_cone, "snow", JSON({"snowline_m": 800, "thaw_m": 50, "sun_m": 0, "drift": 0}));
    g_autoptr(TestField) even = square(graph, "it.depth", 129);
    assert_near(test_at_m(even, 1000, 1250), 3, 1e-4);
    assert_near(test_at_m(even, 1000, 1437.5), 1.5, 1e-3);
    assert_near(test_at_m(even, 1000, 1520), 0, 0);

    test_set(&graph, "it.sun_m=100");
    test_set(&graph, "it.drift=0.5");
    g_autoptr(TestField) cover = square(graph, "it.cover", 129);
    g_autoptr(TestField) drifted = square(graph, "it.depth", 129);
    assert_near(test_at_m(cover, 1000, 1560), 1, 0);
    assert_near(test_at_m(cover, 1000, 560), 0, 0);
    assert_true(test_at_m(drifted, 1250, 1000) > 1.5 * test_at_m(drifted, 750, 1000));
}

static double sand_patch(double x, double y)
{
    return hypot(x - 600, y - 1000) < 200 ? 2 : 0;
}

static void sand_travels_downwind_and_keeps_its_volume(void **state)
{
    g_autoptr(TarnGraph) graph =
        test_graph(2000, 2000,
                   JSON({"id": "land", "type": "_surface", "params": {"which": %d}}, {"id": "sand", "type": "_surface", "params": {"which": %d}},
             {"id": "it", "type": "dunes", "inputs": {"in": "land", "sand_m": "sand"}, "params": {"grid": 65, "strength": 0, "wind_deg": 270, "travel_m": 400}}),
                           test_surface(level_ground), test_surface(sand_patch));
    g_autoptr(TestField) depth = square(graph, "it.depth", 65);
    double volume = summary_of(graph, "sand", 65).volume;
    assert_near(test_summary(depth).volume / volume, 1, 1e-6);
    double moment = 0;
    for (int i = 0; i < 65 * 65; i++)
        moment += depth->samples[i] * (i % 65) * pow(depth->step_m[0], 3);
    assert_near(moment / volume, 600 + 400, 10);
}

static void dunes_hold_their_sand_and_face_downwind(void **state)
{
    g_autoptr(TarnGraph) graph =
        on_surface(4000, level_ground, "dunes", JSON({"grid": 33, "wind_deg": 270}));
    static const double depths_m[] = {2, 6, 30};
    for (size_t i = 0; i < G_N_ELEMENTS(depths_m); i++) {
        test_set(&graph, "it.sand_m=%g", depths_m[i]);
        assert_near(summary_of(graph, "it.depth", 257).volume / (depths_m[i] * 4000 * 4000), 1,
                    1e-7);
    }
    g_autoptr(TestField) ground = square(graph, "it", 513);
    double climbing = 0;
    double too_steep = 0;
    for (int y = 1; y < 512; y++)
        for (int x = 1; x < 512; x++) {
            climbing += test_at(ground, x + 1, y) > test_at(ground, x, y);
            too_steep += slope_deg(ground, x, y) > 45;
        }
    assert_between(climbing / (511 * 511), 0.65, 0.9);
    assert_between(too_steep / (511 * 511), 0, 0.02);
}

static void no_sand_is_lost_between_closed_edges(void **state)
{
    g_autoptr(TarnGraph) graph =
        on_mountains(7, "dunes", JSON({"grid": 65, "edges": "closed", "feature_m": 900}));
    g_autoptr(TestField) depth = square(graph, "it.depth", 65);
    assert_true(test_summary(depth).deviation > 10);
    assert_near(exact_sum(depth), 18 * 64 * 64, 0);
    /* Between levels, and to a size that is none, the depths are resampled as floats. */
    assert_near(summary_of(graph, "it.depth", 257).volume / (18 * 8192 * 8192), 1, 1e-7);
    assert_near(summary_of(graph, "it.depth", 200).volume / (18 * 8192 * 8192), 1, 5e-4);
}

static void dunes_migrate_downwind(void **state)
{
    enum { SIDE = 201, STEP_M = 20 };
    g_autoptr(TarnGraph) graph =
        on_surface(4000, level_ground, "dunes", JSON({"grid": 101, "wind_deg": 270}));
    g_autoptr(TestField) before = square(graph, "it.depth", SIDE);
    test_set(&graph, "it.migration_m=140");
    g_autoptr(TestField) after = square(graph, "it.depth", SIDE);
    int best = 0;
    double least = INFINITY;
    for (int shift = -12; shift <= 12; shift++) {
        double misfit = 0;
        for (int y = 0; y < SIDE; y++)
            for (int x = 12; x < SIDE - 12; x++)
                misfit += pow(test_at(after, x + shift, y) - test_at(before, x, y), 2);
        best = misfit < least ? shift : best;
        least = MIN(least, misfit);
    }
    assert_int_equal(best * STEP_M, 140);
    assert_near(test_summary(after).volume / test_summary(before).volume, 1, 1e-7);
}

static void strata_make_hard_cliffs_and_soft_benches(void **state)
{
    g_autoptr(TarnGraph) graph = on_surface(2000, rises_east, "strata",
                                            JSON({"thickness_m": 100, "variation": 0, "dip_deg": 0, "fold_m": 0, "ragged": 0, "ledges": 0}));
    g_autoptr(TestField) ground = test_evaluate(graph, "it", 1001, 501);
    g_autoptr(TestField) hardness = test_evaluate(graph, "it.hardness", 1001, 501);
    int cliffs = 0;
    int on_benches = 0;
    for (int x = 125; x < 875; x++) {
        double slope = slope_deg(ground, x, 250);
        assert_true(test_at(ground, x + 1, 250) >= test_at(ground, x, 250));
        cliffs += slope > 60 && slope_deg(ground, x - 1, 250) <= 60;
        on_benches += slope < 15;
        /* The cap is the top 60% of each 100 m. */
        double in_layer_m = fmod(test_at(ground, x, 250), 100);
        if (in_layer_m > 5 && fabs(in_layer_m - 40) > 5)
            assert_near(test_at(hardness, x, 250), in_layer_m > 40, 1e-6);
    }
    assert_int_equal(cliffs, 6);
    assert_true(on_benches > 750 / 2);
}

static void check_gullies(int version, double least_m, double most_m)
{
    g_autoptr(TarnGraph) graph =
        test_graph(2000, 2000,
                   JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
             {"id": "it", "type": "gullies", "version": %d, "inputs": {"in": "land"}, "params": {"feature_m": 200, "octaves": 1}}),
                          test_surface(rises_east), version);
    g_autoptr(TestField) change = change_of(graph, 201);
    g_autoptr(TestField) creases = square(graph, "it.creases", 201);
    double along = 0;
    double across = 0;
    for (int y = 0; y < 200; y++)
        for (int x = 0; x < 200; x++) {
            along += fabs(test_at(change, x + 1, y) - test_at(change, x, y));
            across += fabs(test_at(change, x, y + 1) - test_at(change, x, y));
        }
    assert_true(across > (version == 1 ? 3 : 2) * along);
    assert_between(test_summary(change).deviation, least_m, most_m);
    if (version == 1) /* the next lowers long slopes, and raises crests */
        assert_near(test_summary(change).mean, 0, 1);
    assert_true(test_correlation(change, creases) < -0.8);
}

static void gullies_run_downhill(void **state)
{
    check_gullies(1, 5, 12);
    check_gullies(2, 7, 16); /* these slant to join each other */
}

static void gullies_keep_the_mean_height_at_any_size(void **state)
{
    g_autoptr(TarnGraph) graph = on_mountains(7, "gullies", "{}");
    g_autoptr(TestField) preview = change_of(graph, 129);
    g_autoptr(TestField) build = change_of(graph, 513);
    TestSummary change = test_summary(build);
    assert_near(change.mean, 0, 0.1 * change.deviation);
    assert_near(test_summary(preview).mean, change.mean, 0.05 * change.deviation);
}

static void previews_show_what_is_built(void **state)
{
    static const char *const types[] = {"gullies", "strata", "thermal"};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        g_autoptr(TarnGraph) graph = on_mountains(7, types[i], "{}");
        g_autoptr(TestField) preview = change_of(graph, 257);
        g_autoptr(TestField) build = change_of(graph, 513);
        g_autoptr(TestField) beneath = test_difference(preview, preview);
        for (int k = 0; k < 257 * 257; k++)
            beneath->samples[k] = (float)test_at(build, k % 257 * 2, k / 257 * 2);
        print_message("%s: %.3f\n", types[i], test_correlation(preview, beneath));
        assert_between(test_correlation(preview, beneath), 0.8, 1);
    }
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thermal_slumps_a_cone_to_its_talus_angle),
        cmocka_unit_test(thermal_keeps_its_volume_exactly_at_any_size),
        cmocka_unit_test(thermal_leaves_gentle_slopes_alone),
        cmocka_unit_test(snow_slides_off_a_cone_and_keeps_its_volume),
        cmocka_unit_test(snow_follows_height_sun_and_wind),
        cmocka_unit_test(sand_travels_downwind_and_keeps_its_volume),
        cmocka_unit_test(dunes_hold_their_sand_and_face_downwind),
        cmocka_unit_test(no_sand_is_lost_between_closed_edges),
        cmocka_unit_test(dunes_migrate_downwind),
        cmocka_unit_test(strata_make_hard_cliffs_and_soft_benches),
        cmocka_unit_test(gullies_run_downhill),
        cmocka_unit_test(gullies_keep_the_mean_height_at_any_size),
        cmocka_unit_test(previews_show_what_is_built),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
