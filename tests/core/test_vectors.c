/* How the evaluator treats stages that yield products. */
#include "tests/support.h"

/* A node that finds the summit on a fixed grid, and adds its height, times `gain`, to `in`. */
static int searches;

static void find_summit(TarnRun *run)
{
    g_autoptr(TarnGround) ground = tarn_run_ground(run, 0);
    if (!ground)
        return;
    searches++;
    double top_m = tarn_ground_at(ground, 1000, 500);
    if (top_m > tarn_node_number(run->node, "most_m")) {
        tarn_run_fail(run, "Too high.");
        return;
    }
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    tarn_shapes_add_path(paths, "up", NULL, (TarnKnot[]){{{0}}, {{1000, 500, top_m}}}, 2);
    tarn_resource_note(tarn_run_yield_shapes(run, 0, paths), true, "Steep.");
}

static void add_summit(TarnRun *run)
{
    g_autofree float *samples = tarn_run_read(run, run->inputs[0], run->rect);
    double top_m = g_array_index(tarn_run_shapes(run, 1)->knots, TarnKnot, 1).at[2];
    for (size_t i = 0; samples && i < tarn_rect_count(run->rect); i++)
        samples[i] += (float)(top_m * tarn_node_number(run->node, "gain"));
    tarn_run_write(run, run->outputs[0], run->rect, samples, (size_t)run->rect.width);
}

static void expand_summit(TarnExpansion *expansion)
{
    TarnPlane found = tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"summit", find_summit,
                         .inputs = {{tarn_expand_input(expansion, "in", (TarnGrid){9, 9})}},
                         .products = true, .params = "-gain"});
    tarn_expand_output(expansion, "paths", found);
    tarn_expand_output(
        expansion, "out",
        tarn_expand_stage(
            expansion,
            &(TarnStageSpec){"add",
                             add_summit,
                             expansion->grid,
                             {{tarn_expand_input(expansion, "in", expansion->grid)}, {found}}}));
}

static const TarnNodeType summit_type = {
    "_summit", .role = TARN_ROLE_FILTER,
    .outputs = (const TarnPort[]){{"out"}, {"paths", .type = TARN_DATA_PATHS}, {0}},
    .params = (const TarnParam[]){{"gain", .initial = 1, .range = {0, 9}},
                                  {"most_m", .initial = 999, .range = {0, 999}},
                                  {0}},
    .expand = expand_summit};

static double ramp(double x, double y)
{
    return x / 10;
}

static TarnGraph *summit_graph(void)
{
    searches = 0;
    tarn_engine_clear_cache(test_engine());
    return test_graph(1000, 1000,
                      JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
        {"id": "it", "type": "_summit", "inputs": {"in": "land"}},
        {"id": "dot", "type": "dot", "inputs": {"in": "it.paths"}}),
                              test_surface(ramp));
}

static void a_product_serves_every_size_tile_and_other_setting(void **state)
{
    g_autoptr(TarnGraph) graph = summit_graph();
    g_autoptr(TestField) small = test_evaluate(graph, "it", 5, 5);
    assert_near(test_at_m(small, 500, 0), 150, 0);
    test_set(&graph, "it.gain=2");
    g_autoptr(TestField) tiled =
        test_request(graph, "it", (TarnGrid){41, 41}, (TarnRequest){.tile = 7});
    assert_near(test_at_m(tiled, 500, 0), 250, 0);
    g_autoptr(TarnResource) passed_on = test_fetch(graph, "dot");
    assert_int_equal(((TarnShapes *)passed_on->data)->features->len, 1);
    assert_int_equal(searches, 1);

    test_set(&graph, "it.bypass=true");
    g_autoptr(TarnResource) bypassed = test_fetch(graph, "dot");
    assert_int_equal(((TarnShapes *)bypassed->data)->features->len, 0);
}

static void a_fault_names_its_node_and_is_found_once(void **state)
{
    g_autoptr(TarnGraph) graph = summit_graph();
    test_set(&graph, "it.most_m=50");
    for (int round = 0; round < 2; round++) {
        g_autoptr(GError) error = NULL;
        assert_null(test_try_fetch(graph, "dot", &error));
        assert_string_equal(error->message, "Node it: Too high.");
    }
    assert_int_equal(searches, 1);
}

static void hear(const TarnNode *node, const TarnNote *note, void *heard)
{
    g_string_append_printf(heard, "%s: %s", node->id, note->text);
}

static void notes_are_heard_even_from_the_cache(void **state)
{
    g_autoptr(TarnGraph) graph = summit_graph();
    g_autoptr(GString) heard = g_string_new(NULL);
    test_field_free(test_evaluate(graph, "it", 5, 5));
    tarn_engine_listen(test_engine(), hear, heard);
    test_field_free(test_evaluate(graph, "it", 5, 5));
    tarn_engine_listen(test_engine(), NULL, NULL);
    assert_string_equal(heard->str, "it: Steep.");
}

static void global_results_are_shared_through_a_folder(void **state)
{
    g_autoptr(TarnGraph) graph = summit_graph();
    g_autoptr(TarnGraph) worn = test_graph(
        4000, 4000,
        JSON({"id": "land", "type": "noise"},
        {"id": "it", "type": "erosion", "inputs": {"in": "land"}, "params": {"grid": 65}}));
    const TarnGraph *graphs[] = {graph, worn};
    for (int i = 0; i < 2; i++) {
        g_autoptr(TestField) plain = test_evaluate(graphs[i], "it", 100, 100);
        uint64_t stages[2];
        for (int round = 0; round < 2; round++) {
            tarn_engine_clear_cache(test_engine());
            uint64_t before = tarn_engine_stages_run(test_engine());
            g_autoptr(TestField) shared =
                test_request(graphs[i], "it", plain->grid, (TarnRequest){.disk_cache = "cache"});
            assert_true(test_identical(plain, shared));
            stages[round] = tarn_engine_stages_run(test_engine()) - before;
        }
        assert_true(stages[1] < stages[0]);
    }
    assert_int_equal(searches, 2);
}

static void a_wire_of_the_wrong_kind_is_refused(void **state)
{
    g_autoptr(TarnGraph) graph = summit_graph();
    g_autoptr(TarnGraph) draft = tarn_graph_copy(graph);
    g_autoptr(GError) error = NULL;
    assert_false(tarn_edit_connect(draft, "dot", NULL,
                                   tarn_edit_add_node(draft, "blur", NULL, NULL), "in", &error));
    test_assert_contains(error->message, "gives paths");
}

int main(void)
{
    test_init();
    tarn_registry_add(&summit_type);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_product_serves_every_size_tile_and_other_setting),
        cmocka_unit_test(a_fault_names_its_node_and_is_found_once),
        cmocka_unit_test(notes_are_heard_even_from_the_cache),
        cmocka_unit_test(global_results_are_shared_through_a_folder),
        cmocka_unit_test(a_wire_of_the_wrong_kind_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
