/* Materials, holes, sizes of their own, ranges, names, shapes and variations. */
#include "tests/builds/builds.h"
#include "tests/meshes/meshes.h"

#include "core/view/scene.h"

enum { SIDE = 65, LAYERS = 5 };
static const double side_m = 640;

static double land(double x, double y)
{
    return 0.5 * x + 0.1 * y;
}

static double sand(double x, double y)
{
    return 1.3 * x / side_m - 0.1;
}

static double grass(double x, double y)
{
    return 0.9 * y / side_m;
}

static double rock(double x, double y)
{
    return 0.4 + 0.4 * sin(x / 50 + y / 90);
}

static double snow(double x, double y)
{
    return (x + y) / side_m - 1.05;
}

static double cave(double x, double y)
{
    return x > 95 && x < 205 && y > 395 && y < 455;
}

/* Snow comes first in the file, and is on top by its order. */
static TarnGraph *dressed(void)
{
    g_autoptr(GString) nodes = g_string_new(NULL);
    const char *const names[] = {"snow", "sand", "grass", "rock", "cave", "h"};
    const TestSurface surfaces[] = {snow, sand, grass, rock, cave, land};
    for (int i = 0; i < 6; i++)
        g_string_append_printf(
            nodes, JSON(%s {"id": "m%d", "type": "_surface", "params": {"which": %d}},
                 {"id": "%s", "type": "output", "inputs": {"in": "m%d"}, "params": {"role": "%s", "order": %d}}),
                             i ? "," : "", i, test_surface(surfaces[i]), names[i], i,
                             i < 4    ? "material"
                             : i == 4 ? "holes"
                                      : "height",
                             i == 0);
    return test_graph(side_m, side_m, "%s", nodes->str);
}

/* From the base up, at a sample of a grid of this side. */
static void true_weights(int column, int row, int side, double weights[LAYERS])
{
    const TestSurface masks[] = {sand, grass, rock, snow};
    weights[0] = 255;
    for (int k = 1; k < LAYERS; k++) {
        double mask = CLAMP(
            masks[k - 1](column * side_m / (side - 1), side_m - row * side_m / (side - 1)), 0, 1);
        for (int below = 0; below < k; below++)
            weights[below] *= 1 - mask;
        weights[k] = 255 * mask;
    }
}

static GPtrArray *read_weights(const char *folder)
{
    static const char *const names[] = {"Base", "sand", "grass", "rock", "snow"};
    GPtrArray *images = g_ptr_array_new_with_free_func((GDestroyNotify)image_free);
    for (int k = 0; k < LAYERS; k++) {
        g_autofree char *path = g_strdup_printf("%s/%s.png", folder, names[k]);
        g_ptr_array_add(images, read_png(path));
    }
    return images;
}

static void test_upper_materials_cover_and_all_sum_to_one(void **state)
{
    g_autoptr(TarnGraph) graph = dressed();
    g_autoptr(GVariant) manifest = build(graph, "apart", JSON("size": 65));
    assert_string_equal(text_at(manifest, "materials.4.name"), "snow");
    g_autoptr(GPtrArray) images = read_weights("apart");
    g_autoptr(Image) holes = read_png("apart/cave.png");
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        double weights[LAYERS];
        true_weights(i % SIDE, row, SIDE, weights);
        double sum = 0;
        for (int k = 0; k < LAYERS; k++) {
            double found = ((Image *)images->pdata[k])->values[i];
            assert_near(found, weights[k], weights[k] == 0 ? 0 : 1.001);
            sum += found;
        }
        assert_near(sum, 255, 0);
        assert_near(holes->values[i], 255 * cave(i % SIDE * 10, side_m - row * 10), 0);
    }
}

