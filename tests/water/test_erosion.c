/* Erosion and the mountain range: their statistics, and previews against builds. */
#include "tests/water/landform.h"
#include "tests/water/scenes.h"

#include "nodes/processor.h"

/* The ranges hold real mountains, sampled at 30 to 90 m. */
static void assert_looks_eroded(const TestField *land)
{
    Landform form = measure_landform(land);
    print_message("pits %.3f, concavity %.3f (R² %.3f), Hack %.3f, bias %.3f and %.3f\n",
                  form.in_pits, form.concavity, form.fit, form.hack, form.axis_bias[0],
                  form.axis_bias[1]);
    assert_between(form.in_pits, 0, 0.04);
    assert_between(form.concavity, 0.22, 0.6);
    assert_between(form.fit, 0.9, 1);
    assert_between(form.hack, 0.42, 0.65);
    assert_near(form.axis_bias[0], 0, 0.035);
    assert_near(form.axis_bias[1], 0, 0.012);
}

/* The samples nearest to those of a smaller square grid. */
static TestField *thinned(const TestField *field, const TestField *like)
{
    TestField *result = test_difference(like, like);
    int side = like->grid.width;
    for (int i = 0; i < side * side; i++)
        result->samples[i] =
            (float)test_at_m(field, i % side * like->step_m[0],
                             (side - 1 - floor((double)i / side)) * like->step_m[1]);
    return result;
}

static void assert_previews(const TarnGraph *graph, int preview_side, int build_side)
{
    g_autoptr(TestField) preview = square(graph, "it", preview_side);
    g_autoptr(TestField) build = square(graph, "it", build_side);
    g_autoptr(TestField) beneath = thinned(build, preview);
    g_autoptr(TestField) error = test_difference(preview, beneath);
    TestSummary heights = test_summary(build);
    TestSummary errors = test_summary(error);
    double share = errors.rms / (heights.most - heights.least);
    g_autoptr(TestField) preview_cut = change_of(graph, preview_side);
    g_autoptr(TestField) build_cut = change_of(graph, build_side);
    g_autoptr(TestField) cut_beneath = thinned(build_cut, preview);
    double likeness = test_correlation(preview_cut, cut_beneath);
    print_message("%d against %d: %.2f%% of the relief, cuts correlate %.3f\n", preview_side,
                  build_side, 100 * share, likeness);
    assert_between(share, 0, 0.02);
    assert_between(likeness, 0.9, 1);
}

static void noise_does_not_pass_for_eroded(void **state)
{
    g_autoptr(TarnGraph) graph = on_mountains(7, "erosion", "{}");
    g_autoptr(TestField) land = square(graph, "land", 257);
    assert_true(measure_landform(land).in_pits > 0.1);
}

static void the_defaults_make_real_valleys_for_any_seed(void **state)
{
    static const int seeds[][2] = {{7, 1}, {14, 14}, {42, 9}};
    for (size_t i = 0; i < G_N_ELEMENTS(seeds); i++) {
        g_autoptr(TarnGraph) graph = on_mountains(seeds[i][0], "erosion", "{}");
        test_set(&graph, "it.seed=%d", seeds[i][1]);
        g_autoptr(TestField) before = square(graph, "land", 1025);
        g_autoptr(TestField) after = square(graph, "it", 1025);
        assert_looks_eroded(after);
        assert_between(test_correlation(before, after), 0.8, 1);
        assert_previews(graph, 257, 1025);
        if (i == 0)
            assert_previews(graph, 505, 1009);
    }
}

/* The mean square of what a cubic through its neighbours in the row misses of each sample. */
static double finest_detail(const TestField *field)
{
    double sum = 0;
    for (int y = 0; y < field->grid.height; y++)
        for (int x = 2; x < field->grid.width - 2; x++) {
            double near = test_at(field, x - 1, y) + test_at(field, x + 1, y);
            double far = test_at(field, x - 2, y) + test_at(field, x + 2, y);
            sum += pow(test_at(field, x, y) - (4 * near - far) / 6, 2);
        }
    return sum / (double)test_count(field);
}

/* Four times as many steps along each row, on Catmull and Rom's spline. */
static TestField *enlarged(const TestField *field)
{
    TarnGrid grid = {4 * field->grid.width - 3, field->grid.height};
    TestField *result = g_new(TestField, 1);
    *result = (TestField){grid, .planes = 1, .samples = g_new(float, tarn_grid_count(grid))};
    for (int i = 0; i < (int)tarn_grid_count(grid); i++) {
        double t = i % grid.width % 4 / 4.0;
        double z[4];
        for (int k = 0; k < 4; k++)
            z[k] = test_at(field, CLAMP(i % grid.width / 4 + k - 1, 0, field->grid.width - 1),
                           i / grid.width);
        double bend = 2 * z[0] - 5 * z[1] + 4 * z[2] - z[3] + t * (3 * (z[1] - z[2]) + z[3] - z[0]);
        result->samples[i] = (float)(z[1] + t / 2 * (z[2] - z[0] + t * bend));
    }
    return result;
}

static double smooth_hills(double x, double y)
{
    return 600 + 250 * sin(x / 700 + 1) * cos(y / 900) + 0.03 * x;
}

/* The input has no fine detail, so a build's must be gullies that its local levels cut. Enlarging
 * the last global level is what a build without them would give. */
