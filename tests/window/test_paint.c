#include "tests/window/driver.h"

#include "app/window/tools/paint/painter.h"
#include "core/paint/areas.h"

extern const TarnNodeTool tarn_paint_tool;

static Painter *painter(void)
{
    return active_tool(&tarn_paint_tool);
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
    select_card("it");
}

static int step(void)
{
    return tarn_document_step(ui->session->document);
}

/* Each must be exactly one undo step. It is one sweep, since a brush that waits goes on working. */
static void stroke(Point from, Point to)
{
    int before = step();
    move_to(from);
    xdo("mousedown 1 mousemove %d %d mouseup 1", to.x, to.y);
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
    stroke(point_on_ground(1200, 2000), point_on_ground(2800, 2000));
    double raised_m = height_at(2000, 2000);
    assert_between(raised_m - land_m, 40, 200);
    assert_near(height_at(2000, 3000), far_m, 0);

    /* Flattening starts from the ground beneath, with the paint on it. */
    WAIT_FOR(painter_knows_beneath(painter()));
    click_widget(NULL, "Flatten");
    WAIT_FOR(painter_brush(painter()).kind == TARN_BRUSH_FLATTEN);
    stroke(point_on_ground(2000, 2000), point_on_ground(2000, 1000));
    float coverage = channel_at(2000, 1400, 1);
    assert_between(coverage, 0.5, 1);
    assert_near(channel_at(2000, 1400, 0) / coverage, raised_m, 8);
    undo();
    assert_near(height_at(2000, 2000), raised_m, 0);

    press_and_move(point_on_ground(1000, 1000), point_on_ground(1500, 1000));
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
    switch_to_map();
    xdo("key braceright braceright braceright braceright");
    stroke(point_on_ground(1200, 1500), point_on_ground(2800, 1500));
    assert_near(tarn_picture_value_at(ui->session->scene->paint, &graph()->world, 2000, 1500), 1,
                0.01);
    xdo("key x");
    stroke(point_on_ground(2000, 1000), point_on_ground(2000, 2000));
    assert_near(channel_at(2000, 1500, 1), 0, 0.01);
    assert_near(channel_at(1400, 1500, 1), 1, 0.01);
    undo();
    assert_near(channel_at(2000, 1500, 1), 1, 0.01);
}

static void paints_a_colour(void **state)
{
    open_with("paint_colour", "colour");
    stroke(point_on_ground(1200, 2000), point_on_ground(2800, 2000));
    assert_near(channel_at(2000, 2000, 0) / channel_at(2000, 2000, 3), 0xb5 / 255.0, 1e-3);
}

static void freezes_a_result(void **state)
{
    open_with("terrace", "height");
    double live_m = height_at(1500, 2500);
    click_widget(NULL, "freeze-result");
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
        click(point_on_ground(corners[i % 4][0], corners[i % 4][1]));
    WAIT_FOR(tarn_value_length(areas()) == 1);
    settle();
    double level_m = tarn_value_as_number(tarn_object_get(tarn_list_get(areas(), 0), "value"));
    assert_near(height_at(1000, 1600), level_m, 1e-3);
    assert_near(height_at(1600, 1000), level_m, 1e-3);

    stroke(point_on_ground(1800, 1800), point_on_ground(2400, 2400));
    assert_near(height_at(2000, 2000), level_m, 1e-3);

    press_and_move(point_on_ground(2800, 800), point_on_ground(3600, 800));
    move_to(point_on_ground(3600, 1600));
    move_to(point_on_ground(2800, 1600));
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
