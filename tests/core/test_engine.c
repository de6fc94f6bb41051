/* The cache, the memory budget, failures and blending. */
#include "tests/support.h"

#include "core/layers/layers.h"

static const TarnGrid small = {65, 49};

static TarnGraph *chain(void)
{
    return test_graph(
        4000, 3000,
        JSON(
        {"id": "base", "type": "noise", "params": {"feature_m": 1500, "height_m": 900}},
        {"id": "soft", "type": "blur", "inputs": {"in": "base"}},
        {"id": "tall", "type": "combine", "inputs": {"source": "soft"}, "params": {"gain": 2}},
        {"id": "steep", "type": "slope", "inputs": {"terrain": "tall"}},
        {"id": "worn", "type": "erosion", "inputs": {"in": "base"}, "params": {"grid": 65}},
        {"id": "height", "type": "output", "inputs": {"in": "tall"}}));
}

static TarnEngine *engine_with(uint64_t budget_bytes)
{
    g_autoptr(GError) error = NULL;
    TarnEngine *engine = tarn_engine_new(&(TarnGpuOptions){.budget_bytes = budget_bytes}, &error);
    assert_no_error(error);
    return engine;
}

static TestField *evaluate_on(TarnEngine *engine, const TarnGraph *graph, const char *port,
                              TarnGrid grid, TarnRequest request)
{
    g_autoptr(GError) error = NULL;
    TestField *field = test_try_evaluate(engine, graph, port, grid, request, &error);
    assert_no_error(error);
    return field;
}

static uint64_t stages_for(const TarnGraph *graph, const char *port)
{
    uint64_t before = tarn_engine_stages_run(test_engine());
    test_field_free(test_evaluate(graph, port, small.width, small.height));
    return tarn_engine_stages_run(test_engine()) - before;
}

static void test_only_what_follows_an_edit_runs(void **state)
{
    g_autoptr(TarnGraph) graph = chain();
    g_autoptr(TarnGraph) original = tarn_graph_ref(graph);
    tarn_engine_clear_cache(test_engine());
    uint64_t all = stages_for(graph, "steep");
    assert_true(all >= 5);
    assert_int_equal(stages_for(graph, "steep"), 0);
    assert_int_equal(stages_for(graph, "soft"), 0);
    test_set(&graph, "tall.gain=3");
    assert_int_equal(stages_for(graph, "steep"), 2);
    test_set(&graph, "soft.bypass=true");
    assert_int_equal(stages_for(graph, "steep"), 2);
    test_set(&graph, "soft.bypass=false");
    assert_int_equal(stages_for(graph, "steep"), 0);
    test_set(&graph, "soft.opacity=0.5");
    assert_int_equal(stages_for(graph, "soft"), 1);
    test_set(&graph, "soft.opacity=1");
    test_set(&graph, "base.seed=99");
    assert_int_equal(stages_for(graph, "steep"), all);
    assert_int_equal(stages_for(original, "steep"), 0);
}

static void test_a_tiny_budget_gives_the_same_bits(void **state)
{
    static const struct {
        const char *port;
        uint64_t budget_bytes;
    } cases[] = {{"steep.degrees", 300 << 10}, {"worn", 2 << 20}};
    static const TarnGrid grid = {257, 193};
    g_autoptr(TarnGraph) graph = chain();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TarnEngine) ample = engine_with(256 << 20);
        g_autoptr(TarnEngine) tight = engine_with(cases[i].budget_bytes);
        g_autoptr(TestField) whole =
            evaluate_on(ample, graph, cases[i].port, grid, (TarnRequest){0});
        g_autoptr(TestField) pieced =
            evaluate_on(tight, graph, cases[i].port, grid, (TarnRequest){0});
        assert_true(test_identical(whole, pieced));
        assert_true(tarn_engine_stages_run(tight) > tarn_engine_stages_run(ample));
        assert_in_range(tarn_gpu_peak_bytes(tarn_engine_gpu(tight)), 1, cases[i].budget_bytes);
    }
}

