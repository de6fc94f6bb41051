/* Where rasters land: by their georeference, and by hand. */
#include "tests/files/fixtures.h"

#include "nodes/files/importing.h"
#include "nodes/files/raster_load.h"

/* In UTM zone 11, round 500,000 m east and 5,000,000 m north. */
static double terrain(double east, double north)
{
    double x = east - 500000;
    double y = north - 5000000;
    return 900 + 0.2 * x - 0.1 * y + 60 * sin(x / 400) * cos(y / 300);
}

static double terrain_in_feet(double east, double north)
{
    return terrain(east, north) / 0.3048;
}

static int make_fixtures(void **state)
{
    write_grid("base.asc", (TarnGrid){101, 81}, 499985, 4999985, 30, terrain);
    test_run(0, "gdal_translate -q -a_srs EPSG:32611 base.asc base.tif");
    return 0;
}

/* Wherever it is valid, which must be this share of the world. */
static void assert_on_terrain(const TarnGraph *graph, const char *id, double share,
                              double tolerance)
{
    g_autofree char *port = g_strconcat(g_str_equal(id, "height") ? "dem" : id, ".valid", NULL);
    g_autoptr(TestField) heights = on_own_grid(graph, id);
    g_autoptr(TestField) valid = on_own_grid(graph, port);
    const double *origin = graph->world.georeference.origin;
    assert_near(test_summary(valid).mean, share, 0.03);
    for (int row = 0; row < heights->grid.height; row++)
        for (int column = 0; column < heights->grid.width; column++)
            if (test_at(valid, column, row) == 1)
                assert_near(
                    test_at(heights, column, row),
                    terrain(origin[0] + column * heights->step_m[0],
                            origin[1] + (heights->grid.height - 1 - row) * heights->step_m[1]),
                    tolerance);
}

static void a_second_file_lands_in_its_place(void **state)
{
    static const char *const systems[] = {"EPSG:32611", "EPSG:4326", "EPSG:3857", "EPSG:32612"};
    for (size_t i = 0; i < G_N_ELEMENTS(systems); i++) {
        write_grid("part.asc", (TarnGrid){300, 240}, 500600, 5000300, 5, terrain);
        test_run(
            0,
            "gdalwarp -q -overwrite -et 0 -r bilinear -dstnodata -1 -s_srs EPSG:32611 -t_srs %s "
            "part.asc part.tif",
            systems[i]);
        g_autoptr(TarnGraph) graph = project_from("base.tif");
        add_import(&graph, "import", "part", "part.tif");
        assert_on_terrain(graph, "part", 0.245, 1.5);
    }
}

static void a_mirrored_or_turned_file_keeps_its_samples(void **state)
{
    enum { COLUMNS = 21, ROWS = 14 };
    static const double transforms[][6] = {{500703, -26.477, 0, 5000500, 0, -12},
                                           {500003, 0, 10, 5000500, -17, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(transforms); i++) {
        const double *t = transforms[i];
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, "ncols %d\nnrows %d\nxllcorner 0\nyllcorner 0\ncellsize 1\n", COLUMNS,
                        ROWS);
        for (int row = 0; row < ROWS; row++)
            for (int column = 0; column < COLUMNS; column++)
                g_string_append_printf(text, "%.4f\n",
                                       terrain(t[0] + t[1] * (column + 0.5) + t[2] * (row + 0.5),
                                               t[3] + t[4] * (column + 0.5) + t[5] * (row + 0.5)));
        test_write_file("odd.asc", text->str);
        g_string_printf(text,
                        "<VRTDataset rasterXSize='%d' rasterYSize='%d'><SRS>EPSG:32611</SRS>"
                        "<GeoTransform>%f, %f, %f, %f, %f, %f</GeoTransform>"
                        "<VRTRasterBand dataType='Float32' band='1'><SimpleSource>"
                        "<SourceFilename relativeToVRT='1'>odd.asc</SourceFilename>"
                        "</SimpleSource></VRTRasterBand></VRTDataset>",
                        COLUMNS, ROWS, t[0], t[1], t[2], t[3], t[4], t[5]);
        test_write_file("odd.vrt", text->str);
        g_autoptr(TarnGraph) graph = project_from("odd.vrt");
        assert_int_equal(tarn_grid_side(graph->world.samples, (int)i), COLUMNS);
        assert_int_equal(tarn_grid_side(graph->world.samples, !i), ROWS);
        assert_on_terrain(graph, "dem", 1, 1e-3);
    }
}

