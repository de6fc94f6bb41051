/* Paint in the evaluator and in the project, freezing, and drawn areas. */
#include "tests/paint/painting.h"

#include "core/document/document.h"
#include "core/document/merge.h"
#include "core/document/project.h"
#include "core/graph/structure.h"
#include "core/layers/edit.h"
#include "core/paint/areas.h"
#include "core/paint/freeze.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static TarnGraph *sculpted(const char *more)
{
    TarnGraph *graph = hills(more);
    dab(&graph, brush_of(TARN_BRUSH_RAISE, 900, 0), 400, 500);
    stroke(&graph, brush_of(TARN_BRUSH_SET, 90, 950), 100, 900, 900, 200);
    dab(&graph, brush_of(TARN_BRUSH_SMOOTH, 100, 0), 150, 150);
    stroke(&graph, brush_of(TARN_BRUSH_LOWER, 16, 0), 450, 500, 550, 560);
    return graph;
}

static TestField *evaluate_with(const TarnGraph *graph, const char *port, TarnRequest request)
{
    return test_request(graph, port, (TarnGrid){513, 513}, request);
}

static void assert_same(const TarnGraph *a, const char *a_port, const TarnGraph *b,
                        const char *b_port)
{
    g_autoptr(TestField) first = evaluate_with(a, a_port, (TarnRequest){0});
    test_assert_fresh(b, b_port, first);
}

static void tiles_equal_the_whole_and_sizes_agree(void **state)
{
    g_autoptr(TarnGraph) graph = sculpted("");
    test_assert_same_in_tiles(graph, "it", (TarnGrid){513, 513}, 77);

    g_autoptr(TestField) fine = change_of(graph, 513);
    g_autoptr(TestField) coarse = change_of(graph, 257);
    g_autoptr(TestField) covered = test_evaluate(graph, "it.coverage", 257, 257);
    for (int i = 0; i < 257 * 257; i++)
        if (covered->samples[i] == 0 && i / 257 < 200) /* north of what is smoothed */
            assert_near(coarse->samples[i], test_at(fine, i % 257 * 2, i / 257 * 2), 1e-3);
}

/* Evaluates "top", and returns the bounds of what was patched for it. */
static TarnBox patch_and_compare(const TarnGraph *graph)
{
    g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(TarnBox));
    g_autoptr(TestField) patched = evaluate_with(graph, "top", (TarnRequest){.patched = boxes});
    test_assert_fresh(graph, "top", patched);
    TarnBox bounds = TARN_NO_BOX;
    for (guint i = 0; i < boxes->len; i++)
        bounds = tarn_box_union(bounds, g_array_index(boxes, TarnBox, i));
    return bounds;
}

static void a_dab_costs_its_own_rectangle_and_tiles(void **state)
{
    g_autoptr(TarnGraph) graph = sculpted(
        "," JSON({"id": "top", "type": "blur", "inputs": {"in": "it"}, "params": {"radius_m": 4}}));
    patch_and_compare(graph);
    for (TarnBrushKind kind = 0; kind <= TARN_BRUSH_SET; kind++) {
        g_autoptr(TarnGraph) before = tarn_graph_ref(graph);
        dab(&graph, brush_of(kind, 50, 800), 500 + 3 * kind, 540);
        TarnBox bounds = patch_and_compare(graph);
        assert_between(bounds.high[0] - bounds.low[0], 50, 90);
        assert_between(bounds.high[1] - bounds.low[1], 50, 90);

        /* An undo step shares all other tiles with the one before it. */
        const TarnBlobs *tiles = tarn_graph_find(graph, "it")->blobs;
        guint own = 0;
        for (guint i = 0; i < tarn_blobs_count(tiles); i++)
            own += tarn_blobs_at(tiles, i) != tarn_blobs_find(tarn_graph_find(before, "it")->blobs,
                                                              tarn_blobs_at(tiles, i)->name);
        assert_between(own, 1, 14);
    }
}

static void paint_survives_both_forms_and_a_copy(void **state)
{
    g_autoptr(TarnGraph) graph = sculpted("");
    static const char *const paths[] = {"painted.tarn", "painted.tarn.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(GError) error = NULL;
        tarn_project_write(graph, paths[i], &error);
        g_autoptr(TarnGraph) read = error ? NULL : tarn_project_read(paths[i], &error);
        assert_no_error(error);
        assert_same(graph, "it", read, "it");
    }
    TarnGraph *draft = tarn_graph_copy(graph);
    const char *twin = tarn_layers_duplicate(draft, "it", NULL);
    test_replace(&graph, draft);
    assert_true(
        tarn_blobs_equal(tarn_graph_find(graph, twin)->blobs, tarn_graph_find(graph, "it")->blobs));
}

