/* After a local edit, the viewport is sent only the rectangle that changed, and what is on screen
 * goes first. */
#include "tests/support.h"

#include "app/render/offscreen.h"
#include "core/view/evaluator.h"

#include <epoxy/gl.h>

static const TarnGrid grid = {193, 193};

static TarnGraph *dressed_dab(void)
{
    return test_graph(
        3840, 3840,
        JSON({"id": "land", "type": "noise", "params": {"height_m": 300}},
        {"id": "dab", "type": "_dab", "inputs": {"in": "land"}, "params": {"center": [1000, 1000], "height_m": 40}},
        {"id": "height", "type": "output", "inputs": {"in": "dab"}},
        {"id": "steep", "type": "slope", "inputs": {"terrain": "dab"}, "params": {"low_deg": 12}},
        {"id": "high", "type": "height_range", "inputs": {"terrain": "dab"}, "params": {"low_m": 150}},
        {"id": "a", "type": "output", "inputs": {"in": "steep"}, "params": {"role": "material"}},
        {"id": "b", "type": "output", "inputs": {"in": "high"}, "params": {"role": "material"}},
        {"id": "c", "type": "output", "inputs": {"in": "steep"}, "params": {"role": "material"}},
        {"id": "d", "type": "output", "inputs": {"in": "high"}, "params": {"role": "material"}},
        {"id": "e", "type": "output", "inputs": {"in": "steep"}, "params": {"role": "material"}}));
}

static TarnScene *scene_of(const TarnGraph *graph, TarnPortName port, TarnRect rect,
                           const TarnScene *previous)
{
    TarnView view = TARN_USUAL_VIEW;
    view.port = (TarnPortName){g_intern_string(port.node), g_intern_string(port.port)};
    view.mapped = true;
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnLayers) layers = tarn_layers_new(graph);
    g_autoptr(TarnStaging) staging = tarn_staging_new(layers, &view, shelf);
    g_autoptr(GError) error = NULL;
    TarnScene *scene = tarn_staging_make_scene(staging, test_engine(), grid, &(TarnRequest){rect},
                                               previous, &error);
    assert_no_error(error);
    return scene;
}

static void assert_same_picture(const TarnPicture *a, const TarnPicture *b)
{
    assert_true(tarn_picture_equal(a, b));
    if (!a || !b)
        return;
    size_t bytes = 4 * tarn_rect_count(a->rect);
    assert_true(!a->values == !b->values && !a->rgba == !b->rgba && a->layers == b->layers);
    assert_true(a->low == b->low && a->high == b->high);
    if (a->values)
        assert_memory_equal(a->values, b->values, bytes);
    if (a->rgba)
        assert_memory_equal(a->rgba, b->rgba, bytes * a->layers);
}

static void a_revised_scene_equals_a_fresh_one(void **state)
{
    /* The third makes a new highest point, and the fourth takes it away. */
    static const char *const edits[] = {"center=[1200, 1100]", "center=[10, 3830]", "height_m=900",
                                        "height_m=5"};
    static const struct {
        TarnPortName port;
        TarnRect rect;
    } views[] = {{{NULL}}, {{"steep"}}, {{"steep", "degrees"}}, {{NULL}, {0, 100, 90, 80}}};
    for (size_t v = 0; v < G_N_ELEMENTS(views); v++) {
        g_autoptr(TarnGraph) graph = dressed_dab();
        g_autoptr(TarnScene) scene = scene_of(graph, views[v].port, views[v].rect, NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
            test_set(&graph, "dab.%s", edits[i]);
            g_autoptr(TarnScene) previous = scene;
            scene = scene_of(graph, views[v].port, views[v].rect, previous);
            assert_true(tarn_key_equal(&scene->height->before, &previous->height->key));
            if (i != 1)
                assert_in_range(tarn_rect_count(scene->height->changed), 1, 500);
            tarn_engine_clear_cache(test_engine());
            g_autoptr(TarnScene) fresh = scene_of(graph, views[v].port, views[v].rect, NULL);
            assert_same_picture(scene->height, fresh->height);
            assert_same_picture(scene->paint, fresh->paint);
            assert_same_picture(scene->light, fresh->light);
            assert_same_picture(scene->blend, fresh->blend);
            assert_same_picture(scene->map, fresh->map);
        }
    }
}

static TarnFrame frame_of(const TarnScene *scene)
{
    TarnFrame frame = {scene, .camera = TARN_USUAL_CAMERA, .width = 320, .height = 200};
    tarn_camera_frame(&frame.camera, scene, 1.6f);
    return frame;
}