static void test_a_cap_keeps_the_strongest(void **state)
{
    g_autoptr(TarnGraph) graph = dressed();
    g_autoptr(GVariant) manifest = build(graph, "capped", JSON("size": 65, "most_materials": 3));
    g_autoptr(GPtrArray) images = read_weights("capped");
    for (int i = 0; i < SIDE * SIDE; i++) {
        double weights[LAYERS];
        true_weights(i % SIDE, i / SIDE, SIDE, weights);
        double sum = 0;
        int present = 0;
        for (int k = 0; k < LAYERS; k++) {
            double found = ((Image *)images->pdata[k])->values[i];
            int stronger = 0;
            for (int other = 0; other < LAYERS; other++)
                stronger += weights[other] > weights[k] + 1e-3;
            assert_true(stronger < 3 || found == 0);
            sum += found;
            present += found > 0;
        }
        assert_true(sum == 255 && present <= 3);
    }
}

static void test_unity_splat_maps_are_powers_of_two(void **state)
{
    g_autoptr(TarnGraph) graph = dressed();
    g_autoptr(GVariant) manifest = build(
        graph, "splat", JSON("target": "unity", "size": 65, "tiles_east": 2, "tiles_north": 2));
    assert_string_equal(text_at(manifest, "materials.4.channel"), "R");
    g_autoptr(Image) first = read_png("splat/splat0_01_00.png");
    g_autoptr(Image) second = read_png("splat/splat1_01_00.png");
    assert_true(first->width == 32 && first->height == 32 && first->channels == 4);
    for (int i = 0; i < 32 * 32; i++) {
        double weights[8] = {0};
        true_weights(31 + i % 32, 31 + i / 32, 63, weights);
        double sum = 0;
        for (int k = 0; k < 8; k++) {
            double found = pixel(k < 4 ? first : second, i % 32, i / 32)[k % 4];
            assert_near(found, weights[k], 1.001);
            sum += found;
        }
        assert_near(sum, 255, 0);
    }
    g_autoptr(Image) holes = read_png("splat/cave_00_01.png");
    assert_true(*pixel(holes, 15, 21) == 0 && *pixel(holes, 2, 2) == 255);
    test_set(&graph, "rock.size=100");
    assert_refused(graph, JSON("target": "unity", "size": 65), "64 and 128");
}

static void test_the_control_map_holds_the_two_strongest(void **state)
{
    g_autoptr(TarnGraph) graph = dressed();
    g_autoptr(GVariant) control = build(graph, "control", JSON("target": "terrain3d", "size": 64));
    g_autoptr(GVariant) pairs = build(graph, "pairs", JSON("size": 64, "most_materials": 2));
    g_autoptr(GPtrArray) images = read_weights("pairs");
    g_autoptr(Image) holes = read_png("pairs/cave.png");
    g_autoptr(TarnRaster) map = read_raster("control/control.exr");
    for (int i = 0; i < 64 * 64; i++) {
        uint32_t word = 0;
        memcpy(&word, &map->planes[0][i], sizeof word);
        double weights[32] = {0};
        weights[word >> 27] += 255 - (word >> 14 & 255);
        weights[word >> 22 & 31] += word >> 14 & 255;
        for (int k = 0; k < LAYERS; k++)
            assert_near(weights[k], ((Image *)images->pdata[k])->values[i], 0);
        assert_int_equal(word & 0x3fff, holes->values[i] > 0 ? 4 : 0);
    }
}

static TarnScene *scene_of(const TarnGraph *graph, const char *id, bool solo)
{
    TarnView view = TARN_USUAL_VIEW;
    view.port.node = g_intern_string(id);
    view.solo = solo;
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnLayers) layers = tarn_layers_new(graph);
    g_autoptr(TarnStaging) staging = tarn_staging_new(layers, &view, shelf);
    TarnGrid grid = {SIDE, SIDE};
    return tarn_staging_make_scene(staging, test_engine(), grid,
                                   &(TarnRequest){tarn_grid_rect(grid)}, NULL, NULL);
}

