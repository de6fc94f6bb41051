#include "tests/paint/painting.h"

static void raising_has_its_closed_form_and_follows_the_ground(void **state)
{
    g_autoptr(TarnGraph) graph = hills("");
    TarnBrush brush = brush_of(TARN_BRUSH_RAISE, 200, 0);
    brush.falloff = 1;
    stroke(&graph, brush, 200, 512, 800, 512);
    g_autoptr(TestField) change = change_of(graph, 257);
    assert_near(test_at_m(change, 500, 512), 50, 0.2); /* a quarter of the size */
    assert_near(test_at_m(change, 500, 624), 0, 0);
    /* 31 dabs of 10 m, and the profile fills 3/10 of its cylinder. */
    assert_near(test_summary(change).volume / (31 * 10 * 0.3 * G_PI * 100 * 100), 1, 0.04);

    test_set(&graph, "land.seed=9");
    test_set(&graph, "land.base_m=100");
    g_autoptr(TestField) later = change_of(graph, 257);
    g_autoptr(TestField) drift = test_difference(later, change);
    assert_near(test_summary(drift).rms, 0, 1e-4);

    brush.kind = TARN_BRUSH_LOWER;
    stroke(&graph, brush, 200, 512, 800, 512);
    g_autoptr(TestField) undone = change_of(graph, 257);
    assert_near(test_summary(undone).rms, 0, 1e-4);
}

static double raised_by(TarnBrush brush, double pressure, int events, double north_m)
{
    g_autoptr(TarnGraph) graph = hills("");
    stroke_in_steps(&graph, brush, (TarnTouch){{200, 512}, pressure},
                    (TarnTouch){{800, 512}, pressure}, events);
    g_autoptr(TarnPaint) paint = tarn_paint_new(tarn_graph_find(graph, "it"));
    float channels[2];
    tarn_paint_at(paint, (double[]){500, north_m}, channels);
    return channels[0];
}

static void a_stroke_follows_pressure_but_not_its_events_or_spacing(void **state)
{
    TarnBrush brush = brush_of(TARN_BRUSH_RAISE, 100, 0);
    double full = raised_by(brush, 1, 1, 512);
    assert_near(raised_by(brush, 1, 97, 512), full, 1e-3);
    assert_near(raised_by(brush, 0.25, 1, 512), full / 4, 1e-3);
    brush.spacing = 0.03;
    assert_near(raised_by(brush, 1, 1, 512), full, 0.02 * full);
    brush.ignores_pressure = true;
    assert_near(raised_by(brush, 0.25, 1, 512), full, 0.02 * full);
    brush.pressure_sizes = true;
    assert_true(raised_by(brush, 1, 1, 544) > 1);
    assert_near(raised_by(brush, 0.5, 1, 544), 0, 0);
}

static void setting_and_flattening_hold_at_any_size_and_over_any_ground(void **state)
{
    g_autoptr(TarnGraph) graph = hills("");
    stroke(&graph, brush_of(TARN_BRUSH_RAISE, 30, 0), 280, 300, 520, 300);
    dab(&graph, brush_of(TARN_BRUSH_RAISE, 900, 0), 400, 400);
    g_autoptr(TestField) before = test_evaluate(graph, "it", 257, 257);
    stroke(&graph, brush_of(TARN_BRUSH_FLATTEN, 160, 0), 300, 300, 500, 300);
    stroke(&graph, brush_of(TARN_BRUSH_SET, 160, 1234), 300, 700, 500, 700);
    test_set(&graph, "land.seed=4");
    g_autoptr(TestField) after = test_evaluate(graph, "it", 401, 333);
    for (int x = 300; x < 500; x += 7) {
        assert_near(test_at_m(after, x, 310), test_at_m(before, 300, 300), 0.05);
        assert_near(test_at_m(after, x, 690), 1234, 0.05);
    }
}

