/* The automatic layout. */
#include "tests/support.h"

#include "core/graph/layout.h"

static void a_frame_follows_its_nodes(void **state)
{
    g_autoptr(TarnGraph) start =
        test_graph(100, 100,
                   JSON({"id": "land", "type": "noise"},
             {"id": "soft", "type": "blur", "inputs": {"in": "land"}},
             {"id": "box", "type": "frame"}));
    g_autoptr(TarnGraph) graph = tarn_graph_copy(start);
    tarn_edit_move_node(graph, "land", 0, 0);
    tarn_edit_move_node(graph, "soft", 3000, 2000);
    tarn_edit_move_node(graph, "box", 2980, 1960);
    tarn_edit_lay_out(graph, NULL, true);
    const double *soft = tarn_graph_find(graph, "soft")->position;
    const double *box = tarn_graph_find(graph, "box")->position;
    assert_true(soft[0] == TARN_COLUMN_WIDTH);
    for (int axis = 0; axis < 2; axis++)
        assert_true(soft[axis] > box[axis] && soft[axis] < box[axis] + 50);
}

static void a_ring_takes_a_column_for_each_node(void **state)
{
    g_autoptr(TarnGraph) start =
        test_graph(100, 100,
                   JSON({"id": "a", "type": "blur"},
             {"id": "b", "type": "blur", "inputs": {"in": "a"}},
             {"id": "c", "type": "blur", "inputs": {"in": "b"}}));
    g_autoptr(TarnGraph) graph = tarn_graph_copy(start);
    tarn_node_put_link(tarn_graph_change(graph, "a"), "in", g_intern_string("c"), NULL);
    g_autofree TarnPlace *places = tarn_layout(graph, NULL, true);
    for (int i = 0; i < 3; i++) {
        assert_true(places[i].x >= 0 && places[i].x <= 2 * TARN_COLUMN_WIDTH);
        assert_true(fabs(places[i].x - places[(i + 1) % 3].x) >= TARN_COLUMN_WIDTH);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_frame_follows_its_nodes),
                                       cmocka_unit_test(a_ring_takes_a_column_for_each_node)};
    test_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
