/* Users' own kernels: what they compute, what they declare, their faults, and consent. */
#include "tests/library/library.h"
#include "tests/support/programs.h"

#include "core/document/library.h"
#include "core/document/project.h"
#include "core/glsl/trust.h"
#include "core/graph/analysis.h"
#include "core/graph/fragment.h"
#include "core/layers/edit.h"
#include "nodes/custom/kernel.h"

static void set_code(TarnGraph **graph, const char *code)
{
    g_autoptr(GVariant) value = g_variant_ref_sink(g_variant_new_string(code));
    g_autofree char *json = tarn_json_print(value);
    test_set(graph, "it.code=%s", json);
}

static TarnGraph *kernel_over(TestSurface surface, const char *code)
{
    TarnGraph *graph = graph_over(surface, "in", "kernel", "{}");
    tarn_trust_code(code);
    set_code(&graph, code);
    return graph;
}

static TestField *result_of(TestSurface surface, const char *code)
{
    g_autoptr(TarnGraph) graph = kernel_over(surface, code);
    return evaluate(graph, "it");
}

static char *fault_of(const TarnGraph *graph)
{
    g_autoptr(GError) error = NULL;
    assert_null(
        test_try_evaluate(test_engine(), graph, "it", (TarnGrid){9, 9}, (TarnRequest){0}, &error));
    return g_strdup(error->message);
}

static void wire(TarnGraph **graph, const char *port)
{
    g_autoptr(TarnGraph) old = *graph;
    *graph = tarn_graph_copy(old);
    assert_true(tarn_edit_connect(*graph, "ground", NULL, "it", port, NULL));
    tarn_graph_seal(*graph);
}

static double doubled_plus_north(double x, double y)
{
    return 2 * ramp(x, y) + y;
}