static void paint_stays_in_a_larger_world_and_stretches_with_a_scaled_one(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(1024, 1024, JSON({"id": "it", "type": "paint"}));
    stroke(&graph, brush_of(TARN_BRUSH_RAISE, 100, 0), 100, 200, 900, 700);
    g_autoptr(TestField) before = test_evaluate(graph, "it", 129, 129);

    g_autoptr(TarnGraph) larger = tarn_graph_copy(graph);
    assert_true(tarn_edit_set_world(larger, &(TarnWorld){{2048, 3072}, {257, 385}}, NULL));
    g_autoptr(TestField) kept = test_evaluate(tarn_graph_seal(larger), "it", 257, 385);
    for (int i = 0; i < 129 * 129; i++)
        assert_near(test_at(kept, i % 129, 256 + i / 129), before->samples[i], 0);

    g_autoptr(TarnGraph) scaled = tarn_graph_copy(graph);
    assert_true(tarn_edit_scale_world(scaled, (double[]){3000, 500}, NULL));
    g_autoptr(TestField) stretched = test_evaluate(tarn_graph_seal(scaled), "it", 129, 129);
    for (int i = 0; i < 129 * 129; i++)
        assert_near(stretched->samples[i], before->samples[i], 1e-3);

    /* A brush is still round there. */
    dab(&scaled, brush_of(TARN_BRUSH_RAISE, 100, 0), 600, 400);
    g_autoptr(TestField) dabbed = test_evaluate(scaled, "it", 301, 51);
    assert_near(test_at_m(dabbed, 630, 400), test_at_m(dabbed, 600, 430), 0.1);
    assert_between(test_at_m(dabbed, 630, 400), 4, 5);
}

static void paint_merges_tile_by_tile(void **state)
{
    g_autoptr(TarnGraph) base = sculpted("");
    g_autoptr(TarnGraph) ours = tarn_graph_ref(base);
    g_autoptr(TarnGraph) theirs = tarn_graph_ref(base);
    g_autoptr(TarnGraph) both = tarn_graph_ref(base);
    TarnBrush brush = brush_of(TARN_BRUSH_RAISE, 60, 0);
    dab(&ours, brush, 200, 200);
    dab(&theirs, brush, 800, 800);
    dab(&both, brush, 200, 200);
    dab(&both, brush, 800, 800);
    g_autoptr(GPtrArray) conflicts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(TarnGraph) merged = tarn_merge(base, ours, theirs, conflicts);
    assert_int_equal(conflicts->len, 0);
    assert_same(merged, "it", both, "it");

    dab(&theirs, brush, 190, 190);
    g_autoptr(TarnGraph) clashing = tarn_merge(base, ours, theirs, conflicts);
    assert_int_equal(conflicts->len, 1);
    assert_same(clashing, "it", both, "it");
}

static void stroke_in_document(TarnDocument *document, double north_m)
{
    TarnBrush brush = brush_of(TARN_BRUSH_RAISE, 60, 0);
    g_autoptr(TarnStroke) stroke =
        tarn_stroke_new(tarn_graph_find(tarn_document_graph(document), "it"), &brush, NULL);
    tarn_document_begin_gesture(document);
    for (int i = 0; i <= 3; i++) {
        g_autoptr(TarnGraph) draft = tarn_document_draft(document);
        tarn_stroke_move(stroke, (TarnTouch){{200 + 100 * i, north_m}, 1});
        tarn_edit_put_stroke(draft, "it", stroke);
        tarn_document_commit(document, draft, "Raise");
    }
}