static void test_the_viewport_shows_the_exported_weights(void **state)
{
    g_autoptr(TarnGraph) plain = dressed();
    g_autoptr(TarnGraph) graph = tarn_graph_copy(plain);
    tarn_edit_set_param(graph, tarn_edit_add_profile(graph, "capped", NULL), "most_materials",
                        tarn_value_number(2), NULL);
    g_autoptr(GVariant) manifest =
        build(tarn_graph_seal(graph), "seen", JSON("size": 65, "most_materials": 2));
    g_autoptr(GPtrArray) images = read_weights("seen");
    g_autoptr(TarnScene) solo = scene_of(graph, "grass", true);
    g_autoptr(TarnScene) mixed = scene_of(graph, NULL, false);
    for (int i = 0; i < SIDE * SIDE; i++) {
        assert_near(solo->paint->values[i] * 255, ((Image *)images->pdata[2])->values[i], 1e-3);
        double red = 0;
        for (int k = 0; k < LAYERS; k++) {
            float colour[3];
            tarn_colour_parse(
                tarn_object_text(tarn_list_get(value_at(manifest, "materials"), (size_t)k),
                                 "colour"),
                colour);
            red += colour[0] * ((Image *)images->pdata[k])->values[i];
        }
        assert_near(mixed->paint->rgba[(size_t)4 * i], red, 1);
    }
}

static void test_a_named_base_needs_no_mask(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(
        side_m, side_m,
        JSON({"id": "soil", "type": "output", "params": {"role": "material", "base": true}}));
    g_autoptr(GVariant) manifest = build(graph, "based", JSON("size": 9));
    g_autoptr(Image) soil = read_png("based/soil.png");
    assert_near(*pixel(soil, 3, 5), 255, 0);
    assert_int_equal(tarn_value_length(value_at(manifest, "outputs")), 1);
}

static void test_meshes_have_holes(void **state)
{
    g_autoptr(TarnGraph) graph = dressed();
    g_autoptr(GVariant) manifest = build(graph, "holed", JSON("target": "gltf", "size": 65));
    g_autoptr(TarnResource) file = read_mesh("holed/h.glb");
    double area_m2 = 0;
    for (guint i = 0; i < ((TarnMesh *)file->data)->indices->len; i += 3)
        area_m2 += area_of(file->data, i).z;
    assert_near(area_m2, side_m * side_m - 120 * 70, 1);
}

/* In a region, 50 samples fall between those of any grid over the world. */
static void test_an_output_has_a_size_of_its_own(void **state)
{
    g_autoptr(TarnGraph) graph = dressed();
    test_set(&graph, "grass.role=mask");
    test_set(&graph, "grass.size=50");
    g_autoptr(GVariant) manifest = build(
        graph, "own",
        JSON("size": 33, "in_region": true, "region_from": [100, 200], "region_to": [330, 430]));
    g_autoptr(Image) heights = read_png("own/h.png");
    g_autoptr(Image) mask = read_png("own/grass.png");
    assert_true(heights->width == 33 && mask->width == 50 && mask->height == 50);
    for (int row = 0; row < 50; row++)
        assert_near(*pixel(mask, row, row),
                    65535 * grass(0, number_at(manifest, "corner_m.1") +
                                         number_at(manifest, "size_m.1") * (49 - row) / 49),
                    0.51);
}

static TarnGraph *hills(int height_m)
{
    return test_graph(side_m, side_m,
                      JSON({"id": "land", "type": "noise", "params": {"feature_m": 300, "height_m": %d}},
                           {"id": "h", "type": "output", "inputs": {"in": "land"}}), height_m);
}

static void test_a_kept_range_holds_until_it_would_clip(void **state)
{
    static const char keep[] = JSON("size": 33, "range": "keep", "headroom": 0.25);
    g_autoptr(TarnGraph) graph = hills(400);
    g_autoptr(GVariant) first = build(graph, "kept", keep);
    double relief_m =
        number_at(first, "height.extremes_m.1") - number_at(first, "height.extremes_m.0");
    assert_near(number_at(first, "height.max_m"),
                ceil(number_at(first, "height.extremes_m.1") + relief_m / 4), 0);

    test_set(&graph, "land.height_m=410");
    g_autoptr(GVariant) second = build(graph, "kept", keep);
    assert_near(number_at(second, "height.min_m"), number_at(first, "height.min_m"), 0);
    assert_near(number_at(second, "height.max_m"), number_at(first, "height.max_m"), 0);
    g_autoptr(GBytes) before = contents_of("kept/h.png");

    test_set(&graph, "land.height_m=900");
    g_autoptr(GError) error = NULL;
    assert_null(try_build(graph, "kept", keep, &error));
    test_assert_contains(error->message, "beyond the range");
    assert_holds("kept/h.png", before);
    g_autoptr(GVariant) clipped =
        build(graph, "kept", JSON("size": 33, "range": "keep", "clip": true));
    test_assert_contains(text_at(clipped, "warnings.0"), "clipped");
    assert_near(number_at(clipped, "height.max_m"), number_at(first, "height.max_m"), 0);
}