static void a_part_leaves_the_rest_of_what_lies_beneath(void **state)
{
    write_grid("part.asc", (TarnGrid){150, 120}, 500600, 5000300, 10, terrain_in_feet);
    g_autoptr(TarnGraph) base = project_from("base.tif");
    g_autoptr(TarnGraph) graph = tarn_graph_copy(base);
    const char *id = tarn_import_add_file(graph, "part.asc", NULL);
    tarn_graph_seal(graph);
    test_set(&graph, "%s.feather_m=300", id);
    g_autoptr(TestField) both = on_own_grid(graph, "height");
    double share[3];
    for (int i = 0; i < 3; i++) {
        double x = 570 + 180 * i;
        share[i] = (test_at_m(both, x, 900) / terrain(500000 + x, 5000900) - 1) / (1 / 0.3048 - 1);
    }
    assert_near(share[0], 0, 1e-6);
    assert_between(share[1], 0.2, 0.95);
    assert_near(share[2], 1, 1e-3);
    test_set(&graph, "%s.units=feet", id);
    assert_on_terrain(graph, "height", 1, 0.05); /* its edge holds level for half a cell */
}

static void tagged_feet_and_scales_become_metres(void **state)
{
    write_grid("feet.asc", (TarnGrid){41, 31}, 499985, 4999985, 30, terrain_in_feet);
    test_run(0, "gdal_translate -q -a_srs EPSG:32611+8228 feet.asc feet.tif");
    g_autoptr(TarnGraph) feet = project_from("feet.tif");
    assert_on_terrain(feet, "dem", 1, 1e-3);
    test_run(0, "gdalbuildvrt -q feet.vrt feet.tif"); /* whose band has no unit */
    g_autoptr(TarnGraph) mosaic = project_from("feet.vrt");
    assert_on_terrain(mosaic, "dem", 1, 1e-3);
    test_run(0, "gdal_translate -q -ot UInt16 -scale 500 2500 0 40000 -a_scale 0.05 -a_offset 500 "
                "base.tif scaled.tif");
    g_autoptr(TarnGraph) scaled = project_from("scaled.tif");
    assert_on_terrain(scaled, "dem", 1, 0.026);
}

static void mercator_becomes_ground_metres(void **state)
{
    test_run(0, "gdalwarp -q -r cubic -dstnodata -1 -t_srs EPSG:3857 base.tif web.tif");
    g_autoptr(TarnGraph) graph = project_from("web.tif");
    assert_near(graph->world.size_m[0], 3000, 70);
    assert_near(graph->world.size_m[1], 2400, 70);
}

static void georeferenced_tiles_make_one_mosaic(void **state)
{
    g_mkdir("tiles", 0777);
    test_run(0, "gdal_translate -q -srcwin 0 0 60 81 base.tif tiles/b.tif");
    test_run(0, "gdal_translate -q -srcwin 55 0 46 40 base.tif tiles/a.tif");
    test_run(0, "gdal_translate -q -srcwin 60 40 41 41 base.tif tiles/c.tif");
    g_autoptr(TarnGraph) whole = project_from("base.tif");
    g_autoptr(TarnGraph) mosaic = project_from("tiles/*.tif");
    assert_true(tarn_world_equal(&whole->world, &mosaic->world));
    assert_on_terrain(mosaic, "dem", 1, 1e-3);
    test_run(0, "gdal_translate -q -outsize 50 40 base.tif tiles/d.tif");
    assert_refused(mosaic, "dem", "d.tif differ");
}

static void a_file_from_elsewhere_says_so(void **state)
{
    test_run(0, "gdal_translate -q -a_srs EPSG:32610 base.asc wrong.tif");
    g_autoptr(TarnGraph) graph = project_from("base.tif");
    add_import(&graph, "import", "wrong", "wrong.tif");
    assert_refused(graph, "wrong", "elsewhere on the Earth");
    test_set(&graph, "wrong.crs=EPSG:32611");
    assert_on_terrain(graph, "wrong", 1, 1e-3);

    g_autoptr(TarnGraph) plain = test_graph(
        6000, 6000, JSON({"id": "dem", "type": "import", "params": {"path": "base.tif"}}));
    cure(&plain, "dem", "stretched");
    g_autoptr(TestField) heights = test_evaluate(plain, "dem", 201, 201);
    assert_near(test_at_m(heights, 1500, 1800), terrain(500000, 5000000), 1e-3);
}

static void a_large_file_is_read_only_under_the_world(void **state)
{
    /* 3,000 km a side, and empty but for the base. */
    test_run(
        0, "gdalbuildvrt -q -te -1000015 3499985 1999985 6499985 -vrtnodata -1 vast.vrt base.tif");
    g_autoptr(TarnGraph) graph = project_from("base.tif");
    test_set(&graph, "dem.path=vast.vrt");
    g_autoptr(TarnResource) loaded = try_loading(graph, "dem", NULL);
    assert_true(tarn_rect_count(((TarnPlacedRaster *)loaded->data)->samples->window) <= 1 << 20);
    assert_on_terrain(graph, "dem", 1, 1e-3);
}