static void a_ramp_is_straight_and_leaves_no_trace_of_its_drag(void **state)
{
    g_autoptr(TarnGraph) graph = hills("");
    g_autoptr(TarnGraph) direct = hills("");
    TarnBrush brush = brush_of(TARN_BRUSH_RAMP, 80, 0);
    stroke_in_steps(&graph, brush, (TarnTouch){{200, 200}, 1}, (TarnTouch){{800, 600}, 1}, 5);
    stroke_in_steps(&direct, brush, (TarnTouch){{200, 200}, 1}, (TarnTouch){{800, 600}, 1}, 1);
    assert_true(tarn_graph_equal(graph, direct));
    g_autoptr(TestField) land = test_evaluate(graph, "land", 257, 257);
    g_autoptr(TestField) it = test_evaluate(graph, "it", 257, 257);
    double low = test_at_m(land, 200, 200);
    for (int i = 0; i <= 10; i++)
        assert_near(test_at_m(it, 200 + 60 * i, 200 + 40 * i),
                    low + (test_at_m(land, 800, 600) - low) * i / 10, 0.05);
}

static double roughness(const TarnGraph *graph, int size)
{
    g_autoptr(TestField) it = test_evaluate(graph, "it", size, size);
    double sum = 0;
    for (int i = size * 7 / 16; i < size * 9 / 16; i++)
        sum += fabs(test_at(it, i - 1, size / 2) - 2 * test_at(it, i, size / 2) +
                    test_at(it, i + 1, size / 2));
    return sum;
}

static void smoothing_sees_the_ground_beneath(void **state)
{
    for (int holds = 0; holds < 2; holds++) {
        g_autoptr(TarnGraph) graph = hills("");
        double rough = roughness(graph, 257);
        double finely_rough = roughness(graph, 1025);
        TarnBrush brush = brush_of(TARN_BRUSH_SMOOTH, 240, 0);
        brush.holds = holds;
        stroke(&graph, brush, 420, 512, 600, 512);
        assert_true(roughness(graph, 257) < rough / 5);
        assert_true(roughness(graph, 1025) < finely_rough / 20);
        g_autoptr(TestField) smooth = test_evaluate(graph, "it", 257, 257);
        test_set(&graph, "land.base_m=1000");
        g_autoptr(TestField) lifted = test_evaluate(graph, "it", 257, 257);
        assert_near(test_at_m(lifted, 512, 512) - test_at_m(smooth, 512, 512), holds ? 0 : 100,
                    0.01);
        dab(&graph, brush_of(TARN_BRUSH_ERASE, 1200, 0), 512, 512);
        assert_null(tarn_graph_find(graph, "it")->blobs);
    }
}

static void noise_roughens_without_lifting(void **state)
{
    g_autoptr(TarnGraph) graph = hills("");
    TarnBrush brush = brush_of(TARN_BRUSH_NOISE, 600, 0);
    brush.grain_m = 50;
    dab(&graph, brush, 512, 512);
    g_autoptr(TestField) change = change_of(graph, 257);
    TestSummary summary = test_summary(change);
    assert_true(summary.most > 1 && summary.least < -1);
    assert_near(summary.mean, 0, summary.deviation / 10);
}

static void erasing_frees_every_level(void **state)
{
    g_autoptr(TarnGraph) graph = hills("");
    stroke(&graph, brush_of(TARN_BRUSH_SET, 12, 700), 480, 500, 540, 500);
    dab(&graph, brush_of(TARN_BRUSH_RAISE, 200, 0), 512, 512);
    assert_near(summary_of(graph).finest_m, 0.5, 0);

    g_autoptr(TarnGraph) partly = tarn_graph_ref(graph);
    dab(&partly, brush_of(TARN_BRUSH_ERASE, 60, 0), 512, 504);
    g_autoptr(TestField) change = change_of(partly, 257);
    assert_near(test_at_m(change, 512, 500), 0, 0.01);
    assert_near(test_at_m(change, 512, 552), 10, 0.01);

    dab(&graph, brush_of(TARN_BRUSH_ERASE, 600, 0), 512, 512);
    assert_null(tarn_graph_find(graph, "it")->blobs);
}

static void a_mask_stays_in_its_range(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(1024, 1024, JSON({"id": "it", "type": "paint"}));
    TarnBrush brush = brush_of(TARN_BRUSH_SET, 100, 1);
    brush.falloff = 0;
    brush.bounded = true;
    stroke(&graph, brush, 0, 0, 1024, 700);
    brush.kind = TARN_BRUSH_RAISE;
    stroke(&graph, brush, 0, 700, 1024, 0);
    g_autoptr(TestField) mask = test_evaluate(graph, "it", 700, 700);
    assert_near(test_summary(mask).least, 0, 0);
    assert_near(test_summary(mask).most, 1, 1e-6);
    assert_near(test_at_m(mask, 0, 0), 1, 1e-6);
}