static void test_too_small_a_budget_is_explained(void **state)
{
    g_autoptr(TarnGraph) graph = chain();
    test_set(&graph, "worn.grid=513");
    g_autoptr(TarnEngine) engine = engine_with(1 << 20);
    g_autoptr(GError) error = NULL;
    assert_null(
        test_try_evaluate(engine, graph, "worn", (TarnGrid){513, 385}, (TarnRequest){0}, &error));
    test_assert_contains(error->message, "the budget is 1 MiB");
    assert_in_range(tarn_gpu_peak_bytes(tarn_engine_gpu(engine)), 0, 1 << 20);
    g_autoptr(TestField) after = evaluate_on(engine, graph, "soft", small, (TarnRequest){0});
    g_autoptr(TestField) expected = test_evaluate(graph, "soft", small.width, small.height);
    assert_true(test_identical(after, expected));
}

typedef struct {
    double fraction, cancel_at;
    int calls;
    TarnGpu *to_lose; /* once it is half done */
} Watch;

static bool watch(double fraction, const TarnNode *node, void *data)
{
    Watch *self = data;
    assert_non_null(node);
    assert_true(fraction >= self->fraction && fraction <= 1);
    self->fraction = fraction;
    self->calls++;
    if (self->to_lose && fraction > 0.5) {
        tarn_gpu_simulate_loss(g_steal_pointer(&self->to_lose));
        self->fraction = 0;
    }
    return fraction < self->cancel_at;
}

static void test_cancelling_leaves_nothing_half_made(void **state)
{
    g_autoptr(TarnGraph) graph = chain();
    TarnEngine *engine = test_engine();
    tarn_engine_clear_cache(engine);
    Watch full = {.cancel_at = 2};
    g_autoptr(TestField) expected = evaluate_on(
        engine, graph, "worn", small, (TarnRequest){.progress = watch, .progress_data = &full});
    assert_true(full.calls > 10 && full.fraction > 0.8);
    for (int quarter = 0; quarter < 4; quarter++) {
        tarn_engine_clear_cache(engine);
        assert_int_equal(tarn_gpu_used_bytes(tarn_engine_gpu(engine)), 0);
        g_autoptr(GError) error = NULL;
        Watch cut = {.cancel_at = quarter / 4.0};
        assert_null(test_try_evaluate(engine, graph, "worn", small,
                                      (TarnRequest){.progress = watch, .progress_data = &cut},
                                      &error));
        assert_true(g_error_matches(error, TARN_ERROR, TARN_ERROR_CANCELLED));
        g_autoptr(TestField) resumed = evaluate_on(engine, graph, "worn", small, (TarnRequest){0});
        assert_true(test_identical(resumed, expected));
    }
}

static void test_a_lost_device_is_replaced(void **state)
{
    g_autoptr(TarnGraph) graph = chain();
    g_autoptr(TestField) expected = test_evaluate(graph, "worn", small.width, small.height);
    g_autoptr(TarnEngine) engine = engine_with(64 << 20);
    Watch losing = {.cancel_at = 2, .to_lose = tarn_engine_gpu(engine)};
    g_autoptr(TestField) during = evaluate_on(
        engine, graph, "worn", small, (TarnRequest){.progress = watch, .progress_data = &losing});
    assert_null(losing.to_lose);
    assert_true(test_identical(during, expected));
    tarn_gpu_simulate_loss(tarn_engine_gpu(engine));
    g_autoptr(TestField) between = evaluate_on(engine, graph, "worn", small, (TarnRequest){0});
    assert_true(test_identical(between, expected));
}

static double value_of(const TarnGraph *graph, const char *port)
{
    g_autoptr(TestField) field = test_evaluate(graph, port, 3, 3);
    return test_at(field, 1, 1);
}