static void test_level_ground_gets_a_scale(void **state)
{
    g_autoptr(TarnGraph) graph = hills(0);
    g_autoptr(GVariant) manifest = build(graph, "level", JSON("target": "unity", "size": 33));
    assert_true(number_at(manifest, "unity.size.1") > 0);
}

static void test_names_stay_plain_and_in_the_folder(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(
        side_m, side_m, "%s",
        JSON({"id": "n", "type": "noise"},
        {"id": "a", "type": "output", "name": "../../up \"é\" %s", "inputs": {"in": "n"}},
        {"id": "b", "type": "output", "name": "base", "inputs": {"in": "n"}, "params": {"role": "material"}},
        {"id": "c", "type": "output", "name": "Normals", "inputs": {"in": "n"}, "params": {"role": "mask"}}));
    g_autoptr(GVariant) built =
        build(graph, "deep/names", JSON("size": 9, "normals": "usual", "mesh": "glb"));
    g_autoptr(GVariant) manifest = tarn_manifest_read("deep/names/manifest.json");
    assert_string_equal(text_at(manifest, "height.name"), "../../up \"é\" %s");
    assert_string_equal(text_at(manifest, "height.files.0"), "_._.._up _é_ %s.png");
    assert_string_equal(text_at(manifest, "materials.0.files.0"), "Base_2.png");
    assert_true(g_file_test("deep/names/normals_.png", G_FILE_TEST_EXISTS));
    assert_int_equal(count_entries("deep"), 1);

    g_autoptr(TarnGraph) twins = tarn_graph_copy(graph);
    tarn_edit_rename_node(twins, "c", "BASE");
    assert_refused(tarn_graph_seal(twins), JSON("size": 9), "would both write");
}

static void test_shapes_are_written_in_the_engine_s_axes(void **state)
{
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    tarn_shapes_add_path(paths, "lane", NULL, (TarnKnot[]){{{10, 600, 3}}, {{30, 600, 3}}}, 2);
    TarnShapes *points = tarn_shapes_new(TARN_DATA_POINTS);
    TarnMesh *box = tarn_mesh_new();
    tarn_mesh_add_box(box, vector(0, 0, 0), vector(1, 1, 1), 0x808080);
    g_autoptr(TarnResource) crate = tarn_mesh_seal(box);
    TarnInstance instance = TARN_PLAIN_INSTANCE;
    instance.kind = tarn_shapes_add_kind(points, "crate", crate, NULL);
    memcpy(instance.at, (double[]){300, 40, 7}, sizeof instance.at);
    tarn_shapes_add_instance(points, &instance);
    g_autoptr(TarnGraph) graph = test_graph(
        side_m, side_m,
        JSON(
        {"id": "p", "type": "_paths", "params": {"which": %d}}, {"id": "q", "type": "_points", "params": {"which": %d}},
        {"id": "roads", "type": "output", "inputs": {"in": "p"}, "params": {"role": "shapes"}},
        {"id": "props", "type": "output", "inputs": {"in": "q"}, "params": {"role": "shapes", "block_m": 256}}),
                             test_shapes(paths), test_shapes(points));
    g_autoptr(GVariant) manifest = build(graph, "shapes", JSON("target": "unreal", "size": 64));
    assert_string_equal(text_at(manifest, "outputs.0.files.0"), "roads.geojson");
    assert_string_equal(text_at(manifest, "outputs.1.models.0"), "props.crate.glb");
    g_autoptr(GBytes) waypoints = contents_of("shapes/roads.waypoints.json");
    test_assert_contains(g_bytes_get_data(waypoints, NULL), "1000, 4000, 300");
    g_autoptr(GBytes) note = contents_of("shapes/how-to-import.txt");
    test_assert_contains(g_bytes_get_data(note, NULL), "\n  props_e");
    g_autoptr(GBytes) list = contents_of("shapes/props_e1_n0.csv");
    test_assert_contains(g_bytes_get_data(list, NULL), ",30000.00,60000.00,700.00,");
    assert_valid_gltf("shapes/props_e1_n0.glb shapes/props.crate.glb");
}