static void a_kill_during_a_stroke_loses_only_that_stroke(void **state)
{
    g_autoptr(TarnGraph) graph = hills("");
    pid_t child = fork();
    if (child == 0) {
        TarnDocument *document = tarn_document_new(graph);
        stroke_in_document(document, 300);
        tarn_document_end_gesture(document, true);
        stroke_in_document(document, 700);
        raise(SIGKILL);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    g_autoptr(GPtrArray) left = tarn_recovery_list();
    assert_int_equal(left->len, 1);
    g_autoptr(TarnGraph) recovered = tarn_recovery_read(left->pdata[0], NULL);

    g_autoptr(TarnDocument) expected = tarn_document_new(graph);
    stroke_in_document(expected, 300);
    tarn_document_end_gesture(expected, true);
    assert_int_equal(tarn_document_step_count(expected), 2);
    assert_true(summary_of(recovered).tiles > 0);
    assert_true(tarn_blobs_equal(tarn_graph_find(recovered, "it")->blobs,
                                 tarn_graph_find(tarn_document_graph(expected), "it")->blobs));
}

static void a_damaged_tile_is_named_and_can_be_erased(void **state)
{
    g_autoptr(TarnGraph) graph = hills("");
    dab(&graph, brush_of(TARN_BRUSH_RAISE, 60, 0), 192, 320);
    dab(&graph, brush_of(TARN_BRUSH_RAISE, 60, 0), 832, 832);
    const TarnBlob *tile = tarn_blobs_at(tarn_graph_find(graph, "it")->blobs, 0);
    g_autoptr(GHashTable) changes = tarn_blob_changes_new();
    tarn_blob_changes_put(changes, tile->name, g_bytes_new_from_bytes(tile->bytes, 0, 40));
    tarn_blob_changes_put(changes, "paint/05/000002/zz", g_bytes_new("?", 1));
    TarnGraph *draft = tarn_graph_copy(graph);
    tarn_node_put_blobs(tarn_graph_change(draft, "it"), changes);
    test_replace(&graph, draft);

    test_assert_fault(graph, "it", (TarnGrid){65, 65}, "damaged, around x 192 m, y 320 m");
    dab(&graph, brush_of(TARN_BRUSH_ERASE, 300, 0), 192, 320);
    g_autoptr(TestField) change = change_of(graph, 65);
    assert_near(test_at_m(change, 192, 320), 0, 0);
    assert_near(test_at_m(change, 832, 832), 3, 1e-3);
}

static void a_new_layer_changes_nothing_and_can_paint_anything(void **state)
{
    static const char *const keys[] = {"paint", "drawn_areas"};
    for (int i = 0; i < 4; i++) {
        g_autoptr(TarnGraph) graph = test_graph(
            1024, 1024,
            JSON({"id": "land", "type": "noise"},
                             {"id": "top", "type": "output", "inputs": {"in": "land"}, "params": {"role": "%s"}}), i % 2 ? "mask" : "height");
        TarnGraph *draft = tarn_graph_copy(graph);
        const char *id = tarn_layers_add(draft, keys[i / 2], (TarnSlot){"top", "in"}, NULL);
        test_replace(&graph, draft);
        assert_string_equal(tarn_node_text(tarn_graph_find(graph, id), "blend"), "normal");
        assert_same(graph, "top", graph, "land");
    }
}

static const char *freeze(TarnGraph **graph, TarnPortName port, TarnGrid grid)
{
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnNode) frozen =
        tarn_freeze_compute(*graph, port, grid, (const char *[]){"paint", "paint_colour"},
                            test_engine(), shelf, &(TarnRequest){0}, &error);
    assert_no_error(error);
    TarnGraph *draft = tarn_graph_copy(*graph);
    const char *id = tarn_edit_add_frozen(draft, port, frozen, &error);
    assert_no_error(error);
    test_replace(graph, draft);
    return id;
}

static void any_result_freezes_exactly(void **state)
{
    static const char nodes[] =
        JSON({"id": "land", "type": "noise", "params": {"feature_m": 300}},
             {"id": "height", "type": "output", "inputs": {"in": "land"}, "params": {"role": "height"}},
             {"id": "steep", "type": "slope", "inputs": {"terrain": "land"}},
             {"id": "rock", "type": "output", "inputs": {"in": "steep.degrees"}, "params": {"role": "mask"}},
             {"id": "tint", "type": "gradient_map", "inputs": {"terrain": "land"}},
             {"id": "colour", "type": "output", "inputs": {"in": "tint"}, "params": {"role": "colour"}});
    static const char *const cases[][3] = {{"land", NULL, "height"},
                                           {"land", NULL, "rock"},
                                           {"height", NULL, "height"},
                                           {"steep", "degrees", "rock"},
                                           {"tint", NULL, "colour"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TarnGraph) graph = test_graph(1000, 777, "%s", nodes);
        g_autoptr(TestField) live = test_evaluate(graph, cases[i][2], 130, 75);
        freeze(&graph, (TarnPortName){g_intern_string(cases[i][0]), cases[i][1]}, live->grid);
        test_set(&graph, "land.seed=5");
        g_autoptr(TestField) frozen = test_evaluate(graph, cases[i][2], 130, 75);
        assert_true(test_identical(live, frozen));
    }
}