static void each_form_of_code_gives_the_same(void **state)
{
    static const char *const forms[] = {
        "2 * in + position.y",
        "#define TWO 2\r\nin * TWO + position.y; // with a semicolon\r\n",
        "float sum = position.y; /* { */\nfor (int i = 0; i < 2; i++) { sum += in; }\nsum",
        "if (in < -1) return 0;\nreturn 2 * in + position.y;",
        "float two(in float x) { return 2 * x; }\nfloat kernel() { return two(in) + position.y; }",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        assert_matches(result_of(ramp, forms[i]), doubled_plus_north, 0, 2e-3);
}

static void declarations_become_ports_and_parameters(void **state)
{
    g_autoptr(TarnGraph) graph =
        kernel_over(ramp, "#input other\n"
                          "#param bool on = true\n"
                          "#param position place = [0, 7]\n"
                          "#param curve shape\n"
                          "#param int times = 1 from 1 to 5\n"
                          "#param float lift_m = 3 // Raises it.\n"
                          "on ? times * other + position.y + lift_m + place.y * shape(0.5) : 0");
    wire(&graph, "other");
    test_set(&graph, "it.times=2");
    test_set(&graph, "it.lift_m=-3.5");
    assert_matches(evaluate(graph, "it"), doubled_plus_north, 0, 2e-3);
    const TarnParam *lift = tarn_type_param(tarn_graph_find(graph, "it")->type, "lift_m");
    assert_string_equal(lift->label, "Lift");
    assert_string_equal(lift->unit, "m");
    assert_string_equal(lift->help, "Raises it.");

    static const char *const files[] = {"kernel.tarn", "kernel.tarn.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        assert_true(tarn_project_write(graph, files[i], NULL));
        g_autoptr(TarnGraph) read = tarn_project_read(files[i], NULL);
        assert_matches(evaluate(read, "it"), doubled_plus_north, 0, 2e-3);
    }

    /* Other code keeps what it still declares, and leaves nothing stale. */
    set_code(&graph, "#param int times from 0 to 9\ntimes");
    assert_null(tarn_graph_facts(graph, "it")->problem);
    assert_int_equal(tarn_node_number(tarn_graph_find(graph, "it"), "times"), 2);
    assert_null(tarn_node_link(tarn_graph_find(graph, "it"), "other"));
}

static double ramp_further_on(double x, double y)
{
    return ramp(x + 100, y - 150);
}

static void it_reads_within_its_radius_and_no_further(void **state)
{
    assert_matches(result_of(ramp, "#radius 150\nin_at(vec2(100, -9000))"), ramp_further_on, 200,
                   1e-3);
    assert_matches(result_of(ramp, "in_gradient().x / 0.3 * (in_near(ivec2(0, 50)) - in) / 6.4"),
                   one, 100, 1e-3);
    g_autoptr(TarnGraph) graph = kernel_over(
        rolling, "#radius far_m\n#param float far_m = 500\n"
                 "in_at(9000 * bearing(in)) + in_near(ivec2(-999, 999)) + in_gradient().y");
    test_assert_same_in_tiles(graph, "it", (TarnGrid){101, 77}, 19);
}

static void it_makes_and_reads_colour(void **state)
{
    g_autoptr(TarnGraph) graph = kernel_over(
        ramp, "#output colour\n#param colour tint = #ff0000\ntint.rgb + vec3(0, in.b, 0.25)");
    g_autoptr(TestField) colour = evaluate(graph, "it");
    size_t plane = tarn_grid_count(colour->grid);
    assert_int_equal(colour->planes, 4);
    const double expected[] = {1, ramp(0, WORLD_M), 0.25, 1};
    for (size_t c = 0; c < 4; c++)
        assert_near(colour->samples[c * plane], expected[c], 1e-3);
}

static void endless_loops_end_and_results_are_finite(void **state)
{
    g_autoptr(TarnGraph) graph = kernel_over(
        zero, "float n = 0;\nfor (;;) n++;\nwhile (n > 0) n++;\ndo n++; while (true);\nn");
    g_autoptr(TestField) rounds = test_evaluate(graph, "it", 3, 3);
    assert_near(test_at(rounds, 1, 1), 30001, 0);
    assert_matches(result_of(zero, "position.x > 4000 ? 1 / in : sqrt(in - 1)"), zero, 0, 0);
}

static void doubles_keep_what_floats_lose(void **state)
{
    g_autoptr(TarnGraph) graph =
        kernel_over(zero, "precise double far = 1e9lf + in + 0.25lf;\nfloat(far - 1e9lf)");
    g_autoptr(TestField) field = test_evaluate(graph, "it", 3, 3);
    assert_near(test_at(field, 1, 1), 0.25, 0);
}

static void a_fault_names_its_line(void **state)
{
    static const char *const cases[][2] = {
        {"#input rock\n\n/* two\nlines */ float a = 1;\nin +\n  rok",
         "Line 6: “rok”: undeclared identifier."},
        {"float a = 1;\nfloat b = a +;\nb", "Line 2: syntax error"},
        {"float kernel()\n{\n  return in;\n\n", "Line 3: syntax error"},
        {"\n#param float float\n1", "Line 2: syntax error"},
        {"1\n#param real x", "Line 2: Write “#param float"},
        {"#param float x = 5 from 0 to 1\nx", "Line 1: x is 5, but must be a number from 0 to 1"},
        {"#input mask\n1", "Line 1: The name “mask” is taken"},
        {"\n\n#radius wide\n1", "Line 3: After “#radius”"},
        {"#input colour a\n#input colour b\n#input c\n1", "Line 3: A kernel can declare 8 inputs"},
        {"1;\nlayout(binding = 9) buffer B { int b; };", "Line 2: A kernel cannot use “layout”"},
        {"in × 2", "Line 1: "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TarnGraph) graph = kernel_over(ramp, cases[i][0]);
        g_autofree char *fault = fault_of(graph);
        test_assert_contains(fault, cases[i][1]);
        assert_true(g_utf8_validate(fault, -1, NULL));
    }
}

static void its_presets_run_without_asking(void **state)
{
    g_autoptr(TarnGraph) graph = graph_over(rolling, "in", "kernel", "{}");
    for (const TarnPreset *preset = tarn_registry_find("kernel", 0)->presets; preset->key;
         preset++) {
        g_autoptr(GVariant) values = tarn_json_parse(preset->json, -1, NULL);
        g_autoptr(TarnGraph) old = graph;
        graph = tarn_graph_copy(old);
        assert_true(tarn_edit_apply_preset(graph, "it", values, NULL));
        tarn_graph_seal(graph);
        if (tarn_type_input(tarn_graph_find(graph, "it")->type, "terrain"))
            wire(&graph, "terrain");
        g_autoptr(TestField) field = evaluate(graph, "it");
        assert_true(test_summary(field).deviation > 0);
    }
}

static void new_code_does_not_run_however_it_arrives(void **state)
{
    g_autoptr(TarnGraph) foreign = graph_over(ramp, "in", "kernel", JSON({"code": "in * 0 + 1.0"}));
    g_autofree char *fault = fault_of(foreign);
    test_assert_contains(fault, "--trust");

    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    g_ptr_array_add(ids, (char *)g_intern_string("it"));
    g_autoptr(TarnGraph) fragment = tarn_fragment_copy(foreign, ids);
    assert_true(tarn_library_save("groups", "Mine", fragment, NULL));
    g_autoptr(TarnGraph) saved = tarn_library_load("groups", "Mine", NULL);
    g_autoptr(TarnGraph) own =
        test_graph(WORLD_M, WORLD_M,
                   JSON({"id": "land", "type": "noise"}, {"id": "it", "type": "output", "inputs": {"in": "land"}}));
    g_autoptr(TarnGraph) graph = tarn_graph_copy(own);
    const char *id =
        tarn_layers_add_group(graph, saved, (TarnSlot){g_intern_string("it"), "in"}, NULL);
    assert_true(tarn_kernel_awaits_consent(tarn_graph_find(tarn_graph_seal(graph), id)));
    g_autofree char *blocked = fault_of(graph);
    test_assert_contains(blocked, "--trust");

    tarn_trust_code("in * 0 + 1.0");
    assert_matches(evaluate(graph, "it"), one, 0, 0);
    set_code(&foreign, "in * 0 + 1.0 ");
    assert_true(tarn_kernel_awaits_consent(tarn_graph_find(foreign, "it")));
}

static void the_command_line_needs_trust_each_time(void **state)
{
    test_write_file(
        "code.tarn.json",
        JSON({"tarn": 1, "world": {"size_m": [100, 100], "samples": [9, 9]}, "nodes": [
        {"id": "it", "type": "kernel", "params": {"code": "position.x / 4"}},
        {"id": "height", "type": "output", "inputs": {"in": "it"}}]}));
    test_run(0, "tarn-cli eval code.tarn.json height -o ran.f32 --trust");
    g_autofree float *samples = NULL;
    assert_true(g_file_get_contents("ran.f32", (char **)&samples, NULL, NULL));
    assert_near(samples[8], 25, 0);
    static const char *const commands[] = {"eval code.tarn.json height -o never.f32",
                                           "build code.tarn.json -o never",
                                           "render code.tarn.json -o never.png"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        test_assert_contains(test_run(1, "tarn-cli %s", commands[i]), "--trust");
}

/* As while typing: more kernels than the device keeps, and then the first again. */
static void the_device_forgets_old_kernels_safely(void **state)
{
    for (int i = 0; i <= 66; i++) {
        g_autofree char *code = g_strdup_printf("%d.5", i % 66);
        g_autoptr(TarnGraph) graph = kernel_over(zero, code);
        g_autoptr(TestField) field = test_evaluate(graph, "it", 2 + i, 2);
        assert_near(test_at(field, 0, 0), i % 66 + 0.5, 0);
    }
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_of_code_gives_the_same),
        cmocka_unit_test(declarations_become_ports_and_parameters),
        cmocka_unit_test(it_reads_within_its_radius_and_no_further),
        cmocka_unit_test(it_makes_and_reads_colour),
        cmocka_unit_test(endless_loops_end_and_results_are_finite),
        cmocka_unit_test(doubles_keep_what_floats_lose),
        cmocka_unit_test(a_fault_names_its_line),
        cmocka_unit_test(its_presets_run_without_asking),
        cmocka_unit_test(new_code_does_not_run_however_it_arrives),
        cmocka_unit_test(the_command_line_needs_trust_each_time),
        cmocka_unit_test(the_device_forgets_old_kernels_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
