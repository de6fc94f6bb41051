/* Details, plants, the nodes that bake and project, and the surface map. */
#include "tests/builds/builds.h"

#include "core/finish/finish.h"
#include "core/mesh/plants.h"

enum { SIDE = TARN_DETAIL_SIDE };

/* 16 × 8 texels: red on the left and half-clear white on the right, with a clear lower half. */
static void write_flag(void)
{
    uint8_t rgba[8][16][4] = {0};
    for (int i = 0; i < 4 * 16; i++)
        memcpy(rgba[i / 16][i % 16], i % 16 < 8 ? "\xff\0\0\xff" : "\xff\xff\xff\x80", 4);
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 16, .height = 8, .format = PNG_FORMAT_RGBA};
    assert_true(png_image_write_to_file(&image, "flag.png", 0, rgba, 0, NULL));
}

static void assert_neutral(const TarnDetail *detail, bool ranked)
{
    double sums[4] = {0};
    int low = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        for (int c = 0; c < 4; c++)
            sums[c] += detail->tone[i][c] / 255.0 / SIDE / SIDE;
        low += detail->tone[i][3] < 64;
    }
    for (int c = 0; c < 4; c++)
        assert_near(sums[c], 0.5, 0.02);
    if (ranked)
        assert_near((double)low / SIDE / SIDE, 0.25, 0.01);
}

/* The mean step in height from one row or column to the next. */
static double step_at(const TarnSwatch *swatch, int line, bool rows)
{
    double sum = 0;
    for (int i = 0; i < SIDE; i++)
        sum += fabsf(tarn_swatch_at(swatch, rows ? i : line, rows ? line : i)[3] -
                     tarn_swatch_at(swatch, rows ? i : line - 1, rows ? line - 1 : i)[3]);
    return sum / SIDE;
}

static void built_in_details_are_neutral_and_have_no_seam(void **state)
{
    for (TarnDetailKind kind = 0; kind < TARN_BUILT_IN_DETAILS; kind++) {
        const TarnDetail *detail = tarn_detail_built_in(kind)->data;
        assert_neutral(detail, true);
        for (int rows = 0; rows < 2; rows++)
            assert_true(step_at(detail->source, 0, rows) <
                        0.7 *
                            (step_at(detail->source, 2, rows) + step_at(detail->source, -2, rows)));
    }
}

static void a_file_is_made_neutral_and_a_missing_one_only_warns(void **state)
{
    write_flag();
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnGraph) graph =
        test_graph(100, 100,
                   JSON({"id": "beach", "type": "output", "params":
        {"role": "material", "base": true, "texture": "file", "texture_file": "flag.png", "tile_m": 8}}));
    for (int missing = 0; missing < 2; missing++) {
        g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
        TarnResource *loaded = snapshot->states[0].resource;
        TarnFinish finish = tarn_finish_of(tarn_graph_at(graph, 0), (float[3]){0}, loaded);
        assert_int_equal(finish.kind, missing ? TARN_DETAIL_SAND : TARN_DETAIL_FILE);
        assert_near(finish.tile_m, 8, 0);
        if (missing)
            test_assert_contains(g_array_index(loaded->notes, TarnNote, 0).text, "lost.png");
        else
            assert_in_range(((TarnDetail *)finish.own->data)->tone[SIDE * SIDE - 1][1], 250, 255);
        test_set(&graph, "beach.texture_file=lost.png");
    }
    TarnSwatch *dark = tarn_swatch_new(SIDE);
    for (int i = 0; i < SIDE * SIDE; i++) /* it has no blue, and a few texels far above the mean */
        memcpy(dark->texels[i], (float[]){i % 9 ? 0.02f : 0.9f, (float)(i % 7) / 9, 0, (float)i},
               sizeof(float[4]));
    g_autoptr(TarnResource) detail = tarn_detail_new(dark);
    assert_neutral(detail->data, true);
}