static void a_group_freezes_outside_itself(void **state)
{
    g_autoptr(TarnGraph) graph = hills("");
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    g_ptr_array_add(ids, (char *)g_intern_string("land"));
    TarnGraph *draft = tarn_graph_copy(graph);
    assert_non_null(tarn_edit_group(draft, ids, NULL));
    test_replace(&graph, draft);
    const char *port = tarn_node_link(tarn_graph_find(graph, "it"), "in")->from;
    const char *id = freeze(&graph, (TarnPortName){port}, (TarnGrid){513, 513});
    assert_null(tarn_graph_find(graph, id)->parent);
    assert_string_equal(tarn_node_link(tarn_graph_find(graph, id), "in")->from, port);
    assert_string_equal(tarn_node_link(tarn_graph_find(graph, "it"), "in")->from, id);
    assert_same(graph, "it", graph, "land");
}

static const char pad[] =
    JSON({"id": "land", "type": "noise", "params": {"feature_m": 300}},
    {"id": "top", "type": "drawn_areas", "inputs": {"in": "land"}, "params": {"areas": [
        {"id": "a", "corners": [[200, 200], [600, 200], [600, 500], [200, 500]], "value": 77, "softness_m": 80},
        {"id": "b", "corners": [[700, 700], [900, 750], [800, 900]], "value": 5, "softness_m": 0, "rounded": true},
        {"id": "c", "corners": [[1, 1]]}]}});

static void a_drawn_area_flattens_and_fades_outward(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(1024, 1024, "%s", pad);
    g_autoptr(TestField) land = evaluate_with(graph, "land", (TarnRequest){0});
    g_autoptr(TestField) flat = evaluate_with(graph, "top", (TarnRequest){.tile = 100});
    for (int x = 100; x < 700; x += 10)
        for (int y = 100; y < 600; y += 10) {
            double t = MIN(hypot(x - CLAMP(x, 200, 600), y - CLAMP(y, 200, 500)) / 80, 1);
            assert_near(test_at_m(flat, x, y),
                        77 + (test_at_m(land, x, y) - 77) * t * t * (3 - 2 * t), 1e-3);
        }
    assert_near(test_at_m(flat, 800, 712), 5, 0); /* where the curve bulges out */
    g_autoptr(TarnResource) areas = test_fetch(graph, "top.areas");
    assert_int_equal(((TarnShapes *)areas->data)->features->len, 2);

    patch_and_compare(graph);
    GVariant *rows = tarn_node_value(tarn_graph_find(graph, "top"), "areas");
    g_autoptr(GArray) corners = tarn_area_corners(tarn_list_get(rows, 1));
    g_array_index(corners, TarnCorner, 0).x = 720;
    TarnGraph *draft = tarn_graph_copy(graph);
    tarn_edit_set_param(
        draft, "top", "areas",
        tarn_list_with(rows, 1, tarn_area_with_corners(tarn_list_get(rows, 1), corners)), NULL);
    test_replace(&graph, draft);
    assert_between(patch_and_compare(graph).low[0], 500, 700);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kill_during_a_stroke_loses_only_that_stroke),
        cmocka_unit_test(tiles_equal_the_whole_and_sizes_agree),
        cmocka_unit_test(a_dab_costs_its_own_rectangle_and_tiles),
        cmocka_unit_test(paint_survives_both_forms_and_a_copy),
        cmocka_unit_test(paint_stays_in_a_larger_world_and_stretches_with_a_scaled_one),
        cmocka_unit_test(paint_merges_tile_by_tile),
        cmocka_unit_test(a_damaged_tile_is_named_and_can_be_erased),
        cmocka_unit_test(a_new_layer_changes_nothing_and_can_paint_anything),
        cmocka_unit_test(any_result_freezes_exactly),
        cmocka_unit_test(a_group_freezes_outside_itself),
        cmocka_unit_test(a_drawn_area_flattens_and_fades_outward),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
