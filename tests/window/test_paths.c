#include "tests/window/driver.h"

#include "app/window/tools/network/editor.h"

static const char blank[] =
    JSON({"id": "land", "type": "noise", "params": {"height_m": 150}, "position": [0, 0]},
         {"id": "net", "type": "network", "inputs": {"in": "land"}, "params": {"grid": 65},
          "position": [260, 0]});

static const char found[] =
    JSON({"id": "land", "type": "noise", "params": {"height_m": 150}, "position": [0, 0]},
         {"id": "line", "type": "network", "position": [0, 130], "params": {
             "points": [{"id": "a", "position": [1000, 1500]}, {"id": "b", "position": [3000, 1500]}],
             "segments": [{"id": "ab", "from": "a", "to": "b"}]}},
         {"id": "net", "type": "terraform", "inputs": {"in": "land", "paths": "line.paths"},
          "params": {"grid": 65, "follow_m": 1000}, "position": [260, 0]});

extern const TarnNodeTool tarn_network_tool;

static Editor *editor(void)
{
    return active_tool(&tarn_network_tool);
}

static const TarnNetwork *network(void)
{
    return editor()->network;
}

static Point point(guint number)
{
    return point_on_ground(network()->points[number].at[0], network()->points[number].at[1]);
}

static Point handle(GripKind kind, guint row)
{
    g_autoptr(GArray) handles = editor_handles(editor(), shown_pane());
    double pixel[2];
    for (guint i = 0; i < handles->len; i++) {
        const Grip *grip = &g_array_index(handles, Grip, i);
        if (grip->kind == kind && grip->row == row &&
            pane_from_space(shown_pane(), grip->place, pixel))
            return point_at_pixel(shown_pane()->area, pixel);
    }
    test_fail("That handle is not shown.");
}

static void select_net(const char *nodes)
{
    driver_open(nodes);
    select_card("net");
}

#define assert_counts(points, segments)                                                            \
    WAIT_FOR(network()->point_count == (points) && network()->segment_count == (segments))

static guint selected(TarnNetworkTable table)
{
    return g_hash_table_size(editor()->selection.ids[table]);
}

static void draw_three_points(void)
{
    click(point_on_ground(1000, 1500));
    click(point_on_ground(2000, 2000));
    click(point_on_ground(3000, 1500));
    assert_counts(3, 2);
    xdo("key Escape");
    WAIT_FOR(!selected(TARN_POINTS));
}

static void a_path_is_drawn_branched_and_moved_in_3d(void **state)
{
    select_net(blank);
    draw_three_points();
    assert_near(network()->points[1].at[1], 2000, 30);

    TarnKnot span[2];
    tarn_segment_span(network(), 0, NULL, span);
    click(point_on_ground(1500, 700));
    click(point_on_ground(tarn_span_at(span, 0.5).at[0], tarn_span_at(span, 0.5).at[1]));
    assert_counts(5, 4);
    assert_int_equal(tarn_point_degree(network(), 4), 3);

    click_widget(NULL, "Move");
    int steps = tarn_document_step_count(ui->session->document);
    drag(point(2), point_on_ground(3000, 2500));
    WAIT_FOR(tarn_document_step_count(ui->session->document) == steps + 1);
    assert_near(network()->points[2].at[1], 2500, 40);
    settle();
    TarnNearest nearest;
    assert_true(
        tarn_paths_nearest(tarn_tool_shapes(&editor()->tool, "paths"), 3000, 2500, 50, &nearest));

    xdo("key h");
    drag(point(2), (Point){point(2).x, point(2).y - 40});
    WAIT_FOR(network()->points[2].z_m > 15 && !editor()->start);
    xdo("key ctrl+z ctrl+z");
    WAIT_FOR(network()->points[2].at[1] < 1600);

    xdo("keydown ctrl");
    click(point(3));
    xdo("keyup ctrl key j");
    assert_counts(5, 5);
}

static void handles_runs_and_joins_work_on_the_map(void **state)
{
    select_net(blank);
    switch_to_map();
    draw_three_points();
    xdo("key v");
    click(point(1));
    WAIT_FOR(selected(TARN_POINTS) == 1);
    drag(handle(GRIP_WIDTH, 1), (Point){point(1).x, point(1).y - 40});
    WAIT_FOR(fabs(network()->points[1].width_m - 12) < 1 && !editor()->start);
    drag(handle(GRIP_HANDLE, 2), point_on_ground(2400, 2400));
    WAIT_FOR(fabs(network()->points[1].direction_deg - 45) < 4 && !editor()->start);
    assert_near(network()->segments[0].handle_m[1], 400 * G_SQRT2, 30);

    xdo("key y");
    assert_counts(4, 2);
    xdo("key ctrl+z");
    assert_counts(3, 2);
    click(point(0));
    xdo("keydown shift");
    click(point(2));
    xdo("keyup shift");
    WAIT_FOR(selected(TARN_POINTS) == 3 && selected(TARN_SEGMENTS) == 2);
    click_widget_at(NULL, "straight", 0.08);
    WAIT_FOR(network()->segments[0].straight && network()->segments[1].straight);

    move_to(point_on_ground(2500, 1750));
    xdo("click --repeat 2 --delay 60 1");
    assert_counts(4, 3);
    drag(point(2), point(0));
    assert_counts(3, 3);
    xdo("key Escape keydown ctrl");
    drag(point_on_ground(600, 1200), point_on_ground(3400, 2600));
    xdo("keyup ctrl key r");
    WAIT_FOR(selected(TARN_SEGMENTS) == 3 && editor()->mode == MODE_ROTATE);
    double middle[2];
    tarn_network_middle(network(), &editor()->selection, middle);
    double west_m = middle[0] - network()->points[0].at[0];
    drag(point_on_ground(middle[0], middle[1] + 900), point_on_ground(middle[0] + 900, middle[1]));
    WAIT_FOR(fabs(network()->points[0].at[1] - middle[1] - west_m) < 40 && !editor()->start);
    xdo("key Delete");
    assert_counts(0, 0);
    assert_non_null(tarn_graph_find(graph(), "net"));
}

static void paths_show_their_profile_and_become_editable(void **state)
{
    select_net(found);
    GtkWidget *figures = find_widget(GTK_WIDGET(ui->window), "profile-figures");
    WAIT_FOR(strstr(gtk_label_get_text(GTK_LABEL(figures)), "Steepest grade") &&
             !strstr(gtk_label_get_text(GTK_LABEL(figures)), "Cut 0 m"));
    click_widget(NULL, "make-editable");
    WAIT_FOR(editor() && network());
    assert_true(network()->points[0].own_height);
    assert_near(network()->points[0].at[0], 1000, 0);
    assert_string_equal(source_of("net", "in"), "land");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(a_path_is_drawn_branched_and_moved_in_3d),
        WINDOW_TEST(handles_runs_and_joins_work_on_the_map),
        WINDOW_TEST(paths_show_their_profile_and_become_editable),
    };
    return driver_run(tests, G_N_ELEMENTS(tests));
}