static void colour_is_painted_over_colour(void **state)
{
    g_autoptr(TarnGraph) graph =
        test_graph(1024, 1024,
                   JSON({"id": "blue", "type": "colour", "params": {"colour": "#0000ff"}},
                         {"id": "it", "type": "paint_colour", "inputs": {"in": "blue"}}));
    TarnBrush brush = {TARN_BRUSH_SET, 200, 0.75, 0.5, 0.25, .value = {1, 0.5f, 0}};
    dab(&graph, brush, 512, 512);
    g_autoptr(TestField) it = test_evaluate(graph, "it", 65, 65);
    static const double middle[] = {0.75, 0.375, 0.25, 1};
    for (int c = 0; c < 4; c++) {
        assert_near(test_at(it, 32, 65 * c + 32), middle[c], 1e-6);
        assert_near(test_at(it, 3, 65 * c + 3), c >= 2, 0);
    }
}

static void each_blend_meets_the_paint_where_it_covers(void **state)
{
    g_autoptr(TarnGraph) graph = hills("");
    dab(&graph, (TarnBrush){TARN_BRUSH_SET, 200, 0.5, 0.5, 0.25, .value = {3}}, 512, 512);
    g_autoptr(TestField) land = test_evaluate(graph, "land", 65, 65);
    double below = test_at_m(land, 512, 512);
    const struct {
        const char *blend;
        double blended;
    } cases[] = {{"normal", 3}, {"add", below + 3}, {"multiply", below * 3}, {"max", below}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_set(&graph, "it.blend=%s", cases[i].blend);
        g_autoptr(TestField) it = test_evaluate(graph, "it", 65, 65);
        assert_near(test_at_m(it, 512, 512), (below + cases[i].blended) / 2, 1e-3);
        assert_near(test_at_m(it, 100, 100), test_at_m(land, 100, 100), 0);
    }
}

static void an_image_is_the_shape_of_a_dab(void **state)
{
    uint16_t shades[16 * 16] = {0};
    g_autoptr(GError) error = NULL;
    assert_true(g_file_set_contents("tip.r16", (char *)shades, sizeof shades, NULL));
    assert_null(tarn_brush_image_read("tip.r16", &error));
    test_assert_contains(error->message, "tip.r16 shows no shape");
    g_clear_error(&error);
    for (size_t i = 0; i < G_N_ELEMENTS(shades) / 2; i++)
        shades[i] = 900; /* its north half */
    assert_true(g_file_set_contents("tip.r16", (char *)shades, sizeof shades, NULL));
    g_autoptr(TarnGround) image = tarn_brush_image_read("tip.r16", &error);
    assert_no_error(error);

    g_autoptr(TarnGraph) graph = hills("");
    TarnBrush brush = brush_of(TARN_BRUSH_RAISE, 400, 0);
    brush.image = image;
    brush.angle_deg = 90;
    dab(&graph, brush, 512, 512);
    g_autoptr(TestField) change = change_of(graph, 257);
    assert_near(test_at_m(change, 572, 512), 20, 0.01);
    assert_near(test_at_m(change, 452, 512), 0, 0);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(raising_has_its_closed_form_and_follows_the_ground),
        cmocka_unit_test(a_stroke_follows_pressure_but_not_its_events_or_spacing),
        cmocka_unit_test(setting_and_flattening_hold_at_any_size_and_over_any_ground),
        cmocka_unit_test(a_ramp_is_straight_and_leaves_no_trace_of_its_drag),
        cmocka_unit_test(smoothing_sees_the_ground_beneath),
        cmocka_unit_test(noise_roughens_without_lifting),
        cmocka_unit_test(erasing_frees_every_level),
        cmocka_unit_test(a_mask_stays_in_its_range),
        cmocka_unit_test(colour_is_painted_over_colour),
        cmocka_unit_test(each_blend_meets_the_paint_where_it_covers),
        cmocka_unit_test(an_image_is_the_shape_of_a_dab),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