static void local_levels_add_detail_of_their_own(void **state)
{
    g_autoptr(TarnGraph) graph = on_surface(8192, smooth_hills, "erosion", JSON({"grid": 129}));
    g_autoptr(TestField) build = square(graph, "it", 513);
    g_autoptr(TestField) preview = square(graph, "it", 129);
    g_autoptr(TestField) smooth = enlarged(preview);
    assert_between(finest_detail(smooth) / finest_detail(build), 0, 0.1);
    test_set(&graph, "it.detail=0");
    g_autoptr(TestField) plain = square(graph, "it", 513);
    assert_between(finest_detail(plain) / finest_detail(build), 0, 0.3);
}

/* The share of the land that a threshold selects, as an artist's mask of streams would. */
static double share_above(const TarnGraph *graph, const char *port, int side, double least)
{
    g_autoptr(TestField) field = square(graph, port, side);
    double count = 0;
    for (size_t i = 0; i < test_count(field); i++)
        count += field->samples[i] > least;
    return count / (double)test_count(field);
}

static void a_mask_of_the_catchment_holds_at_any_size(void **state)
{
    static const int sides[] = {300, 513};
    g_autoptr(TarnGraph) graph = on_mountains(7, "erosion", JSON({"grid": 65}));
    double usual = share_above(graph, "it.catchment", 129, 1e6);
    assert_between(usual, 0.02, 0.2);
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        assert_near(share_above(graph, "it.catchment", sides[i], 1e6) / usual, 1, 0.2);
}

/* Long runs amplify rounding, so the two paths agree only at large. */
static void the_drainage_kernels_erode_as_the_serial_code_does(void **state)
{
    g_autoptr(TarnGraph) graph = on_mountains(7, "erosion", "{}");
    g_autoptr(TestField) serial = change_of(graph, 65);
    tarn_engine_clear_cache(test_engine());
    tarn_force_kernels(true);
    g_autoptr(TestField) kernels = change_of(graph, 65);
    tarn_force_kernels(false);
    tarn_engine_clear_cache(test_engine());
    assert_between(test_correlation(serial, kernels), 0.95, 1.000001);
    assert_near(test_summary(kernels).mean / test_summary(serial).mean, 1, 0.03);
}

static void no_strength_changes_nothing(void **state)
{
    g_autoptr(TarnGraph) graph = on_mountains(7, "erosion", JSON({"strength": 0, "grid": 65}));
    g_autoptr(TestField) change = change_of(graph, 200);
    assert_near(test_summary(change).least, 0, 1e-3);
    assert_near(test_summary(change).most, 0, 1e-3);
    assert_near(summary_of(graph, "it.wear", 200).most, 0, 1e-3);
    assert_near(summary_of(graph, "it.sediment", 200).most, 0, 1e-3);
}

static void hard_rock_and_drought_slow_the_wear(void **state)
{
    static const struct {
        const char *port;
        double value;
    } cases[] = {{"rain", 1}, {"hardness", 1}, {"rain", 0.02}};
    double usual = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TarnGraph) graph = test_graph(
            8192, 8192,
            JSON({"id": "land", "type": "noise"}, {"id": "even", "type": "noise", "params": {"height_m": 0, "base_m": %g}},
                 {"id": "it", "type": "erosion", "inputs": {"in": "land", "%s": "even"}}),
                    cases[i].value, cases[i].port);
        double wear = summary_of(graph, "it.wear", 65).mean;
        if (i == 0)
            usual = wear;
        else
            assert_between(wear / usual, 0, 0.7);
    }
}

static void a_range_has_its_height_and_stays_above_the_sea(void **state)
{
    g_autoptr(TarnGraph) graph =
        test_graph(8192, 8192, JSON({"id": "it", "type": "mountain_range"}));
    for (int seed = 1; seed <= 3; seed++) {
        test_set(&graph, "it.seed=%d", seed);
        g_autoptr(TestField) range = square(graph, "it", 257);
        assert_between(test_summary(range).most, 1100, 2000);
        assert_between(test_summary(range).least, -3, 150);
        assert_between(measure_landform(range).in_pits, 0, 0.04);
    }
}

static double dome(double x, double y)
{
    return exp(-pow(hypot(x - 2500, y - 5500) / 1500, 2));
}

static void a_range_grows_where_it_is_uplifted(void **state)
{
    g_autoptr(TarnGraph) graph =
        test_graph(8192, 8192,
                   JSON({"id": "rise", "type": "_surface", "params": {"which": %d}}, {"id": "it", "type": "mountain_range", "inputs": {"uplift": "rise"}}),
                          test_surface(dome));
    g_autoptr(TestField) uplift = square(graph, "rise", 129);
    g_autoptr(TestField) range = square(graph, "it", 129);
    assert_between(test_correlation(uplift, range), 0.9, 1);
    assert_near(test_at_m(range, 7000, 1000), 0, 15);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_does_not_pass_for_eroded),
        cmocka_unit_test(the_defaults_make_real_valleys_for_any_seed),
        cmocka_unit_test(local_levels_add_detail_of_their_own),
        cmocka_unit_test(a_mask_of_the_catchment_holds_at_any_size),
        cmocka_unit_test(the_drainage_kernels_erode_as_the_serial_code_does),
        cmocka_unit_test(no_strength_changes_nothing),
        cmocka_unit_test(hard_rock_and_drought_slow_the_wear),
        cmocka_unit_test(a_range_has_its_height_and_stays_above_the_sea),
        cmocka_unit_test(a_range_grows_where_it_is_uplifted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
