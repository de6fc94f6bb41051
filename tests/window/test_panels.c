/* The inspector's and the viewport's parts that any node may have. */
#include "tests/window/driver.h"

#include "core/document/merge.h"
#include "core/eval/lock.h"

static void a_result_is_locked_and_tells_when_it_is_stale(void **state)
{
    driver_open(
        JSON({"id": "land", "type": "noise", "position": [0, 0]},
                     {"id": "worn", "type": "thermal", "inputs": {"in": "land"}, "position": [260, 0]}));
    click(point_of_card("worn"));
    click_widget(NULL, "lock-result");
    WAIT_FOR(tarn_node_has_locked_result(tarn_graph_find(graph(), "worn")));
    settle();
    assert_null(tarn_session_warning(ui->session, g_intern_string("worn")));

    click(point_of_card("land"));
    WAIT_FOR(g_str_equal(active_id(), "land") &&
             !find_widget(ui->session->window, "unlock-result"));
    click_widget_at(NULL, "seed", 0.97);
    WAIT_FOR(tarn_session_warning(ui->session, g_intern_string("worn")));

    click(point_of_card("worn"));
    click_widget(NULL, "unlock-result");
    WAIT_FOR(!tarn_node_has_locked_result(tarn_graph_find(graph(), "worn")));
}

static size_t waypoint_count(void)
{
    return tarn_value_length(tarn_node_value(tarn_graph_find(graph(), "way"), "waypoints"));
}

static void waypoints_are_clicked_onto_the_terrain_and_off_it(void **state)
{
    driver_open(
        JSON({"id": "land", "type": "constant", "params": {"value": 20}, "position": [0, 0]},
                     {"id": "way", "type": "road", "inputs": {"in": "land"}, "params": {"grid": 65}, "position": [260, 0]}));
    select_card("way");
    GtkWidget *view = ui->viewport->solid.area;
    click(point_in(view, 0.45, 0.55));
    click(point_in(view, 0.55, 0.55));
    WAIT_FOR(waypoint_count() == 2);
    settle();
    const TarnShapes *paths = tarn_scene_shapes(ui->session->scene, (TarnPortName){"way", "paths"});
    assert_true(paths && paths->features->len > 0);

    xdo("keydown ctrl");
    click(point_in(view, 0.55, 0.55));
    xdo("keyup ctrl");
    WAIT_FOR(waypoint_count() == 1);
}

static void a_merge_conflict_is_decided_in_the_inspector(void **state)
{
    driver_open(JSON({"id": "land", "type": "noise", "params": {"seed": 2}, "position": [0, 0],
                      "editor": {"conflicts": [{"path": ["params", "seed"], "theirs": 3}]}}));
    click(point_of_card("land"));
    click_widget(NULL, "take-other");
    WAIT_FOR(tarn_node_number(tarn_graph_find(graph(), "land"), "seed") == 3);
    assert_int_equal(tarn_node_conflict_count(tarn_graph_find(graph(), "land")), 0);
}

static gboolean release_unseen(GSignalInvocationHint *hint, guint count, const GValue *values,
                               void *released)
{
    *(bool *)released = g_spawn_command_line_sync("xdotool mouseup 1", NULL, NULL, NULL, NULL);
    return FALSE;
}

static void release_with_next_frame(GdkFrameClock *clock, bool *released)
{
    g_signal_handlers_disconnect_by_data(clock, released);
    g_signal_add_emission_hook(g_signal_lookup("flush-events", GDK_TYPE_FRAME_CLOCK), 0,
                               release_unseen, released, NULL);
    gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_FLUSH_EVENTS);
}

/* The button comes up just before GTK asks where the pointer is, as it does after a layout. */
static void a_click_counts_though_the_window_is_slow_to_see_it_end(void **state)
{
    static bool released;
    driver_open(JSON({"id": "way", "type": "road", "params": {"grid": 65}}));
    select_card("way");
    move_to(point_on_ground(2000, 2000));
    xdo("mousedown 1");
    g_signal_connect_after(gtk_widget_get_frame_clock(GTK_WIDGET(ui->window)), "layout",
                           G_CALLBACK(release_with_next_frame), &released);
    gtk_widget_queue_resize(GTK_WIDGET(ui->window));
    WAIT_FOR(released && !ui->viewport->move);
    assert_int_equal(waypoint_count(), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(a_result_is_locked_and_tells_when_it_is_stale),
        WINDOW_TEST(waypoints_are_clicked_onto_the_terrain_and_off_it),
        WINDOW_TEST(a_click_counts_though_the_window_is_slow_to_see_it_end),
        WINDOW_TEST(a_merge_conflict_is_decided_in_the_inspector),
    };
    return driver_run(tests, G_N_ELEMENTS(tests));
}