static GBytes *read_pixels(TarnFrame frame)
{
    size_t bytes = 4 * (size_t)frame.width * (size_t)frame.height;
    void *pixels = g_malloc(bytes);
    glReadPixels(0, 0, frame.width, frame.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return g_bytes_new_take(pixels, bytes);
}

static GBytes *draw(TarnOffscreen *offscreen, const TarnScene *scene)
{
    TarnFrame frame = frame_of(scene);
    assert_true(tarn_offscreen_draw(offscreen, &frame, NULL));
    return read_pixels(frame);
}

static void a_rehearsal_leaves_no_trace(void **state)
{
    g_autoptr(TarnOffscreen) offscreen = tarn_offscreen_new(NULL);
    g_autoptr(TarnGraph) graph = dressed_dab();
    g_autoptr(TarnScene) scene = scene_of(graph, (TarnPortName){"dab"}, (TarnRect){0}, NULL);
    g_autoptr(GBytes) expected = draw(offscreen, scene);
    TarnFrame frame = frame_of(scene);
    g_autoptr(TarnRenderer) renderer = tarn_renderer_new(NULL);
    tarn_renderer_rehearse(renderer);
    g_autoptr(GBytes) untouched = read_pixels(frame);
    glClear(GL_COLOR_BUFFER_BIT);
    tarn_renderer_draw(renderer, &frame);
    g_autoptr(GBytes) drawn = read_pixels(frame);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    assert_true(g_bytes_equal(untouched, expected));
    assert_true(g_bytes_equal(drawn, expected));
}

static void a_revised_scene_is_drawn_like_a_fresh_one(void **state)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnOffscreen) offscreen = tarn_offscreen_new(&error);
    assert_no_error(error);
    g_autoptr(TarnGraph) graph = dressed_dab();
    g_autoptr(TarnScene) before = scene_of(graph, (TarnPortName){"steep"}, (TarnRect){0}, NULL);
    test_set(&graph, "dab.center=[1300, 900]");
    g_autoptr(TarnScene) revised = scene_of(graph, (TarnPortName){"steep"}, (TarnRect){0}, before);
    g_autoptr(TarnScene) fresh = scene_of(graph, (TarnPortName){"steep"}, (TarnRect){0}, NULL);
    g_autoptr(GBytes) expected = draw(offscreen, fresh);
    g_autoptr(GBytes) old = draw(offscreen, before);
    g_autoptr(GBytes) drawn = draw(offscreen, revised);
    assert_false(g_bytes_equal(old, expected));
    assert_true(g_bytes_equal(drawn, expected));
}

typedef struct {
    GString *order; /* d for a detail; S for a scene that goes with it, else s */
    bool finished;
} Heard;

static void hear(const TarnEvent *event, void *data)
{
    Heard *heard = data;
    assert_int_not_equal(event->kind, TARN_EVENT_FAILURE);
    if (event->kind == TARN_EVENT_DETAIL)
        g_string_append_c(heard->order, 'd');
    if (event->kind == TARN_EVENT_SCENE)
        g_string_append_c(heard->order, event->detailed ? 'S' : 's');
    heard->finished |= event->kind == TARN_EVENT_PROBE;
}

static void what_is_on_screen_goes_first(void **state)
{
    g_autoptr(TarnGraph) graph = dressed_dab();
    g_autoptr(GString) order = g_string_new(NULL);
    Heard heard = {order};
    TarnEvaluator *evaluator = tarn_evaluator_new(&(TarnGpuOptions){0}, hear, &heard);
    TarnWish wish = {TARN_USUAL_VIEW, 129, .detail = {200, 700, 129, 129},
                     .probe = {g_intern_string("dab")}};
    for (int round = 0; round < 2; round++) {
        heard = (Heard){g_string_truncate(order, 0)};
        test_set(&graph, "dab.center=[%d, 1000]", 1000 + 20 * round);
        wish.dragging = round > 0;
        tarn_evaluator_show(evaluator, graph, &wish);
        while (!heard.finished)
            g_main_context_iteration(NULL, TRUE);
    }
    tarn_evaluator_free(evaluator);
    assert_true(g_str_has_prefix(order->str, "dS"));
    assert_null(strchr(order->str, 's'));
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_revised_scene_equals_a_fresh_one),
        cmocka_unit_test(a_revised_scene_is_drawn_like_a_fresh_one),
        cmocka_unit_test(a_rehearsal_leaves_no_trace),
        cmocka_unit_test(what_is_on_screen_goes_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