static void plants_get_lighter_and_keep_their_size(void **state)
{
    for (TarnPlant plant = 0; plant < TARN_PLANT_COUNT; plant++) {
        assert_int_equal(tarn_plant_of_mesh(tarn_plant_mesh(plant)), plant);
        guint before = 3000;
        for (int detail = 0; detail < TARN_PLANT_DETAILS; detail++) {
            g_autoptr(TarnMesh) mesh = tarn_plant_build(plant, detail);
            assert_in_range(tarn_mesh_triangles(mesh), 1, before - 1);
            before = tarn_mesh_triangles(mesh);
            assert_between(mesh->high[2] / tarn_plants[plant].height_m, 0.6, 1.5);
        }
        assert_true(before <= 10);
    }
}

static double east_half(double x, double y)
{
    return x > 500;
}

static void displacement_is_baked_through_the_mask(void **state)
{
    g_autoptr(TarnGraph) graph =
        test_graph(1000, 1000,
                   JSON(
        {"id": "flat", "type": "constant", "params": {"value": 100}},
        {"id": "mask", "type": "_surface", "params": {"which": %d}},
        {"id": "Cliff", "type": "output", "params": {"role": "material", "tile_m": 5, "relief_m": 0.5}},
        {"id": "it", "type": "displace", "inputs": {"in": "flat", "mask": "mask"}, "params": {"tile_m": 200, "relief_m": 20}}),
                             test_surface(east_half));
    g_autoptr(TestField) own = test_evaluate(graph, "it", 257, 257);
    for (int row = 0; row < 257; row++)
        assert_near(test_at(own, row / 2, row), 100, 0);
    TestSummary summary = test_summary(own);
    assert_near(summary.mean, 100, 0.3);
    assert_between(summary.most - summary.least, 12, 20);

    g_autoptr(TestField) finer = test_evaluate(graph, "it", 513, 513);
    for (int i = 130; i < 257; i++)
        assert_near(test_at(own, i, i), test_at(finer, 2 * i, 2 * i), 2.5);

    test_set(&graph, "it.texture=material");
    test_set(&graph, "it.material=cliff");
    test_set(&graph, "it.scale=40");
    g_autoptr(TestField) borrowed = test_evaluate(graph, "it", 257, 257);
    assert_true(test_identical(own, borrowed));

    test_set(&graph, "it.material=moss");
    test_assert_fault(graph, "it", (TarnGrid){9, 9}, "no material “moss”");
}

static double channel_at(const TestField *field, int channel, double x, double y)
{
    TestField plane = *field;
    plane.samples += (size_t)channel * tarn_grid_count(field->grid);
    return test_at_m(&plane, x, y);
}

static TarnGraph *decal_on(TestSurface ground)
{
    write_flag();
    return test_graph(
        1000, 1000,
        JSON(
        {"id": "ground", "type": "_surface", "params": {"which": %d}},
        {"id": "blue", "type": "colour", "params": {"colour": "#0000ff"}},
        {"id": "it", "type": "decal", "inputs": {"in": "ground", "colour": "blue"},
         "params": {"path": "flag.png", "center": [500, 500], "radius_m": 200, "height_m": 30}}),
                            test_surface(ground));
}