static void test_a_fault_blocks_only_its_dependants(void **state)
{
    g_autoptr(TarnGraph) graph =
        test_graph(100, 100,
                   JSON(
        {"id": "flat", "type": "constant", "params": {"value": 5}},
        {"id": "dem", "type": "import", "inputs": {"in": "flat"}, "params": {"path": "absent.png"}},
        {"id": "soft", "type": "blur", "inputs": {"in": "dem"}},
        {"id": "aside", "type": "blur", "inputs": {"in": "flat"}}));
    g_autoptr(GError) error = NULL;
    assert_null(test_try_evaluate(test_engine(), graph, "soft", small, (TarnRequest){0}, &error));
    test_assert_contains(error->message, "Node dem: ");
    test_assert_contains(error->message, "absent.png");
    assert_near(value_of(graph, "aside"), 5, 0);
    test_set(&graph, "dem.bypass=true");
    assert_near(value_of(graph, "soft"), 5, 0);
}

static double blended(const char *mode, double a, double b)
{
    static const double softness = 0.5;
    double rounding = pow(fmax(1 - fabs(a - b) / softness, 0), 2) * softness / 4;
    const struct {
        const char *mode;
        double value;
    } forms[] = {{"normal", b},
                 {"add", a + b},
                 {"subtract", a - b},
                 {"multiply", a * b},
                 {"divide", b != 0 ? a / b : 0},
                 {"min", fmin(a, b)},
                 {"max", fmax(a, b)},
                 {"smooth_min", fmin(a, b) - rounding},
                 {"smooth_max", fmax(a, b) + rounding},
                 {"difference", fabs(a - b)},
                 {"screen", 1 - (1 - a) * (1 - b)},
                 {"overlay", a < 0.5 ? 2 * a * b : 1 - 2 * (1 - a) * (1 - b)},
                 {"soft_light", (1 - 2 * b) * a * a + 2 * a * b},
                 {"erase", a * (1 - b)}};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (g_str_equal(forms[i].mode, mode))
            return forms[i].value;
    test_fail("The blend mode %s has no closed form here", mode);
}

static double eastward(double x, double y)
{
    return x / 8;
}

static double northward(double x, double y)
{
    return y / 8;
}

static double overshooting(double x, double y)
{
    return (x + y) / 8 - 0.25;
}

static void test_blend_modes(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(
        8, 8,
        JSON(
        {"id": "a", "type": "_surface", "params": {"which": %d}},
        {"id": "b", "type": "_surface", "params": {"which": %d}},
        {"id": "m", "type": "_surface", "params": {"which": %d}},
        {"id": "ab", "type": "pack", "inputs": {"red": "a", "green": "b", "blue": "a"}},
        {"id": "ba", "type": "pack", "inputs": {"red": "b", "green": "a", "blue": "b"}},
        {"id": "field", "type": "combine", "inputs": {"in": "a", "source": "b", "mask": "m"}},
        {"id": "colour", "type": "combine", "inputs": {"in": "ab", "source": "ba", "mask": "m"}}),
                     test_surface(eastward), test_surface(northward), test_surface(overshooting));
    for (const TarnChoice *mode = tarn_blend_modes; mode->key; mode++)
        for (int variant = 0; variant < 6; variant++) {
            const char *id = variant % 2 ? "colour" : "field";
            double opacity = variant < 2 ? 1 : 0.5;
            bool bypass = variant >= 4;
            test_set(&graph, "%s.blend=%s", id, mode->key);
            test_set(&graph, "%s.blend_softness=0.5", id);
            test_set(&graph, "%s.opacity=%g", id, opacity);
            test_set(&graph, "%s.bypass=%s", id, bypass ? "true" : "false");
            g_autoptr(TestField) result = test_evaluate(graph, id, 9, 9);
            assert_int_equal(result->planes, variant % 2 ? 4 : 1);
            for (int i = 0; i < 81 * result->planes; i++) {
                int plane = i / 81;
                int x = i % 9;
                int y = 8 - i % 81 / 9;
                double a = (plane == 1 ? northward : eastward)(x, y);
                double b = (plane == 1 ? eastward : northward)(x, y);
                double amount = bypass ? 0 : opacity * CLAMP(overshooting(x, y), 0, 1);
                assert_near(result->samples[i],
                            plane == 3 ? 1 : a + amount * (blended(mode->key, a, b) - a), 1e-5);
            }
        }
}