static void test_variations_are_builds_with_other_seeds(void **state)
{
    g_autoptr(TarnGraph) graph = hills(400);
    g_autoptr(GVariant) batch = build(graph, "batch", JSON("size": 17, "variations": 3));
    g_autoptr(GVariant) third = tarn_manifest_read("batch/variation_003/manifest.json");
    assert_near(tarn_value_as_number(tarn_object_get(value_at(third, "seeds"), "land.seed")), 3, 0);
    test_set(&graph, "land.seed=3");
    g_autoptr(GVariant) single = build(graph, "single", JSON("size": 17));
    g_autoptr(GBytes) expected = contents_of("single/h.png");
    assert_holds("batch/variation_003/h.png", expected);
    g_autoptr(GBytes) first = contents_of("batch/variation_001/h.png");
    assert_false(g_bytes_equal(first, expected));
}

/* Several runs of rows, each deflated on its own thread, from bands that do not line up with them.
 */
static void test_a_long_png_is_one_stream(void **state)
{
    enum { WIDTH = 700, HEIGHT = 450, BAND = 75 };
    g_autoptr(TarnNewFile) file = begin_file("long.png");
    g_autoptr(TarnRasterWriter) writer = tarn_raster_writer_new(
        file, &(TarnRasterLayout){TARN_FORMAT_PNG16, {WIDTH, HEIGHT}, 3, 0, 65535}, NULL);
    g_autofree float *samples = g_new(float, WIDTH *HEIGHT + 2);
    for (uint32_t i = 0; i < WIDTH * HEIGHT + 2; i++)
        samples[i] = (float)(i * i % 65521);
    for (size_t row = 0; row < HEIGHT; row += BAND) {
        float *band = samples + row * WIDTH;
        assert_true(
            tarn_raster_writer_add(writer, (float *[]){band, band + 1, band + 2}, BAND, NULL));
    }
    assert_true(tarn_raster_writer_finish(writer, NULL) && tarn_new_file_commit(file, NULL));
    g_autoptr(Image) image = read_png("long.png");
    for (int i = 0; i < 3 * WIDTH * HEIGHT; i++)
        assert_true(image->values[i] == samples[i / 3 + i % 3]);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_upper_materials_cover_and_all_sum_to_one),
        cmocka_unit_test(test_a_cap_keeps_the_strongest),
        cmocka_unit_test(test_unity_splat_maps_are_powers_of_two),
        cmocka_unit_test(test_the_control_map_holds_the_two_strongest),
        cmocka_unit_test(test_the_viewport_shows_the_exported_weights),
        cmocka_unit_test(test_a_named_base_needs_no_mask),
        cmocka_unit_test(test_meshes_have_holes),
        cmocka_unit_test(test_an_output_has_a_size_of_its_own),
        cmocka_unit_test(test_a_kept_range_holds_until_it_would_clip),
        cmocka_unit_test(test_level_ground_gets_a_scale),
        cmocka_unit_test(test_names_stay_plain_and_in_the_folder),
        cmocka_unit_test(test_shapes_are_written_in_the_engine_s_axes),
        cmocka_unit_test(test_variations_are_builds_with_other_seeds),
        cmocka_unit_test(test_a_long_png_is_one_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
