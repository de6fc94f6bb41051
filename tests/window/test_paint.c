#include "tests/window/driver.h"

#include "app/window/tools/paint/painter.h"
#include "core/paint/areas.h"

static Tool *tool(void)
{
    g_autoptr(GPtrArray) tools = tarn_active_tools(ui->session);
    assert_true(tools->len > 0);
    return tools->pdata[0];
}

static Point at(double x, double y)
{
    TarnViewport *viewport = tool()->viewport;
    const Pane *pane = viewport->show == SHOW_MAP ? &viewport->map : &viewport->solid;
    double pixel[2];
    assert_true(pane_from_ground(pane, (double[]){x, y}, pixel));
    return point_in(pane->area, pixel[0] / gtk_widget_get_width(pane->area),
                    pixel[1] / gtk_widget_get_height(pane->area));
}

static void open_with(const char *type, const char *role)
{
    g_autofree char *nodes = g_strdup_printf(JSON({"id": "land", "type": "noise", "params": {"height_m": 150}, "position": [0, 0]},
             {"id": "it", "type": "%s", "inputs": {%s}, "position": [260, 0]},
             {"id": "top", "type": "output", "inputs": {"in": "it"}, "params": {"role": "%s"},
              "position": [520, 0]}), type,
                                            g_str_equal(role, "height") ? "\"in\": \"land\"" : "",
                                            role);
    driver_open(nodes);
    click(point_of_card("it"));
    WAIT_FOR(g_str_equal(active_id(), "it"));
    settle();
}

static void press_button(const char *name)
{
    WAIT_FOR(find_widget(ui->session->window, name));
    click(point_in(find_widget(ui->session->window, name), 0.5, 0.5));
}

static int step(void)
{
    return tarn_document_step(ui->session->document);
}

/* Each must be exactly one undo step. */
static void stroke(Point from, Point to)
{
    int before = step();
    drag(from, to);
    WAIT_FOR(step() != before);
    settle();
    assert_int_equal(step(), before + 1);
}

static void undo(void)
{
    int before = step();
    xdo("key ctrl+z");
    WAIT_FOR(step() == before - 1);
    settle();
}

static double height_at(double x, double y)
{
    return tarn_picture_value_at(ui->session->scene->height, &graph()->world, x, y);
}

static float channel_at(double x, double y, int channel)
{
    g_autoptr(TarnPaint) paint = tarn_paint_new(tarn_graph_find(graph(), "it"));
    float channels[TARN_MOST_PAINT_CHANNELS];
    tarn_paint_at(paint, (double[]){x, y}, channels);
    return channels[channel];
}

static void sculpts_and_undoes(void **state)
{
    open_with("paint", "height");
    double land_m = height_at(2000, 2000);
    double far_m = height_at(2000, 3000);
    stroke(at(1200, 2000), at(2800, 2000));
    double raised_m = height_at(2000, 2000);
    assert_between(raised_m - land_m, 40, 200);
    assert_near(height_at(2000, 3000), far_m, 0);

    /* Flattening starts from the ground beneath, with the paint on it. */
    WAIT_FOR(painter_knows_beneath((Painter *)tool()));
    press_button("Flatten");
    WAIT_FOR(painter_brush((Painter *)tool()).kind == TARN_BRUSH_FLATTEN);
    stroke(at(2000, 2000), at(2000, 1000));
    float coverage = channel_at(2000, 1400, 1);
    assert_between(coverage, 0.5, 1);
    assert_near(channel_at(2000, 1400, 0) / coverage, raised_m, 8);
    undo();
    assert_near(height_at(2000, 2000), raised_m, 0);

    press_and_move(at(1000, 1000), at(1500, 1000));
    WAIT_FOR(channel_at(1200, 1000, 1) > 0);
    xdo("key Escape mouseup 1");
    WAIT_FOR(channel_at(1200, 1000, 1) == 0);
    undo();
    assert_null(tarn_graph_find(graph(), "it")->blobs);
    assert_near(height_at(2000, 2000), land_m, 0);
}

static void paints_and_erases_a_mask_on_the_map(void **state)
{
    open_with("paint", "mask");
    move_to(at(2000, 2000));
    xdo("key m braceright braceright braceright braceright");
    WAIT_FOR(tool()->viewport->show == SHOW_MAP);
    settle();
    stroke(at(1200, 1500), at(2800, 1500));
    assert_near(tarn_picture_value_at(ui->session->scene->paint, &graph()->world, 2000, 1500), 1,
                0.01);
    xdo("key x");
    stroke(at(2000, 1000), at(2000, 2000));
    assert_near(channel_at(2000, 1500, 1), 0, 0.01);
    assert_near(channel_at(1400, 1500, 1), 1, 0.01);
    undo();
    assert_near(channel_at(2000, 1500, 1), 1, 0.01);
}

static void paints_a_colour(void **state)
{
    open_with("paint_colour", "colour");
    stroke(at(1200, 2000), at(2800, 2000));
    assert_near(channel_at(2000, 2000, 0) / channel_at(2000, 2000, 3), 0xb5 / 255.0, 1e-3);
}

static void freezes_a_result(void **state)
{
    open_with("terrace", "height");
    double live_m = height_at(1500, 2500);
    press_button("freeze-result");
    WAIT_FOR(tarn_node_is_painted(tarn_session_active(ui->session)));
    settle();
    assert_string_equal(source_of("top", "in"), active_id());
    assert_near(height_at(1500, 2500), live_m, 0);
}

static GVariant *areas(void)
{
    return tarn_node_value(tarn_graph_find(graph(), "it"), "areas");
}

static void draws_and_changes_areas(void **state)
{
    open_with("drawn_areas", "height");
    static const double corners[][2] = {{800, 800}, {1800, 800}, {1800, 1800}, {800, 1800}};
    for (size_t i = 0; i <= G_N_ELEMENTS(corners); i++)
        click(at(corners[i % 4][0], corners[i % 4][1]));
    WAIT_FOR(tarn_value_length(areas()) == 1);
    settle();
    double level_m = tarn_value_as_number(tarn_object_get(tarn_list_get(areas(), 0), "value"));
    assert_near(height_at(1000, 1600), level_m, 1e-3);
    assert_near(height_at(1600, 1000), level_m, 1e-3);

    stroke(at(1800, 1800), at(2400, 2400));
    assert_near(height_at(2000, 2000), level_m, 1e-3);

    press_and_move(at(2800, 800), at(3600, 800));
    move_to(at(3600, 1600));
    move_to(at(2800, 1600));
    xdo("mouseup 1");
    WAIT_FOR(tarn_value_length(areas()) == 2);
    xdo("key Delete");
    WAIT_FOR(tarn_value_length(areas()) == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(sculpts_and_undoes),      WINDOW_TEST(paints_and_erases_a_mask_on_the_map),
        WINDOW_TEST(paints_a_colour),         WINDOW_TEST(freezes_a_result),
        WINDOW_TEST(draws_and_changes_areas),
    };
    return driver_run(tests, G_N_ELEMENTS(tests));
}
