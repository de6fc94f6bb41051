/* Choosing files in the window, and the handles round an import. */
#include "tests/files/fixtures.h"
#include "tests/window/driver.h"

static double dem_number(const char *key)
{
    return tarn_node_number(tarn_graph_find(graph(), "dem"), key);
}

static void import_file(const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, NULL);
    xdo("key ctrl+i");
    answer(path, "Return");
    settle();
}

static void handles_crop_move_and_turn(void **state)
{
    uint8_t samples[65][65];
    for (int row = 0; row < 65; row++)
        for (int column = 0; column < 65; column++)
            samples[row][column] = (uint8_t)(land(column, row) / 11);
    write_bytes("hills.r8", samples, sizeof samples);
    driver_open(NULL);
    import_file("hills.r8");
    assert_string_equal(active_id(), "dem");
    click_widget(NULL, "Smooth the steps");
    WAIT_FOR(dem_number("smooth_steps") == 1);
    switch_to_map();

    drag(point_on_ground(0, 4096), point_on_ground(2048, 4096));
    assert_near(dem_number("crop_west_pct"), 25, 1);
    drag(point_on_ground(5120, 4096), point_on_ground(4096, 3596));
    assert_near(dem_number("shift_east_m"), -1024, 60);
    assert_near(dem_number("shift_north_m"), -500, 60);
    drag(point_on_ground(4096, 3596 + 0.55 * 4096), point_on_ground(6000, 3596));
    assert_near(dem_number("turn_deg"), 90, 3);
    /* Its middle has stayed, so its north edge's grip now lies due east of that. */
    drag(point_on_ground(8192, 3596), point_on_ground(8192 - 819, 3596));
    assert_near(dem_number("crop_north_pct"), 10, 1);
    xdo("key ctrl+z");
    WAIT_FOR(dem_number("crop_north_pct") == 0);
    assert_near(dem_number("turn_deg"), 90, 3);

    test_write_file("lake.json", JSON({"type": "Polygon", "coordinates": [[[900, 900], [3000, 900], [900, 3000]]]}));
    import_file("lake.json");
    assert_string_equal(tarn_session_active(ui->session)->type_key, "import_vector");
    assert_null(tarn_session_problem(ui->session, active_id()));
}

int main(void)
{
    const struct CMUnitTest tests[] = {WINDOW_TEST(handles_crop_move_and_turn)};
    return driver_run(tests, G_N_ELEMENTS(tests));
}
