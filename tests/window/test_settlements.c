/* The settlement's tool, worked on the map. */
#include "tests/window/driver.h"

#include "app/window/tools/settlement/settlement.h"

static Point point_on_map(Xy place)
{
    return point_on_ground(place.x, place.y);
}

static size_t rows_of(const char *table)
{
    return tarn_value_length(tarn_node_value(tarn_graph_find(graph(), "town"), table));
}

static const TarnShapes *buildings(void)
{
    settle();
    return tarn_scene_shapes(ui->session->scene, (TarnPortName){"town", "buildings"});
}

static void open_village(void)
{
    driver_open(JSON({"id": "land", "type": "constant", "position": [0, 0]},
        {"id": "town", "type": "settlement", "inputs": {"in": "land"}, "position": [260, 0],
         "params": {"preset": "village", "center": [1000, 1000], "radius_m": 160, "grid": 65, "fields": false}}));
    click(point_of_card("town"));
    WAIT_FOR(buildings());
    switch_to_map();
    ui->viewport->map_pixels_per_m = 1.2;
    ui->viewport->map_centre_m[0] = ui->viewport->map_centre_m[1] = 1000;
    pump(200);
}

static void a_building_is_picked_moved_turned_and_deleted(void **state)
{
    open_village();
    const char *id = NULL;
    for (guint i = 0; !id; i++)
        if (g_str_equal(tarn_object_text(tarn_shapes_feature(buildings(), i)->attributes, "kind"),
                        "church"))
            id = g_intern_string(tarn_shapes_feature(buildings(), i)->id);
    TownBuilding before;
    TownBuilding after;
    assert_true(
        tarn_town_find_building(tarn_graph_find(graph(), "town"), buildings(), id, &before));
    click(point_on_map(before.footprint.centre));
    WAIT_FOR(widget_called(ui->session->window, "Delete it (Delete)"));
    pump(500);
    drag(point_on_map(before.footprint.centre), point_on_map((Xy){1200, 1000}));
    WAIT_FOR(rows_of("edits") == 1 && !tarn_document_in_gesture(ui->session->document));
    assert_true(
        tarn_town_find_building(tarn_graph_find(graph(), "town"), buildings(), id, &before));
    assert_near(xy_distance(before.footprint.centre, (Xy){1200, 1000}), 0, 3);

    xdo("key r");
    assert_true(tarn_town_find_building(tarn_graph_find(graph(), "town"), buildings(), id, &after));
    assert_near(xy_cross(after.footprint.along, before.footprint.along), sin(G_PI / 12), 1e-3);
    click_widget(NULL, "Delete it (Delete)");
    WAIT_FOR(!tarn_town_find_feature(buildings(), id));
    for (int steps = 3; steps > 0; steps--) {
        assert_int_equal(rows_of("edits"), 1);
        const TarnGraph *edited = graph();
        xdo("key ctrl+z");
        WAIT_FOR(graph() != edited);
        settle();
    }
    assert_int_equal(rows_of("edits"), 0);
}

static void streets_and_areas_are_drawn_and_erased(void **state)
{
    static const Xy corners[] = {{1060, 940}, {1130, 940}, {1130, 1010}};
    static const char *const modes[][2] = {
        {"Draw street", "street_edits"}, {"District", "districts"}, {"Keep out", "keep_out"}};
    open_village();
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        click_widget(NULL, modes[i][0]);
        for (size_t k = 0; k < G_N_ELEMENTS(corners); k++)
            click(point_on_map((Xy){corners[k].x - 100.0 * (double)i, corners[k].y}));
        xdo("key Return");
        WAIT_FOR(rows_of(modes[i][1]) == 1);
    }
    click_widget(NULL, "Move");
    drag(point_on_map(corners[1]), point_on_map((Xy){1150, 920}));
    g_autoptr(GArray) grips = tarn_town_grips(tarn_graph_find(graph(), "town"));
    assert_near(xy_distance(g_array_index(grips, TownGrip, 7).at, (Xy){1150, 920}), 0, 2);
    click_widget(NULL, "Erase");
    click(point_on_map((Xy){860, 940}));
    WAIT_FOR(rows_of("keep_out") == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {WINDOW_TEST(a_building_is_picked_moved_turned_and_deleted),
                                       WINDOW_TEST(streets_and_areas_are_drawn_and_erased)};
    return driver_run(tests, G_N_ELEMENTS(tests));
}
