#include "tests/window/driver.h"

#include "app/window/tools/objects/placer.h"

static const char level[] = JSON({"id": "land", "type": "mountain", "position": [0, 0],
          "params": {"center": [1000, 1000], "radius_m": 500, "height_m": 300}},
         {"id": "it", "type": "stamp", "inputs": {"in": "land"}, "position": [260, 0]},
         {"id": "height", "type": "output", "inputs": {"in": "it"}, "position": [520, 0]},
         {"id": "high", "type": "height_range", "inputs": {"terrain": "land"},
          "params": {"low_m": 80, "softness_m": 10}, "position": [260, 130]},
         {"id": "snow", "type": "output", "inputs": {"in": "high"}, "params": {"role": "material"},
          "position": [520, 130]});

extern const TarnNodeTool tarn_objects_tool;

static Placer *placer(void)
{
    return active_tool(&tarn_objects_tool);
}

/* For HOLD_TURN, the place on the ring at this share of a turn from north. */
static Point grip(Hold hold, double share)
{
    Gizmo gizmo;
    double pixel[2];
    assert_true(placer_gizmo(placer(), shown_pane(), &gizmo));
    assert_true(gizmo_ring_pixel(placer(), shown_pane(), &gizmo, share, pixel));
    return point_at_pixel(shown_pane()->area, hold == HOLD_TURN ? pixel : gizmo.knobs[hold]);
}

static void pull(Hold hold, int right, int up)
{
    Point from = grip(hold, 0);
    drag(from, (Point){from.x + right, from.y - up});
    settle();
}

static const TarnInstance *object(guint row)
{
    return &placer()->objects->rows[row].placed;
}

static double cell(guint row, const char *key)
{
    return tarn_cells_number((TarnCells){tarn_object_columns, placer()->objects->rows[row].cells},
                             key);
}

static double shown_height(double x, double y)
{
    settle();
    return tarn_scene_surface_m(ui->session->scene, x, y);
}

static void open_level(void)
{
    driver_open(level);
    select_card("it");
}

static void places_moves_turns_and_scales(void **state)
{
    open_level();
    click(point_on_ground(2600, 1500));
    WAIT_FOR(placer()->objects->count == 1);
    assert_near(object(0)->at[0], 2600, 40);
    assert_near(shown_height(2600, 1500), object(0)->scale[2], 0.05 * object(0)->scale[2]);
    xdo("key v");

    drag(grip(HOLD_MOVE, 0), point_on_ground(3100, 2100));
    WAIT_FOR(object(0)->at[0] > 3000);
    assert_near(object(0)->at[1], 2100, 150);
    assert_near(shown_height(2500, 1300), 0, 1);
    assert_true(shown_height(3100, 2100) > 50);
    xdo("key ctrl+z");
    WAIT_FOR(object(0)->at[0] < 2700); /* the whole drag was one step */
    assert_true(shown_height(2600, 1500) > 50);

    drag(grip(HOLD_TURN, 0.5), grip(HOLD_TURN, 0.75));
    WAIT_FOR(fabs(cell(0, "turn_deg") - 90) < 8);
    double scale = cell(0, "scale");
    pull(HOLD_SCALE, 40, 0);
    assert_between(cell(0, "scale") / scale, 1.2, 2);
    pull(HOLD_RAISE, 0, 20);
    assert_true(object(0)->at[2] > 50);
    pull(HOLD_HEIGHT, 0, 15);
    assert_true(cell(0, "stretch_z") > 0.4);
}

static void selects_many_and_duplicates(void **state)
{
    open_level();
    switch_to_map();
    click(point_on_ground(2200, 800));
    WAIT_FOR(placer()->objects->count == 1);
    settle();
    click(point_on_ground(3400, 2200));
    WAIT_FOR(placer()->objects->count == 2);
    xdo("keydown ctrl");
    drag(point_on_ground(1700, 300), point_on_ground(3900, 2800));
    xdo("keyup ctrl");
    WAIT_FOR(g_hash_table_size(placer()->selection) == 2);
    xdo("key ctrl+d");
    WAIT_FOR(placer()->objects->count == 4);
    double before[] = {object(0)->at[0], object(2)->at[0], object(3)->at[0]};
    pull(HOLD_MOVE, -40, 0);
    assert_near(object(0)->at[0], before[0], 0);
    assert_near(object(2)->at[0] - before[1], -40 / pane_pixels_per_m(shown_pane()), 30);
    assert_near(object(3)->at[0] - before[2], object(2)->at[0] - before[1], 0.01);
    xdo("key Delete");
    WAIT_FOR(placer()->objects->count == 2);
    /* A part that is moved inside a prefab moves on the ground. */
    xdo("key ctrl+a key ctrl+g");
    answer("Pair", "Return");
    WAIT_FOR(placer()->objects->count == 1);
    click(point_on_ground(2800, 1500));
    xdo("key Return");
    WAIT_FOR(tarn_node_is_asset(tarn_session_active(ui->session)));
    settle();
    click(point_on_ground(3400, 2200));
    WAIT_FOR(g_hash_table_size(placer()->selection) == 1);
    drag(grip(HOLD_MOVE, 0), point_on_ground(3400, 1000));
    WAIT_FOR(object(1)->at[1] < 0);
    assert_near(shown_height(3400, 2200), 0, 1);
    assert_true(shown_height(3400, 1000) > 50);
}

static void captures_ground_that_travels(void **state)
{
    open_level();
    switch_to_map();
    double peak_m = shown_height(1000, 1000);
    click_widget(NULL, "Capture");
    WAIT_FOR(placer()->mode == PLACER_CAPTURE);
    drag(point_on_ground(400, 400), point_on_ground(1600, 1600));
    WAIT_FOR(placer()->objects->count == 1);
    assert_true(tarn_node_is_stamp(tarn_graph_find(graph(), source_of("snow", "in"))));
    settle();

    Vector from = VECTOR(object(0)->at);
    drag(point_on_ground(1200, 800), point_on_ground(3200, 1900));
    WAIT_FOR(object(0)->at[0] > 2900);
    Vector to = vector_step(vector(1000, 1000, 0), vector_minus(VECTOR(object(0)->at), from), 1);
    assert_near(shown_height(to.x, to.y), peak_m, 0.15 * peak_m);
    g_autoptr(TestField) snow = test_evaluate(graph(), "snow", 129, 129);
    assert_true(test_at_m(snow, to.x, to.y) > 0.9);

    xdo("key ctrl+z key ctrl+z");
    WAIT_FOR(placer()->objects->count == 0);
    assert_int_equal(tarn_graph_count(graph()), 5);
    assert_near(shown_height(to.x, to.y), 0, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(places_moves_turns_and_scales),
        WINDOW_TEST(selects_many_and_duplicates),
        WINDOW_TEST(captures_ground_that_travels),
    };
    return driver_run(tests, G_N_ELEMENTS(tests));
}