static void test_a_field_drives_a_number_within_its_range(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(
        4000, 3000,
        JSON(
        {"id": "base", "type": "noise", "params": {"feature_m": 800, "height_m": 900}},
        {"id": "angle", "type": "constant", "params": {"value": 20}},
        {"id": "typed", "type": "thermal", "inputs": {"in": "base"}, "params": {"talus_deg": 20}},
        {"id": "driven", "type": "thermal", "inputs": {"in": "base", "talus_deg": "angle"}}));
    g_autoptr(TestField) typed = test_evaluate(graph, "typed", 33, 25);
    g_autoptr(TestField) driven = test_evaluate(graph, "driven", 33, 25);
    assert_true(test_identical(typed, driven));
    test_set(&graph, "angle.value=-400");
    test_set(&graph, "typed.talus_deg=%g",
             tarn_type_param(tarn_registry_find("thermal", 0), "talus_deg")->range[0]);
    g_autoptr(TestField) least = test_evaluate(graph, "typed", 33, 25);
    g_autoptr(TestField) clamped = test_evaluate(graph, "driven", 33, 25);
    assert_true(test_identical(least, clamped));
    assert_false(test_identical(least, typed));
}

static void test_an_idle_port_is_no_wire(void **state)
{
    g_autoptr(TarnGraph) graph =
        test_graph(100, 100,
                   JSON(
        {"id": "idle", "type": "dot"},
        {"id": "flat", "type": "constant", "inputs": {"in": "idle", "mask": "idle"}, "params": {"value": 5, "blend": "multiply"}}));
    assert_near(value_of(graph, "flat"), 5, 0);
}

static void test_a_long_chain(void **state)
{
    enum { LENGTH = 5000 };
    g_autoptr(GString) nodes = g_string_new(JSON({"id": "n0", "type": "constant"}));
    for (int i = 1; i <= LENGTH; i++)
        g_string_append_printf(
            nodes, "," JSON({"id": "n%d", "type": "constant", "inputs": {"in": "n%d"}, "params": {"value": 1, "blend": "add"}}), i,
                             i - 1);
    g_autoptr(TarnGraph) graph = test_graph(100, 100, "%s", nodes->str);
    assert_near(value_of(graph, "n5000"), LENGTH, 0);
    g_autoptr(TarnLayers) layers = tarn_layers_new(graph);
    assert_int_equal(tarn_layers_row(layers, "n0")->place, LENGTH);
}

static double ramp(double x, double y)
{
    return x - 128;
}

static void test_a_wide_blur_moves_no_ramp(void **state)
{
    static const int radii_m[] = {6, 9, 12, 17, 18, 25, 36, 40};
    for (size_t i = 0; i < G_N_ELEMENTS(radii_m); i++) {
        g_autoptr(TarnGraph) graph =
            test_graph(256, 8,
                       JSON(
            {"id": "ramp", "type": "_surface", "params": {"which": %d}},
            {"id": "soft", "type": "blur", "inputs": {"in": "ramp"}, "params": {"radius_m": %d}}),
                               test_surface(ramp), radii_m[i]);
        g_autoptr(TestField) soft = test_evaluate(graph, "soft", 257, 9);
        for (int column = 64; column <= 192; column++)
            assert_near(test_at(soft, column, 4), ramp(column, 0), 0.001);
    }
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_only_what_follows_an_edit_runs),
        cmocka_unit_test(test_a_tiny_budget_gives_the_same_bits),
        cmocka_unit_test(test_too_small_a_budget_is_explained),
        cmocka_unit_test(test_cancelling_leaves_nothing_half_made),
        cmocka_unit_test(test_a_lost_device_is_replaced),
        cmocka_unit_test(test_a_fault_blocks_only_its_dependants),
        cmocka_unit_test(test_blend_modes),
        cmocka_unit_test(test_a_field_drives_a_number_within_its_range),
        cmocka_unit_test(test_an_idle_port_is_no_wire),
        cmocka_unit_test(test_a_long_chain),
        cmocka_unit_test(test_a_wide_blur_moves_no_ramp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
