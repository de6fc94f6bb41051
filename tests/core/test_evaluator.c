/* The evaluator's thread: which wish wins, and cancelling. */
#include "tests/support/files.h"

#include "core/build/scratch.h"
#include "core/view/evaluator.h"

typedef struct {
    GPtrArray *scenes;
    int builds, thumbnails;
    bool has_manifest;
    char *text; /* of the last failure or build */
} Heard;

static void hear(const TarnEvent *event, void *data)
{
    Heard *heard = data;
    if (event->kind == TARN_EVENT_SCENE)
        g_ptr_array_add(heard->scenes, tarn_scene_ref(event->scene));
    heard->thumbnails += event->kind == TARN_EVENT_THUMBNAIL;
    if (event->kind == TARN_EVENT_BUILT) {
        heard->builds++;
        heard->has_manifest = event->manifest != NULL;
    }
    if (event->kind == TARN_EVENT_BUILT || event->kind == TARN_EVENT_FAILURE) {
        g_free(heard->text);
        heard->text = g_strdup(event->text);
    }
}

static TarnEvaluator *start(Heard *heard, const char *device)
{
    *heard = (Heard){g_ptr_array_new_with_free_func((GDestroyNotify)tarn_scene_unref)};
    return tarn_evaluator_new(&(TarnGpuOptions){device, 256 << 20}, hear, heard);
}

static void stop(TarnEvaluator *evaluator, Heard *heard)
{
    tarn_evaluator_free(evaluator);
    g_ptr_array_unref(heard->scenes);
    g_free(heard->text);
}

static void await_preview(TarnEvaluator *evaluator)
{
    while (tarn_evaluator_status(evaluator).previewing)
        g_usleep(1000);
    while (g_main_context_iteration(NULL, FALSE)) {
    }
}

static void await_builds(const Heard *heard, int count)
{
    while (heard->builds < count)
        g_main_context_iteration(NULL, TRUE);
}

static int scene_width(const Heard *heard, guint index)
{
    return ((TarnScene *)heard->scenes->pdata[index])->height->grid.width;
}

/* The node type _gate holds the evaluator's thread within a stage until the test lets it go. Its
 * cost is too great for any device to skip the coarse sizes. */
static GAsyncQueue *arrivals;
static gint gate_is_open;

static void run_gate(TarnRun *run)
{
    g_async_queue_push(arrivals, GINT_TO_POINTER(1));
    while (!g_atomic_int_get(&gate_is_open))
        g_usleep(1000);
    g_autofree float *samples = g_new(float, tarn_rect_count(run->rect));
    for (size_t i = 0; i < tarn_rect_count(run->rect); i++)
        samples[i] = (float)tarn_node_number(run->node, "value");
    tarn_run_write(run, run->outputs[0], run->rect, samples, (size_t)run->rect.width);
}

static void expand_gate(TarnExpansion *expansion)
{
    tarn_expand_output(
        expansion, "out",
        tarn_expand_stage(expansion,
                          &(TarnStageSpec){"gate", run_gate, expansion->grid, .cost = 1e9f}));
}

static const TarnNodeType gate_type = {
    "_gate", .label = "Gate",
    .outputs = (const TarnPort[]){{"out", .meaning = TARN_MEANS_HEIGHT}, {0}},
    .params = (const TarnParam[]){{"value", .range = {0, 100}}, {0}}, .expand = expand_gate};

static TarnGraph *behind_a_closed_gate(void)
{
    while (g_async_queue_try_pop(arrivals)) {
    }
    g_atomic_int_set(&gate_is_open, 0);
    return test_graph(4000, 1000,
                      JSON({"id": "gate", "type": "_gate"}, {"id": "height", "type": "output", "inputs": {"in": "gate"}}));
}

static void test_the_newest_wish_wins_coarse_then_fine(void **state)
{
    Heard heard;
    TarnEvaluator *evaluator = start(&heard, NULL);
    g_autoptr(TarnGraph) graph = behind_a_closed_gate();
    TarnWish wish = {TARN_USUAL_VIEW, 257};
    tarn_evaluator_show(evaluator, graph, &wish);
    g_async_queue_pop(arrivals);
    for (int value = 1; value <= 20; value++) {
        test_set(&graph, "gate.value=%d", value);
        tarn_evaluator_show(evaluator, graph, &wish);
    }
    g_atomic_int_set(&gate_is_open, 1);
    await_preview(evaluator);
    assert_null(heard.text);
    assert_int_equal(heard.scenes->len, 2);
    assert_int_equal(scene_width(&heard, 0), 129);
    assert_int_equal(scene_width(&heard, 1), 257);
    for (guint i = 0; i < heard.scenes->len; i++)
        assert_near(((TarnScene *)heard.scenes->pdata[i])->height->values[0], 20, 0);
    stop(evaluator, &heard);
}

