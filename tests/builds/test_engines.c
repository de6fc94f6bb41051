/* An asymmetric terrain, decoded by each engine's own formula and placed by its own axes. */
#include "tests/builds/builds.h"
#include "tests/meshes/meshes.h"

static const double side_m = 2000;

static double land(double x, double y)
{
    return -120 + 0.21 * x + 0.07 * y + 45 * sin(x / 170) * cos(y / 310 + 1);
}

static TarnGraph *terrain(double north_m)
{
    return test_graph(side_m, north_m,
                      JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
                           {"id": "h", "type": "output", "inputs": {"in": "land"}}),
                             test_surface(land));
}

/* Half a level, and what a float loses. */
static double tolerance_of(GVariant *manifest)
{
    return (number_at(manifest, "height.max_m") - number_at(manifest, "height.min_m")) / 65535 / 2 +
           1e-4;
}

/* Unreal's X is east and its Y south, in centimetres from the first sample. */
static void assert_landscape(GVariant *manifest, const Image *image, int first_column,
                             int first_row)
{
    for (int row = 0; row < image->height; row++)
        for (int column = 0; column < image->width; column++) {
            double x = (first_column + column) * number_at(manifest, "unreal.scale.0") / 100;
            double y = (first_row + row) * number_at(manifest, "unreal.scale.1") / 100;
            double z =
                number_at(manifest, "unreal.location_z") +
                (*pixel(image, column, row) - 32768) / 128 * number_at(manifest, "unreal.scale.2");
            assert_near(
                z / 100,
                land(number_at(manifest, "origin_m.0") + x, number_at(manifest, "origin_m.1") - y),
                tolerance_of(manifest));
        }
}

static void test_unreal(void **state)
{
    g_autoptr(TarnGraph) graph = terrain(1100);
    g_autoptr(GVariant) manifest = build(graph, "unreal", JSON("target": "unreal", "size": 127));
    g_autoptr(Image) image = read_png("unreal/h.png");
    assert_true(image->bits == 16 && image->channels == 1 && image->width == 127);
    assert_near(number_at(manifest, "origin_m.1"), 1100, 0);
    double quads =
        number_at(manifest, "unreal.section_quads") * number_at(manifest, "unreal.sections");
    assert_near(quads * number_at(manifest, "unreal.components.1") + 1, image->height, 0);
    assert_landscape(manifest, image, 0, 0);

    g_autoptr(GBytes) note = contents_of("unreal/how-to-import.txt");
    g_autofree char *scale = g_strdup_printf(" %.10g\n", number_at(manifest, "unreal.scale.2"));
    test_assert_contains(g_bytes_get_data(note, NULL), scale);
}

static void test_unreal_tiles_share_no_edge(void **state)
{
    g_autoptr(TarnGraph) graph = terrain(side_m);
    g_autoptr(GVariant) manifest = build(
        graph, "butted",
        JSON("target": "unreal", "size": 64, "heights": "raw", "tiles_east": 2, "tiles_north": 2));
    for (int i = 0; i < 4; i++) {
        g_autofree char *path = g_strdup_printf("butted/h_x%d_y%d.r16", i % 2, i / 2);
        g_autoptr(Image) tile = read_raw(path);
        assert_int_equal(tile->width, 32);
        assert_landscape(manifest, tile, i % 2 * 32, i / 2 * 32);
    }
    g_autoptr(GBytes) sidecar = contents_of("butted/h_x1_y0.json");
    test_assert_contains(g_bytes_get_data(sidecar, NULL), "\"bpp\": 16");
}

/* Unity's Z is north, and its first row lies at Z = 0. */
static void test_unity_tiles(void **state)
{
    g_autoptr(TarnGraph) graph = terrain(1500);
    g_autoptr(GVariant) manifest = build(
        graph, "unity", JSON("target": "unity", "size": 97, "tiles_east": 3, "tiles_north": 2));
    for (int i = 0; i < 6; i++) {
        int across = i % 3;
        int up = i / 3;
        g_autofree char *path = g_strdup_printf("unity/h_%02d_%02d.raw", across, up);
        g_autoptr(Image) tile = read_raw(path);
        assert_int_equal(tile->width, 33);
        for (int row = 0; row < 33; row++)
            for (int column = 0; column < 33; column++)
                assert_near(number_at(manifest, "unity.position_y") +
                                *pixel(tile, column, row) / 65536 *
                                    number_at(manifest, "unity.size.1"),
                            land((across + column / 32.0) * number_at(manifest, "unity.size.0"),
                                 (up + row / 32.0) * number_at(manifest, "unity.size.2")),
                            tolerance_of(manifest));
    }
}

