/* Projects that the command line makes from elevation models, against GDAL's own tools. */
#include "tests/files/models.h"

#include "core/document/project.h"

#include <unistd.h>

static int make_fixtures(void **state)
{
    make_model("model.tif", PLAIN, "-a_srs EPSG:32611");
    return 0;
}

static char *place_of(const char *path)
{
    g_autoptr(GVariant) info = tarn_json_parse(
        test_run(0, "gdalinfo --config CPL_LOG /dev/null -json %s", path), -1, NULL);
    assert_non_null(info);
    g_autofree char *transform = tarn_json_print(tarn_object_get(info, "geoTransform"));
    return g_strconcat(transform,
                       tarn_object_text(tarn_object_get(info, "coordinateSystem"), "wkt"), NULL);
}

static void assert_round_trip_and_slope(const char *path)
{
    g_unlink("source.tif");
    assert_int_equal(symlink(path, "source.tif"), 0);
    test_run(0, "tarn-cli new trip.tarn --force --from source.tif");
    test_run(0, "tarn-cli eval trip.tarn height -o trip.tif");
    g_autoptr(TarnRaster) source = read_raster("source.tif");
    g_autoptr(TarnRaster) result = read_raster("trip.tif");
    assert_same_samples(source, result);
    g_autofree char *source_place = place_of("source.tif");
    g_autofree char *result_place = place_of("trip.tif");
    assert_string_equal(result_place, source_place);

    g_autoptr(TarnGraph) stored = tarn_project_read("trip.tarn", NULL);
    g_autoptr(TarnGraph) graph = tarn_graph_copy(stored);
    tarn_edit_add_node(graph, "slope", "steep", NULL);
    assert_true(tarn_edit_connect(graph, "dem", NULL, "steep", "terrain", NULL));
    assert_true(tarn_project_write(graph, "trip.tarn", NULL));
    test_run(0, "tarn-cli eval trip.tarn steep.degrees -o ours.tif");
    test_run(0, "gdaldem slope -q source.tif theirs.tif");
    g_autoptr(TarnRaster) ours = read_raster("ours.tif");
    g_autoptr(TarnRaster) theirs = read_raster("theirs.tif");
    for (int row = 1; row < source->grid.height - 1; row++)
        for (int column = 1; column < source->grid.width - 1; column++)
            assert_near(sample(ours, column, row), sample(theirs, column, row), 0.01);
}

static void test_geotiff_round_trip(void **state)
{
    assert_round_trip_and_slope("model.tif");
}

static void test_real_model_round_trip(void **state)
{
    g_autofree char *path = test_data_path("dem/bigtujunga_srtm_30m.tif");
    assert_round_trip_and_slope(path);
}

static TestField *evaluate_own_size(const char *project, const char *port, TarnWorld *world)
{
    g_autoptr(TarnGraph) graph = tarn_project_read(project, NULL);
    *world = graph->world;
    return test_evaluate(graph, port, world->samples.width, world->samples.height);
}

static void test_gaps_are_filled_and_reported(void **state)
{
    make_model("gap.tif", WITH_GAP, "-a_srs EPSG:32611");
    test_run(0, "tarn-cli new gap.tarn --from gap.tif");
    TarnWorld world;
    g_autoptr(TestField) heights = evaluate_own_size("gap.tarn", "dem", &world);
    g_autoptr(TestField) valid = evaluate_own_size("gap.tarn", "dem.valid", &world);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            assert_near(test_at(valid, column, row), !is_gap(column, row), 0);
            assert_near(test_at(heights, column, row), model_height(column, row),
                        is_gap(column, row) ? 3 : 0);
        }
}

static void test_south_up_is_turned(void **state)
{
    make_model("south.tif", SOUTH_FIRST, "-a_srs EPSG:32611 -a_ullr 400000 3800000 401230 3800930");
    test_run(0, "tarn-cli new south.tarn --from south.tif");
    TarnWorld world;
    g_autoptr(TestField) heights = evaluate_own_size("south.tarn", "dem", &world);
    assert_near(world.georeference.origin[0], 400015, 0);
    assert_near(world.georeference.origin[1], 3800015, 0);
    assert_true(tarn_grid_equal(heights->grid, (TarnGrid){COLUMNS, ROWS}));
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            assert_near(test_at(heights, column, row), model_height(column, row), 0);
}

static void test_degrees_become_metres(void **state)
{
    make_model("degrees.tif", PLAIN, "-a_srs EPSG:4326 -a_ullr 10 60.031 10.041 60");
    test_run(0, "tarn-cli new degrees.tarn --from degrees.tif");
    TarnWorld world;
    g_autoptr(TestField) heights = evaluate_own_size("degrees.tarn", "dem", &world);
    g_autoptr(TestField) valid = evaluate_own_size("degrees.tarn", "dem.valid", &world);
    /* At 60° a thousandth of a degree is 55.8 m eastward and 111.4 m northward. */
    assert_between(world.size_m[0], 38 * 55.7, 40 * 55.8);
    assert_between(world.size_m[1], 29 * 111.3, 30 * 111.4);
    assert_near(heights->step_m[0], heights->step_m[1], 1e-6);
    assert_near(test_summary(valid).least, 1, 0);
    assert_near(test_at_m(heights, world.size_m[0] / 2, world.size_m[1] / 2), model_height(20, 15),
                20);
    assert_true(test_at(heights, 0, 0) > test_at(heights, 0, heights->grid.height - 1) + 250);
}

static void test_a_packed_project_needs_no_files(void **state)
{
    make_model("linked.tif", PLAIN, "-a_srs EPSG:32611");
    test_run(0, "tarn-cli new linked.tarn --from linked.tif");
    g_mkdir("away", 0777);
    test_run(0, "tarn-cli pack linked.tarn -o away/packed.tarn");
    g_unlink("linked.tif");
    const char *complaint = test_run(1, "tarn-cli check linked.tarn");
    test_assert_contains(complaint, "linked.tif");
    test_assert_contains(complaint, "No such file");
    test_run(0, "tarn-cli eval away/packed.tarn height -o packed.tif");
    g_autoptr(TarnRaster) source = read_raster("model.tif");
    g_autoptr(TarnRaster) result = read_raster("packed.tif");
    assert_same_samples(source, result);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_geotiff_round_trip),
        cmocka_unit_test(test_real_model_round_trip),
        cmocka_unit_test(test_gaps_are_filled_and_reported),
        cmocka_unit_test(test_south_up_is_turned),
        cmocka_unit_test(test_degrees_become_metres),
        cmocka_unit_test(test_a_packed_project_needs_no_files),
    };
    return cmocka_run_group_tests(tests, make_fixtures, NULL);
}