static void test_a_preview_can_be_cancelled(void **state)
{
    Heard heard;
    TarnEvaluator *evaluator = start(&heard, NULL);
    g_autoptr(TarnGraph) graph = behind_a_closed_gate();
    TarnWish wish = {TARN_USUAL_VIEW, 65};
    tarn_evaluator_show(evaluator, graph, &wish);
    g_async_queue_pop(arrivals);
    tarn_evaluator_show(evaluator, graph, &wish); /* one that is still waiting goes too */
    tarn_evaluator_cancel(evaluator);
    g_atomic_int_set(&gate_is_open, 1);
    await_preview(evaluator);
    assert_int_equal(heard.scenes->len, 0);
    assert_null(heard.text);
    tarn_evaluator_show(evaluator, graph, &wish);
    await_preview(evaluator);
    assert_int_equal(heard.scenes->len, 1);
    stop(evaluator, &heard);
}

static void test_a_build_can_be_cancelled_and_yields_to_previews(void **state)
{
    Heard heard;
    TarnEvaluator *evaluator = start(&heard, NULL);
    g_autoptr(TarnGraph) graph = behind_a_closed_gate();
    tarn_evaluator_build(evaluator, graph, NULL, "out");
    g_async_queue_pop(arrivals);
    tarn_evaluator_cancel(evaluator);
    g_atomic_int_set(&gate_is_open, 1);
    await_builds(&heard, 1);
    assert_true(!heard.has_manifest && !heard.text);
    assert_int_equal(count_entries("out"), 0);

    g_atomic_int_set(&gate_is_open, 0);
    tarn_evaluator_build(evaluator, graph, NULL, "out");
    g_async_queue_pop(arrivals);
    tarn_evaluator_show(evaluator, graph, &(TarnWish){TARN_USUAL_VIEW, 33});
    g_atomic_int_set(&gate_is_open, 1);
    await_builds(&heard, 2);
    assert_int_equal(heard.scenes->len, 1);
    assert_true(heard.has_manifest);
    assert_int_equal(count_entries("out"), 4); /* the height, manifest, import note and ledger */

    tarn_evaluator_build(evaluator, graph, NULL, "out/height.png/under");
    await_builds(&heard, 3);
    test_assert_contains(heard.text, "Not a directory");
    stop(evaluator, &heard);
}

static void test_nothing_is_heard_of_a_forgotten_wish(void **state)
{
    Heard heard;
    TarnEvaluator *evaluator = start(&heard, NULL);
    g_autoptr(TarnGraph) graph = behind_a_closed_gate();
    g_atomic_int_set(&gate_is_open, 1);
    TarnWish wish = {TARN_USUAL_VIEW, 33};
    tarn_evaluator_show(evaluator, graph, &wish);
    while (tarn_evaluator_status(evaluator).previewing) /* its events are left waiting */
        g_usleep(1000);
    tarn_evaluator_forget(evaluator);
    tarn_evaluator_show(evaluator, graph, &(TarnWish){TARN_USUAL_VIEW, 17});
    await_preview(evaluator);
    assert_int_equal(heard.scenes->len, 1);
    assert_int_equal(scene_width(&heard, 0), 17);
    assert_int_equal(heard.thumbnails, 2);
    stop(evaluator, &heard);
}

static void test_a_build_tells_that_it_waits_for_another(void **state)
{
    Heard heard;
    TarnEvaluator *evaluator = start(&heard, NULL);
    g_autoptr(TarnGraph) graph = behind_a_closed_gate();
    g_atomic_int_set(&gate_is_open, 1);
    Scratch *other = scratch_new("shared", NULL);
    assert_true(scratch_try_lock(other, true, NULL));
    tarn_evaluator_build(evaluator, graph, NULL, "shared");
    while (!tarn_evaluator_status(evaluator).build_waits && !heard.builds)
        g_main_context_iteration(NULL, FALSE);
    assert_int_equal(heard.builds, 0);
    scratch_free(other);
    await_builds(&heard, 1);
    assert_true(heard.has_manifest && !tarn_evaluator_status(evaluator).build_waits);
    stop(evaluator, &heard);
}

static void test_an_evaluator_without_a_device_says_so(void **state)
{
    Heard heard;
    TarnEvaluator *evaluator = start(&heard, "abacus");
    g_autoptr(TarnGraph) graph =
        test_graph(4000, 3000,
                   JSON({"id": "land", "type": "noise"}, {"id": "height", "type": "output", "inputs": {"in": "land"}}));
    tarn_evaluator_show(evaluator, graph, &(TarnWish){TARN_USUAL_VIEW, 33});
    await_preview(evaluator);
    test_assert_contains(heard.text, "abacus");
    tarn_evaluator_build(evaluator, graph, NULL, "never");
    await_builds(&heard, 1);
    test_assert_contains(heard.text, "abacus");
    stop(evaluator, &heard);
}

int main(void)
{
    test_init();
    tarn_registry_add(&gate_type);
    arrivals = g_async_queue_new();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_newest_wish_wins_coarse_then_fine),
        cmocka_unit_test(test_a_preview_can_be_cancelled),
        cmocka_unit_test(test_a_build_can_be_cancelled_and_yields_to_previews),
        cmocka_unit_test(test_nothing_is_heard_of_a_forgotten_wish),
        cmocka_unit_test(test_a_build_tells_that_it_waits_for_another),
        cmocka_unit_test(test_an_evaluator_without_a_device_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