static void a_decal_gives_colour_mask_and_height(void **state)
{
    g_autoptr(TarnGraph) graph = decal_on(east_half);
    test_set(&graph, "it.angle_deg=90"); /* its top is to the east, so its left is to the north */
    g_autoptr(TestField) height = test_evaluate(graph, "it", 101, 101);
    g_autoptr(TestField) cover = test_evaluate(graph, "it.cover", 101, 101);
    g_autoptr(TestField) colour = test_evaluate(graph, "it.colour", 101, 101);
    static const double places[][7] = {/* x, y, cover, height, red, green, blue */
                                       {560, 600, 1, 11, 1, 0, 0},
                                       {560, 400, 0.502, 16.06, 0.502, 0.502, 1},
                                       {440, 600, 0, 0, 0, 0, 1},
                                       {620, 600, 0, 1, 0, 0, 1},
                                       {560, 720, 0, 1, 0, 0, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        const double *at = places[i];
        assert_near(test_at_m(cover, at[0], at[1]), at[2], 0.002);
        assert_near(test_at_m(height, at[0], at[1]), at[3], 0.02);
        for (int c = 0; c < 3; c++)
            assert_near(channel_at(colour, c, at[0], at[1]), at[4 + c], 0.002);
    }
}

static double north_wall(double x, double y)
{
    return 4 * (y - 500);
}

static void a_tilted_decal_keeps_its_height_on_a_cliff(void **state)
{
    g_autoptr(TarnGraph) graph = decal_on(north_wall);
    test_set(&graph, "it.tilt_deg=90");
    g_autoptr(TestField) cover = test_evaluate(graph, "it.cover", 201, 201);
    assert_near(test_at_m(cover, 400, 515), 1, 0.002); /* 60 m up */
    assert_near(test_at_m(cover, 400, 530), 0, 0);     /* 120 m up */
    assert_near(test_at_m(cover, 400, 490), 0, 0);
}

static double eastward(double x, double y)
{
    return x / 1000;
}

static void the_surface_map_holds_the_type_that_prevails(void **state)
{
    g_autoptr(TarnGraph) graph =
        test_graph(1000, 1000,
                   JSON(
        {"id": "ramp", "type": "_surface", "params": {"which": %d}},
        {"id": "some", "type": "constant", "params": {"value": 0.3}},
        {"id": "mud", "type": "output", "inputs": {"in": "ramp"}, "params": {"role": "material", "surface": 9}},
        {"id": "clay", "type": "output", "inputs": {"in": "some"}, "params": {"role": "material"}}),
                                        test_surface(eastward));
    /* Alone, mud passes the base at a half. With the clay's 0.3, it does so at 2/7. */
    for (int shared = 0; shared < 2; shared++) {
        g_autoptr(GVariant) manifest = build(graph, "out", "\"size\": 101, \"surfaces\": true");
        g_autoptr(Image) map = read_png("out/surfaces.png");
        for (int x = 0; x < 101; x++)
            if (x != 50 && x != 28)
                assert_near(*pixel(map, x, 7), x > (shared ? 28 : 50) ? 9 : 0, 0);
        assert_near(number_at(manifest, "materials.2.surface"), shared ? 9 : 2, 0);
        test_set(&graph, "clay.surface=9");
    }
    g_autoptr(TarnGraph) bare =
        test_graph(100, 100,
                   JSON(
        {"id": "flat", "type": "constant"}, {"id": "height", "type": "output", "inputs": {"in": "flat"}}));
    assert_refused(bare, "\"surfaces\": true", "role is material");
}

static void a_materials_name_chooses_its_texture(void **state)
{
    const struct {
        const char *name;
        TarnDetailKind kind;
    } cases[] = {{"Limestone", TARN_DETAIL_ROCK},
                 {"Pack ice", TARN_DETAIL_SNOW},
                 {"Icefall", TARN_DETAIL_SNOW},
                 {"Rice field", TARN_DETAIL_GRASS}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TarnGraph) graph = test_graph(
            100, 100,
            JSON({"id": "it", "name": "%s", "type": "output", "params": {"role": "material"}}),
                  cases[i].name);
        float green[] = {0.2f, 0.5f, 0.1f};
        assert_int_equal(tarn_finish_of(tarn_graph_at(graph, 0), green, NULL).kind, cases[i].kind);
    }
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_materials_name_chooses_its_texture),
        cmocka_unit_test(built_in_details_are_neutral_and_have_no_seam),
        cmocka_unit_test(a_file_is_made_neutral_and_a_missing_one_only_warns),
        cmocka_unit_test(plants_get_lighter_and_keep_their_size),
        cmocka_unit_test(displacement_is_baked_through_the_mask),
        cmocka_unit_test(a_decal_gives_colour_mask_and_height),
        cmocka_unit_test(a_tilted_decal_keeps_its_height_on_a_cliff),
        cmocka_unit_test(the_surface_map_holds_the_type_that_prevails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