static void fit_world(TarnGraph **graph)
{
    g_autoptr(TarnGraph) old = *graph;
    g_autoptr(TarnResource) loaded = try_loading(old, "dem", NULL);
    *graph = tarn_graph_copy(old);
    assert_true(tarn_import_fit_world(*graph, "dem", loaded, NULL));
    tarn_graph_seal(*graph);
}

static void a_crop_stays_in_place_and_the_world_can_follow(void **state)
{
    g_autoptr(TarnGraph) graph = project_from("base.tif");
    test_set(&graph, "dem.crop_west_pct=40");
    test_set(&graph, "dem.crop_north_pct=25");
    assert_on_terrain(graph, "dem", 0.455, 1e-3);
    g_autoptr(TestField) valid = on_own_grid(graph, "dem.valid");
    assert_true(test_at(valid, 40, 20) == 1 && test_at(valid, 39, 20) == 0 &&
                test_at(valid, 40, 19) == 0);
    fit_world(&graph);
    assert_true(tarn_grid_equal(graph->world.samples, (TarnGrid){61, 61}));
    assert_near(graph->world.georeference.origin[0], 501200, 1e-6);
    assert_on_terrain(graph, "dem", 1, 1e-3);
    test_set(&graph, "dem.crop_west_pct=50");
    test_set(&graph, "dem.crop_east_pct=50");
    assert_refused(graph, "dem", "leaves nothing");
}

static void it_turns_clockwise_and_scales_round_the_middle(void **state)
{
    for (int stretched = 0; stretched < 2; stretched++) {
        g_autoptr(TarnGraph) graph = project_from("base.tif");
        test_set(&graph, "dem.placement=%s", stretched ? "stretch" : "auto");
        test_set(&graph, "dem.turn_deg=90");
        test_set(&graph, "dem.scale=0.5");
        test_set(&graph, "dem.shift_east_m=300");
        /* What lay 600 m north of the middle now lies 300 + 300 m east of it. */
        g_autoptr(TestField) heights = on_own_grid(graph, "dem");
        assert_near(test_at_m(heights, 2100, 1200), terrain(501500, 5001800), 0.5);
        fit_world(&graph);
        g_autoptr(TestField) fitted = on_own_grid(graph, "dem");
        const double *origin = graph->world.georeference.origin;
        assert_near(graph->world.size_m[0], 1500, 1e-6);
        assert_near(test_at_m(fitted, 502100 - origin[0], 5001200 - origin[1]),
                    test_at_m(heights, 2100, 1200), 1e-3);
    }
}

static void a_satellite_image_is_placed_and_stretched(void **state)
{
    test_run(0,
             "gdal_translate -q -ot UInt16 -b 1 -b 1 -b 1 -b 1 -scale_2 0 2 0 1 -srcwin 0 0 51 81 "
             "base.tif bands.tif");
    g_autoptr(TarnGraph) graph = project_from("base.tif");
    add_import(&graph, "import_colour", "image", "bands.tif");
    assert_true(has_note(graph, "image", "which of its 4 bands", true));
    test_set(&graph, "image.red_band=4");
    g_autoptr(TestField) colour = on_own_grid(graph, "image");
    size_t plane = tarn_grid_count(colour->grid);
    const float *west = colour->samples + 40 * 101 + 25;
    assert_true(west[0] > west[plane] + 0.3 && west[0] == west[2 * plane]);
    assert_true(west[3 * plane] == 1 && west[3 * plane + 50] == 0);
    assert_true(test_summary(colour).least == 0 && test_summary(colour).most == 1);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_second_file_lands_in_its_place),
        cmocka_unit_test(a_mirrored_or_turned_file_keeps_its_samples),
        cmocka_unit_test(a_part_leaves_the_rest_of_what_lies_beneath),
        cmocka_unit_test(tagged_feet_and_scales_become_metres),
        cmocka_unit_test(mercator_becomes_ground_metres),
        cmocka_unit_test(georeferenced_tiles_make_one_mosaic),
        cmocka_unit_test(a_file_from_elsewhere_says_so),
        cmocka_unit_test(a_large_file_is_read_only_under_the_world),
        cmocka_unit_test(a_crop_stays_in_place_and_the_world_can_follow),
        cmocka_unit_test(it_turns_clockwise_and_scales_round_the_middle),
        cmocka_unit_test(a_satellite_image_is_placed_and_stretched),
    };
    return cmocka_run_group_tests(tests, make_fixtures, NULL);
}
