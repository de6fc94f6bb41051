/* A local edit recomputes only what it reaches. That the result is right for each node type is
 * tested with the rest of what holds for every node. */
#include "tests/support.h"

static const TarnGrid grid = {257, 257};

static TarnGraph *dabbed(const char *above)
{
    tarn_engine_clear_cache(test_engine());
    return test_graph(
        5120, 5120,
        JSON({"id": "land", "type": "noise"},
        {"id": "dab", "type": "_dab", "inputs": {"in": "land"}, "params": {"center": [1000, 1000]}},
        {"id": "soft", "type": "blur", "inputs": {"in": "dab"}, "params": {"radius_m": 40}},
        {"id": "it", "type": "%s", "inputs": {"in": "soft"}}), above);
}

static void only_the_old_and_the_new_place_are_recomputed(void **state)
{
    g_autoptr(TarnGraph) graph = dabbed("terrace");
    test_field_free(test_evaluate(graph, "it", grid.width, grid.height));
    uint64_t used_bytes = tarn_gpu_used_bytes(tarn_engine_gpu(test_engine()));
    test_set(&graph, "dab.center=[4000, 3000]");
    g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(TarnBox));
    g_autoptr(TestField) field = test_request(graph, "it", grid, (TarnRequest){.patched = boxes});
    assert_int_equal(boxes->len, 3 * 2);
    for (guint i = 0; i < boxes->len; i++) {
        TarnBox box = g_array_index(boxes, TarnBox, i);
        assert_between(box.high[0] - box.low[0], 120, 500);
        assert_true(tarn_box_touches(box, tarn_box_around(1000, 1000, 0)) !=
                    tarn_box_touches(box, tarn_box_around(4000, 3000, 0)));
    }
    assert_int_equal(tarn_gpu_used_bytes(tarn_engine_gpu(test_engine())), used_bytes);
    test_assert_fresh(graph, "it", field);
}

static bool cancel_soon(double fraction, const TarnNode *node, void *calls_left)
{
    return --*(int *)calls_left > 0;
}

static void edits_undos_and_cancels_in_any_order_leave_the_right_result(void **state)
{
    g_autoptr(TarnGraph) graph = dabbed("sharpen");
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 60; round++) {
        test_set(&graph, "dab.center=[%d, 2000]", 700 * g_rand_int_range(random, 0, 5));
        int calls_left = g_rand_int_range(random, 1, 40);
        TarnRequest request = {.rect =
                                   round % 5 == 1 ? (TarnRect){20, 100, 120, 90} : (TarnRect){0},
                               .progress = cancel_soon,
                               .progress_data = &calls_left};
        g_autoptr(TestField) maybe =
            test_try_evaluate(test_engine(), graph, round % 3 ? "it" : "soft", grid, request, NULL);
        if (round % 12 < 11)
            continue;
        g_autoptr(TestField) field = test_evaluate(graph, "it", grid.width, grid.height);
        test_assert_fresh(graph, "it", field);
    }
}

static void a_gesture_may_use_stale_global_results_but_never_keeps_them(void **state)
{
    g_autoptr(TarnGraph) graph = dabbed("normalise");
    g_autoptr(TestField) before = test_evaluate(graph, "it", grid.width, grid.height);
    test_set(&graph, "dab.height_m=999");
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
    bool stale = false;
    g_autoptr(TarnRecipe) hasty =
        tarn_engine_hasty_recipe(test_engine(), snapshot, &(TarnPortName){"it"}, 1, grid, &stale);
    assert_true(stale);
    g_autoptr(TestField) meanwhile = test_difference(before, before);
    assert_true(tarn_engine_run(test_engine(), hasty,
                                &(TarnRequest){.results = &meanwhile->samples}, NULL));
    assert_true(test_at_m(meanwhile, 1000, 1000) > test_at_m(before, 1000, 1000));
    assert_near(test_at_m(meanwhile, 4000, 4000), test_at_m(before, 4000, 4000), 0);

    g_autoptr(TestField) at_rest = test_evaluate(graph, "it", grid.width, grid.height);
    assert_true(test_at_m(at_rest, 4000, 4000) < test_at_m(before, 4000, 4000));
    test_assert_fresh(graph, "it", at_rest);
}

static TarnShapes *some_paths(const char *ids, char moved)
{
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    for (const char *id = ids; *id; id++)
        tarn_shapes_add_path(paths, (char[]){*id, 0}, NULL,
                             (TarnKnot[]){{{*id, 0}}, {{*id, 1, *id == moved}}}, 2);
    return paths;
}

static void shapes_tell_which_of_them_differ(void **state)
{
    static const char *const cases[][3] = {{"abcde", "abcde", "cc"},
                                           {"abde", "abxde", "x"},
                                           {"abxde", "ade", "bx"},
                                           {"abd", "bad", "aa"},
                                           {"", "ab", "ab"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TarnShapes) before = some_paths(cases[i][0], 0);
        g_autoptr(TarnShapes) after = some_paths(cases[i][1], 'c');
        g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(TarnBox));
        assert_true(tarn_shapes_compare(before, after, boxes));
        char found[9] = {0};
        for (guint k = 0; k < MIN(boxes->len, 8); k++)
            found[k] = (char)g_array_index(boxes, TarnBox, k).low[0];
        assert_string_equal(found, cases[i][2]);
    }
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_old_and_the_new_place_are_recomputed),
        cmocka_unit_test(edits_undos_and_cancels_in_any_order_leave_the_right_result),
        cmocka_unit_test(a_gesture_may_use_stale_global_results_but_never_keeps_them),
        cmocka_unit_test(shapes_tell_which_of_them_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
