/* Groups that feed their outputs back into their inputs. */
#include "tests/support.h"

/* Each round of "loop" doubles its first input and adds its second, which is not fed back. */
static TarnGraph *doubling(void)
{
    return test_graph(
        100, 100,
        JSON(
        {"id": "one", "type": "constant", "params": {"value": 1}},
        {"id": "three", "type": "constant", "params": {"value": 3}},
        {"id": "outer", "type": "group"},
        {"id": "outer_in", "type": "group_input", "parent": "outer", "inputs": {"in": "one"}},
        {"id": "outer_step", "type": "group_input", "parent": "outer", "inputs": {"in": "three"}},
        {"id": "loop", "type": "group", "parent": "outer"},
        {"id": "value", "type": "group_input", "parent": "loop", "inputs": {"in": "outer_in"}},
        {"id": "step", "type": "group_input", "parent": "loop", "inputs": {"in": "outer_step"}},
        {"id": "next", "type": "combine", "parent": "loop", "inputs": {"in": "step", "source": "value"}, "params": {"gain": 2}},
        {"id": "loop_out", "type": "group_output", "parent": "loop", "inputs": {"in": "next"}},
        {"id": "result", "type": "group_output", "parent": "outer", "inputs": {"in": "loop_out"}}));
}

static void rounds_follow_the_closed_form(void **state)
{
    static const int rounds[][2] = {{1, 1}, {2, 1}, {7, 1}, {1, 5}, {3, 4}};
    g_autoptr(TarnGraph) graph = doubling();
    for (size_t i = 0; i < G_N_ELEMENTS(rounds); i++) {
        test_set(&graph, "loop.repeats=%d", rounds[i][0]);
        test_set(&graph, "outer.repeats=%d", rounds[i][1]);
        g_autoptr(TestField) field = test_evaluate(graph, "result", 3, 3);
        assert_near(test_at(field, 1, 1), 4 * pow(2, rounds[i][0] * rounds[i][1]) - 3, 0);
    }
}

static void repeated_blurs_add_their_variances_and_tile(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(
        4000, 4000,
        JSON(
        {"id": "land", "type": "noise", "params": {"feature_m": 700}},
        {"id": "loop", "type": "group", "params": {"repeats": 9}},
        {"id": "value", "type": "group_input", "parent": "loop", "inputs": {"in": "land"}},
        {"id": "soft", "type": "blur", "parent": "loop", "inputs": {"in": "value"}, "params": {"radius_m": 100}},
        {"id": "result", "type": "group_output", "parent": "loop", "inputs": {"in": "soft"}},
        {"id": "wide", "type": "blur", "inputs": {"in": "land"}, "params": {"radius_m": 300}}));
    g_autoptr(TestField) repeated = test_evaluate(graph, "result", 129, 129);
    g_autoptr(TestField) wide = test_evaluate(graph, "wide", 129, 129);
    for (int i = 20; i < 109; i++)
        assert_near(test_at(repeated, i, i), test_at(wide, i, i), 1.5);
    test_assert_same_in_tiles(graph, "result", repeated->grid, 50);
}

static void too_many_rounds_are_refused(void **state)
{
    g_autoptr(TarnGraph) graph = doubling();
    test_set(&graph, "loop.repeats=500");
    test_set(&graph, "outer.repeats=500");
    test_assert_fault(graph, "result", (TarnGrid){3, 3}, "repeats");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounds_follow_the_closed_form),
        cmocka_unit_test(repeated_blurs_add_their_variances_and_tile),
        cmocka_unit_test(too_many_rounds_are_refused)};
    test_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
