/* The inspector's and the viewport's parts that any node may have. */
#include "tests/window/driver.h"

#include "core/document/merge.h"
#include "core/eval/lock.h"

static void click_on(GtkWidget *window, const char *name)
{
    WAIT_FOR(find_widget(window, name));
    pump(200);
    click(point_in(find_widget(window, name), 0.5, 0.5));
}

static void a_result_is_locked_and_tells_when_it_is_stale(void **state)
{
    driver_open(
        JSON({"id": "land", "type": "noise", "position": [0, 0]},
                     {"id": "worn", "type": "thermal", "inputs": {"in": "land"}, "position": [260, 0]}));
    click(point_of_card("worn"));
    click_on(ui->session->window, "lock-result");
    WAIT_FOR(tarn_node_has_locked_result(tarn_graph_find(graph(), "worn")));
    settle();
    assert_null(tarn_session_warning(ui->session, g_intern_string("worn")));

    click(point_of_card("land"));
    WAIT_FOR(g_str_equal(active_id(), "land") &&
             !find_widget(ui->session->window, "unlock-result"));
    pump(200);
    click(point_in(find_widget(ui->session->window, "seed"), 0.97, 0.5));
    WAIT_FOR(tarn_session_warning(ui->session, g_intern_string("worn")));

    click(point_of_card("worn"));
    click_on(ui->session->window, "unlock-result");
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
    click(point_of_card("way"));
    settle();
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
    click_on(ui->session->window, "take-other");
    WAIT_FOR(tarn_node_number(tarn_graph_find(graph(), "land"), "seed") == 3);
    assert_int_equal(tarn_node_conflict_count(tarn_graph_find(graph(), "land")), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(a_result_is_locked_and_tells_when_it_is_stale),
        WINDOW_TEST(waypoints_are_clicked_onto_the_terrain_and_off_it),
        WINDOW_TEST(a_merge_conflict_is_decided_in_the_inspector),
    };
    return driver_run(tests, G_N_ELEMENTS(tests));
}