/* Godot's Z is south. */
static void assert_godot_raw(GVariant *manifest, const char *path, double east_m, double south_m)
{
    g_autoptr(Image) image = read_raw(path);
    double low_m = number_at(manifest, "height.min_m");
    double range_m = number_at(manifest, "height.max_m") - low_m;
    for (int row = 0; row < image->height; row++)
        for (int column = 0; column < image->width; column++)
            assert_near(*pixel(image, column, row) / 65535 * range_m + low_m,
                        land(column * east_m, side_m - row * south_m), tolerance_of(manifest));
}

static void assert_true_floats(const TarnRaster *raster, double west_m, double north_m,
                               double step_m)
{
    for (int row = 0; row < raster->grid.height; row++)
        for (int column = 0; column < raster->grid.width; column++)
            assert_near(raster->planes[raster->channels - 1][row * raster->grid.width + column],
                        land(west_m + column * step_m, north_m - row * step_m), 1e-4);
}

static void test_terrain3d(void **state)
{
    g_autoptr(TarnGraph) graph = terrain(side_m);
    g_autoptr(GVariant) manifest = build(graph, "t3d", JSON("target": "terrain3d", "size": 64));
    double spacing_m = number_at(manifest, "terrain3d.vertex_spacing");
    g_autoptr(TarnRaster) floats = read_raster("t3d/h.exr");
    g_autoptr(GBytes) file = contents_of("t3d/h.exr");
    static const char green_floats[] = {'G', 0, 2, 0, 0, 0}; /* in the list of channels */
    assert_non_null(memmem(g_bytes_get_data(file, NULL), 200, green_floats, sizeof green_floats));
    assert_int_equal(floats->grid.width, 64);
    assert_true_floats(floats, 0, side_m, spacing_m);
    assert_int_equal(tarn_value_length(value_at(manifest, "warnings")), 0);

    g_autoptr(GVariant) odd =
        build(graph, "t3d", JSON("target": "terrain3d", "size": 65, "heights": "raw"));
    assert_godot_raw(odd, "t3d/h.r16", side_m / 64, side_m / 64);
    test_assert_contains(text_at(odd, "warnings.0"), "such as 64");
}

static void test_hterrain(void **state)
{
    g_autoptr(TarnGraph) graph = terrain(side_m);
    g_autoptr(GVariant) manifest = build(graph, "zylann", JSON("target": "hterrain", "size": 65));
    assert_godot_raw(manifest, "zylann/h.raw", number_at(manifest, "hterrain.map_scale.0"),
                     number_at(manifest, "hterrain.map_scale.2"));
}

static void test_geotiff_tiles_lie_in_their_places(void **state)
{
    g_autoptr(TarnGraph) plain = terrain(side_m);
    g_autoptr(TarnGraph) graph = tarn_graph_copy(plain);
    graph->world.georeference =
        (TarnGeoreference){g_intern_string("EPSG:32632"), {500000, 5100000}, 1};
    g_autoptr(GVariant) manifest =
        build(tarn_graph_seal(graph), "geo",
              JSON("size": 41, "heights": "tiff", "tiles_east": 2, "tiles_north": 2));
    assert_string_equal(text_at(manifest, "height.files.1"), "h_x1_y0.tif");
    g_autoptr(TarnRaster) tile = read_raster("geo/h_x1_y0.tif");
    assert_near(tile->georeference.origin[0], 501000, 1e-6);
    assert_near(tile->georeference.origin[1], 5101000, 1e-6);
    assert_true_floats(tile, 1000, side_m, 50);
}

/* Returns the area that it covers, as seen from above. */
static double assert_on_land(const char *path, double tolerance_m)
{
    g_autoptr(TarnResource) file = read_mesh(path);
    const TarnMesh *mesh = file->data;
    double area_m2 = 0;
    for (guint i = 0; i < mesh->indices->len; i++) {
        Vector corner = corner_at(mesh, i);
        assert_near(corner.z, land(corner.x, corner.y), tolerance_m);
        area_m2 += i % 3 ? 0 : area_of(mesh, i).z;
    }
    return area_m2;
}

static void test_gltf_tiles_with_a_backdrop(void **state)
{
    g_autoptr(TarnGraph) graph = terrain(side_m);
    g_autoptr(GVariant) manifest =
        build(graph, "gltf",
              JSON("target": "gltf", "size": 65, "tiles_east": 2, "lods": 2, "collision_m": 3, "in_region": true,
                   "region_from": [500, 250], "region_to": [1000, 750], "backdrop": 33));
    assert_string_equal(text_at(manifest, "height.files.1"), "h_x1_y0.glb");
    assert_true(number_at(manifest, "height.lods.1.triangles") <
                number_at(manifest, "height.lods.0.triangles"));
    assert_near(assert_on_land("gltf/h_x0_y0.glb", 1e-3), 250 * 500, 1);
    assert_near(assert_on_land("gltf/h_x1_y0_lod1.glb", 1e-3), 250 * 500, 1);
    assert_near(assert_on_land("gltf/h_x1_y0_collision.glb", 1e-3), 250 * 500, 1);
    assert_near(assert_on_land("gltf/backdrop.glb", 1e-3), side_m * side_m - 500 * 500, 1);
    assert_valid_gltf("gltf/h_x0_y0.glb gltf/h_x1_y0_collision.glb gltf/backdrop.glb");
}

