/* Results that are locked into the project. */
#include "tests/support.h"

#include "core/document/project.h"
#include "core/eval/lock.h"
#include "core/geometry/geojson.h"

static const TarnGrid grid = {65, 65};

static TarnGraph *eroded(void)
{
    return test_graph(4000, 4000,
                      JSON({"id": "land", "type": "noise"},
        {"id": "it", "type": "erosion", "inputs": {"in": "land"}, "params": {"grid": 33, "opacity": 0.5}}));
}

/* The lock also goes through a file. */
static void lock(TarnGraph **graph, const char *id, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnBlobs) result =
        tarn_lock_compute(*graph, id, grid, test_engine(), shelf, &(TarnRequest){0}, &error);
    assert_no_error(error);
    g_autoptr(TarnGraph) locked = tarn_graph_copy(*graph);
    tarn_edit_lock_result(locked, id, result);
    assert_true(tarn_project_write(locked, path, NULL));
    tarn_graph_unref(*graph);
    *graph = tarn_project_read(path, NULL);
    tarn_engine_clear_cache(test_engine());
}

static bool is_stale(const TarnGraph *graph, const char *id)
{
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
    return snapshot->states[tarn_graph_index(snapshot->graph, id)].stale;
}

static void a_locked_simulation_is_the_same_and_does_not_run(void **state)
{
    static const char *const paths[] = {"locked.tarn", "locked.tarn.json"};
    for (int i = 0; i < 2; i++) {
        g_autoptr(TarnGraph) graph = eroded();
        g_autoptr(TestField) height = test_evaluate(graph, "it", 65, 65);
        g_autoptr(TestField) flow = test_evaluate(graph, "it.flow", 65, 65);
        lock(&graph, "it", paths[i]);
        uint64_t before = tarn_engine_stages_run(test_engine());
        g_autoptr(TestField) locked = test_request(graph, "it", grid, (TarnRequest){0});
        assert_int_equal(tarn_engine_stages_run(test_engine()) - before,
                         4); /* unpack, upload, noise, blend */
        assert_true(test_identical(locked, height));
        test_set(&graph, "land.seed=9");
        g_autoptr(TestField) same = test_request(graph, "it.flow", grid, (TarnRequest){.tile = 20});
        assert_true(test_identical(same, flow));
    }
}

static void a_lock_is_stale_only_while_its_inputs_differ(void **state)
{
    g_autoptr(TarnGraph) graph = eroded();
    lock(&graph, "it", "locked.tarn");
    assert_false(is_stale(graph, "it"));
    test_set(&graph, "it.opacity=1");
    assert_false(is_stale(graph, "it"));
    g_autoptr(TestField) before = test_evaluate(graph, "it", 129, 129);
    test_set(&graph, "land.seed=9");
    assert_true(is_stale(graph, "it"));
    g_autoptr(TestField) after = test_evaluate(graph, "it", 129, 129);
    assert_true(test_identical(before, after));
    test_set(&graph, "land.seed=1");
    assert_false(is_stale(graph, "it"));
    test_set(&graph, "it.seed=4");
    assert_true(is_stale(graph, "it"));
}

static void a_repeating_group_locks_at_its_output(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(
        4000, 4000,
        JSON({"id": "land", "type": "noise"},
        {"id": "loop", "type": "group", "params": {"repeats": 3}},
        {"id": "start", "type": "group_input", "parent": "loop", "inputs": {"in": "land"}},
        {"id": "soft", "type": "blur", "parent": "loop", "inputs": {"in": "start"}, "params": {"radius_m": 200}},
        {"id": "end", "type": "group_output", "parent": "loop", "inputs": {"in": "soft"}}));
    g_autoptr(TestField) live = test_evaluate(graph, "end", 65, 65);
    lock(&graph, "end", "locked.tarn");
    assert_false(is_stale(graph, "end"));
    test_set(&graph, "loop.repeats=5");
    assert_true(is_stale(graph, "end"));
    g_autoptr(TestField) locked = test_evaluate(graph, "end", 65, 65);
    assert_true(test_identical(live, locked));
}

static void a_locked_road_keeps_its_route_and_carves_the_new_ground(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(
        640, 640,
        JSON({"id": "land", "type": "constant", "params": {"value": 50}},
        {"id": "it", "type": "road", "inputs": {"in": "land"}, "params": {"waypoints": [[100, 320], [540, 320]], "width_m": 30}}));
    g_autoptr(TarnResource) found = test_fetch(graph, "it.paths");
    lock(&graph, "it", "locked.tarn.json");
    test_set(&graph, "land.value=53");
    g_autoptr(TarnResource) kept = test_fetch(graph, "it.paths");
    g_autoptr(GString) before = tarn_geojson_print(found->data);
    g_autoptr(GString) after = tarn_geojson_print(kept->data);
    assert_string_equal(before->str, after->str);
    g_autoptr(TestField) carved = test_evaluate(graph, "it", 65, 65);
    assert_near(test_at_m(carved, 320, 320), 50, 0.5);
    assert_near(test_at_m(carved, 320, 600), 53, 0);
}

static void a_damaged_lock_is_a_fault_of_its_node(void **state)
{
    g_autoptr(TarnGraph) graph = eroded();
    lock(&graph, "it", "locked.tarn");
    g_autoptr(TarnGraph) damaged = tarn_graph_copy(graph);
    g_autoptr(GHashTable) changes = tarn_blob_changes_new();
    tarn_blob_changes_put(
        changes, "locked/out/0",
        g_bytes_new_from_bytes(
            tarn_blobs_find(tarn_graph_find(graph, "it")->blobs, "locked/out/0")->bytes, 0, 99));
    tarn_node_put_blobs(tarn_graph_change(damaged, "it"), changes);
    test_assert_fault(tarn_graph_seal(damaged), "it", grid,
                      "Node it: Its locked result is damaged");
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_locked_simulation_is_the_same_and_does_not_run),
        cmocka_unit_test(a_lock_is_stale_only_while_its_inputs_differ),
        cmocka_unit_test(a_repeating_group_locks_at_its_output),
        cmocka_unit_test(a_locked_road_keeps_its_route_and_carves_the_new_ground),
        cmocka_unit_test(a_damaged_lock_is_a_fault_of_its_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