static void test_a_region_for_unreal(void **state)
{
    g_autoptr(TarnGraph) graph = terrain(side_m);
    g_autoptr(GVariant) manifest =
        build(graph, "part",
              JSON("target": "unreal", "size": 64, "in_region": true, "region_from": [1310, 420], "region_to": [700, 1030], "mesh": "obj"));
    assert_near(number_at(manifest, "corner_m.0"), 700, 610.0 / 63);
    assert_near(number_at(manifest, "corner_m.1"), 420, 610.0 / 63);
    assert_near(number_at(manifest, "size_m.0"), 610, 610.0 / 63);
    g_autoptr(Image) image = read_png("part/h.png");
    assert_landscape(manifest, image, 0, 0);
    assert_near(assert_on_land("part/h.obj", 2e-3), pow(number_at(manifest, "size_m.0"), 2), 5);
}

static void test_wrong_sizes_are_refused_with_the_nearest(void **state)
{
    static const char *const cases[][2] = {
        {JSON("target": "unreal", "size": 1025), "1021 and 1055. Epic recommends 1009 or 2017"},
         {JSON("target": "unreal", "size": 1024), "1021 and 1055"},
          {JSON("target": "unreal", "size": 127, "tiles_east": 2), "equal tiles"},
           {JSON("target": "unity", "size": 1000), "513 and 1025"},
            {JSON("target": "unity", "size": 8193), "4097. Or build 8193 in 2x2 tiles"},
             {JSON("target": "unity", "size": 129, "size_north": 65), "square"},
              {JSON("target": "unity", "size": 65, "heights": "png"), "Choose 16-bit RAW"},
               {JSON("target": "hterrain", "size": 33), "is 65"},
                {JSON("target": "hterrain", "size": 129, "tiles_east": 2), "single map"},
                 {JSON("target": "terrain3d", "size": 129, "tiles_east": 2), "128 and 130"},
                  {JSON("size": 5, "tiles_east": 8), "is 9"},
                   {JSON("in_region": true, "region_to": [2001, 5]), "within the world"},
                    {JSON("in_region": true, "region_to": [2, 2], "size": 129), "at most 66"},
                   };
    g_autoptr(TarnGraph) graph = terrain(side_m);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(graph, cases[i][0], cases[i][1]);

    g_autoptr(TarnGraph) strip = terrain(side_m / 4);
    assert_refused(strip, JSON("size": 17, "tiles_east": 8, "tiles_north": 8), "is 31");
    g_variant_unref(build(strip, "strip", JSON("size": 31, "tiles_east": 8, "tiles_north": 8)));
}

static void test_normals_follow_each_engine(void **state)
{
    static const char *const settings[] = {
        JSON("target": "unity", "size": 129, "tiles_east": 2, "tiles_north": 2, "normals": "usual"),
             JSON("target": "unreal", "size": 128, "tiles_east": 2, "tiles_north": 2, "normals": "usual")};
    g_autoptr(TarnGraph) graph = terrain(side_m);
    for (int down = 0; down < 2; down++) {
        g_autoptr(GVariant) manifest = build(graph, "normals", settings[down]);
        g_autoptr(Image) image =
            read_png(down ? "normals/normals_x0_y0.png" : "normals/normals_00_01.png");
        double step_m = side_m / (number_at(manifest, "samples.0") - 1);
        /* With the tile's last row and column, whose neighbours lie in other tiles. */
        for (int row = 1; row < image->height; row++)
            for (int column = 1; column < image->width; column++) {
                double x = column * step_m;
                double y = side_m - row * step_m;
                Vector normal = vector_unit(vector(land(x - 0.5, y) - land(x + 0.5, y),
                                                   land(x, y - 0.5) - land(x, y + 0.5), 1));
                normal.y *= down ? -1 : 1;
                for (int c = 0; c < 3; c++)
                    assert_near(pixel(image, column, row)[c], 127.5 + 127.5 * normal.v[c], 0.6);
            }
    }
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_unreal),
        cmocka_unit_test(test_unreal_tiles_share_no_edge),
        cmocka_unit_test(test_unity_tiles),
        cmocka_unit_test(test_terrain3d),
        cmocka_unit_test(test_hterrain),
        cmocka_unit_test(test_geotiff_tiles_lie_in_their_places),
        cmocka_unit_test(test_gltf_tiles_with_a_backdrop),
        cmocka_unit_test(test_a_region_for_unreal),
        cmocka_unit_test(test_wrong_sizes_are_refused_with_the_nearest),
        cmocka_unit_test(test_normals_follow_each_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
