#include "tests/stamps/stamps.h"

#include "core/objects/edit.h"

static double pyramid_at(double east, double north)
{
    return 10 * MIN(MIN(1 - fabs(east) / 10, (20 - north) / 10), (north + 20) / 30);
}

static double over_land(double foot_m, double rise_m)
{
    return rise_m < -1e-6 ? 5 : MAX(foot_m + rise_m, 5);
}

static double two_pyramids(double x, double y)
{
    return MAX(over_land(2, 2 * pyramid_at((x - 60) / 2, (y - 100) / 2)),
               over_land(30, pyramid_at(150 - y, x - 200)));
}

static void gives_the_higher_of_ground_and_mesh(void **state)
{
    g_autoptr(TarnGraph) graph = stamped(
        JSON({"id": "a", "asset": "pyramid.obj", "position": [60, 100, 2], "scale": 2},
             {"id": "b", "asset": "pyramid.obj", "position": [200, 150, 30], "turn_deg": 90}), "");
    g_autoptr(TestField) field = field_of(graph, "it");
    assert_field(field, two_pyramids, 1e-4);
    g_autoptr(TarnResource) product = test_fetch(graph, "it.points");
    const TarnShapes *points = product->data;
    assert_int_equal(points->instances->len, 2);
    assert_near(tarn_shapes_instance(points, 1)->at[2], 30, 0);
    assert_int_equal(tarn_mesh_triangles(tarn_shapes_kind(points, 0)->mesh->data), 6);
}

static double rolled_cube(double x, double y)
{
    double rise_m = 20 * sqrt(2) - fabs(x - 128);
    return fabs(y - 128) <= 20 && rise_m > 0 ? 50 + rise_m : 5;
}

static double carved_by_cube(double x, double y)
{
    return rolled_cube(x, y) > 5 ? MIN(5, 10 - (rolled_cube(x, y) - 50)) : 5;
}

static void sees_tilted_meshes_from_above_and_below(void **state)
{
    g_autoptr(TarnGraph) graph = stamped(JSON({"id": "a", "asset": "cube.obj", "position": [128, 128, 50], "scale": 20, "roll_deg": 45}),
         "");
    g_autoptr(TestField) top = field_of(graph, "it");
    assert_field(top, rolled_cube, 1e-3);
    test_set(&graph, "it.objects=[%s]",
             JSON({"id": "a", "asset": "cube.obj", "position": [128, 128, 10], "scale": 20,
                   "roll_deg": 45, "combine": "carve"}));
    g_autoptr(TestField) pit = field_of(graph, "it");
    assert_field(pit, carved_by_cube, 1e-3);
}

static double skirted(double x, double y)
{
    double t = MIN(hypot(MAX(fabs(x - 128) - 20, 0), MAX(fabs(y - 128) - 20, 0)) / 30, 1);
    return 5 + 35 * (1 - t * t * (3 - 2 * t));
}

static void fades_from_the_outline(void **state)
{
    static const char *const objects[] = {JSON({"id": "a", "asset": "cube.obj", "position": [128, 128, 20], "scale": 20, "falloff_m": 30}),
         JSON({"id": "a", "shape": "box", "position": [128, 128, 0], "scale": 40, "falloff_m": 30})};
    for (int i = 0; i < 2; i++) {
        g_autoptr(TarnGraph) graph = stamped(objects[i], "");
        g_autoptr(TestField) field = field_of(graph, "it");
        assert_field(field, skirted, 1e-3);
    }
}

static double skirted_egg_box(double x, double y)
{
    double east = CLAMP(x - 128, -50, 50);
    double north = CLAMP(y - 128, -50, 50);
    double t = MIN(hypot(x - 128 - east, y - 128 - north) / 60, 1);
    return 5 + (25 + sin(east / 9) * cos(north / 7)) * (1 - t * t * (3 - 2 * t));
}

/* Lavapipe gives up on long loops in silence, which would leave holes. */
static void a_dense_mesh_has_no_holes(void **state)
{
    enum { STEPS = 250 };
    TarnMesh *mesh = tarn_mesh_new();
    for (guint i = 0; i < (STEPS + 1) * (STEPS + 1); i++) {
        guint row = i / (STEPS + 1);
        double x = 78 + 100.0 * (i % (STEPS + 1)) / STEPS;
        double y = 78 + 100.0 * row / STEPS;
        tarn_mesh_add_vertex(mesh,
                             &(TarnVertex){{(float)x, (float)y, (float)skirted_egg_box(x, y)}});
        if (row && i % (STEPS + 1)) {
            tarn_mesh_add_triangle(mesh, i, i - 1, i - STEPS - 2);
            tarn_mesh_add_triangle(mesh, i, i - STEPS - 2, i - STEPS - 1);
        }
    }
    g_autoptr(TarnResource) sealed = tarn_mesh_seal(mesh);
    TarnShapes *points = tarn_shapes_new(TARN_DATA_POINTS);
    tarn_shapes_add_kind(points, "sheet", sealed, NULL);
    tarn_shapes_add_instance(points, &TARN_PLAIN_INSTANCE);
    g_autofree char *more = g_strdup_printf(
        JSON(, {"id": "found", "type": "_points", "params": {"which": %d}},
             {"id": "fed", "type": "stamp", "inputs": {"in": "land", "points": "found"}, "params": {"falloff_m": 60}}),
                 test_shapes(points));
    g_autoptr(TarnGraph) graph = stamped("", more);
    g_autoptr(TestField) field = test_evaluate(graph, "fed", 33, 33);
    for (int y = 0; y < SIDE; y += 8)
        for (int x = 0; x < SIDE; x += 8)
            assert_near(test_at_m(field, x, y), skirted_egg_box(x, y), 0.03);
}

static void shapes_have_their_volumes(void **state)
{
    static const struct {
        const char *key;
        double share;
    } shapes[] = {{"box", 1},
                  {"ramp", 0.5},
                  {"steps", 3.5 / 6},
                  {"ridge", 0.5},
                  {"pyramid", 1.0 / 3},
                  {"cylinder", G_PI / 4},
                  {"cone", G_PI / 12},
                  {"dome", G_PI / 6},
                  {"mound", G_PI * 0.075},
                  {"ring", G_PI * 0.105}};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autofree char *row =
            g_strdup_printf(JSON({"id": "a", "shape": "%s", "position": [128, 128, 5], "scale": 100,
                  "stretch_y": 1.5, "stretch_z": 0.2, "turn_deg": 31}),
                                  shapes[i].key);
        g_autoptr(TarnGraph) graph = stamped(row, "");
        g_autoptr(TestField) field = field_of(graph, "it");
        assert_near((test_summary(field).volume - 5.0 * 256 * 256) / (100 * 150 * 20),
                    shapes[i].share, 0.003);
    }
}

static void combines_in_the_order_of_ids(void **state)
{
    g_autoptr(TarnGraph) graph =
        stamped(JSON({"id": "c", "position": [100, 100, 0], "scale": 12, "combine": "min"},
             {"id": "a", "position": [100, 100, 0], "scale": 40},
             {"id": "b", "position": [110, 100, 0], "scale": 30}), "");
    g_autoptr(TestField) field = field_of(graph, "it");
    assert_near(test_at_m(field, 100, 100), 12, 0);
    assert_near(test_at_m(field, 112, 100), 40, 0);
    assert_near(test_at_m(field, 123, 100), 30, 0);
}

static void smooth_max_rounds_and_leaves_no_step(void **state)
{
    g_autoptr(TarnGraph) graph = stamped(JSON({"id": "a", "shape": "cone", "position": [128, 128, 5], "scale": 100, "stretch_z": 0.5}),
         "");
    test_set(&graph, "it.combine=smooth_max");
    g_autoptr(TestField) field = field_of(graph, "it");
    assert_near(test_at_m(field, 178, 128), 5 + 20 / 4.0, 1e-3);
    assert_near(test_at_m(field, 128, 128), 55, 1e-3);
    assert_near(test_at_m(field, 200, 128), 5, 0);
    for (int x = 128; x < 256; x++)
        assert_between(test_at_m(field, x, 128) - test_at_m(field, x + 1, 128), -1e-4, 1.001);
}

static void a_layer_blend_meets_the_objects_alone(void **state)
{
    g_autoptr(TarnGraph) graph =
        stamped(JSON({"id": "a", "position": [100, 100, -50], "scale": 20}), "");
    test_set(&graph, "it.blend=min");
    g_autoptr(TestField) field = field_of(graph, "it");
    assert_near(test_at_m(field, 100, 100), -30, 0);
    assert_near(test_at_m(field, 130, 100), 5, 0);
    g_autoptr(TestField) coverage = field_of(graph, "it.coverage");
    assert_near(test_summary(coverage).volume, 21 * 21, 1e-6);
}

static void stamps_a_heightmap_north_up(void **state)
{
    uint16_t samples[33][33];
    for (int i = 0; i < 33 * 33; i++)
        samples[i / 33][i % 33] = (uint16_t)((32 - i / 33) * 1000 + i % 33 * 500);
    assert_true(g_file_set_contents("slope.r16", (char *)samples, sizeof samples, NULL));
    g_autoptr(TarnGraph) graph =
        stamped(JSON({"id": "a", "asset": "slope.r16", "position": [100, 100, 10], "scale": 128, "stretch_z": 0.5}),
                      "");
    g_autoptr(TestField) field = field_of(graph, "it");
    assert_near(test_at_m(field, 36, 164), 10 + 64 * 32000 / 65535.0, 1e-3);
    assert_near(test_at_m(field, 101, 70), 10 + 64 * (8500 + 8125) / 65535.0, 1e-3);
    assert_near(test_at_m(field, 165, 100), 5, 0);
}

static TarnGraph *crowd(int count, double spread_m)
{
    static const char *const whats[] = {"\"asset\": \"cube.obj\", \"scale\": 4",
                                        "\"asset\": \"pyramid.obj\", \"scale\": 0.4",
                                        "\"shape\": \"dome\", \"scale\": 14, \"stretch_x\": 0.5",
                                        "\"shape\": \"ramp\", \"scale\": 9"};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GString) rows = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        g_string_append_printf(rows,
                               JSON(%s {"id": "o%d", %s, "position": [%f, %f, %f], "turn_deg": %d,
                           "pitch_deg": %d, "falloff_m": %d, "combine": "%s"}),
                                        i ? "," : "", i, whats[i % 4],
                                        128 + g_rand_double_range(random, -spread_m, spread_m),
                                        128 + g_rand_double_range(random, -spread_m, spread_m),
                                        g_rand_double_range(random, 0, 9), i * 37 % 360, i % 5 * 6,
                                        i % 3 * 2, tarn_combinations[i % 7].key);
    TarnGraph *graph =
        stamped(rows->str, JSON(, {"id": "soft", "type": "blur", "inputs": {"in": "it"},
                                                  "params": {"radius_m": 2}}));
    test_set(&graph, "it.softness=3");
    return graph;
}

/* The pile takes several passes, which part at other brushes in each tile. */
static void tiles_equal_the_whole(void **state)
{
    for (int pile = 0; pile < 2; pile++) {
        g_autoptr(TarnGraph) graph = pile ? crowd(2400, 12) : crowd(400, 135);
        test_set(&graph, "it.blend=%s", pile ? "add" : "normal");
        g_autoptr(TestField) whole = test_evaluate(graph, "it", 131, 97);
        test_assert_same_in_tiles(graph, "it", whole->grid, 13);
        assert_true(test_summary(whole).most > 10);
    }
}

static void an_edit_costs_its_rectangles(void **state)
{
    g_autoptr(TarnGraph) graph = crowd(300, 120);
    g_autoptr(GHashTable) selection = tarn_object_selection_new();
    g_hash_table_add(selection, g_strdup("o148"));
    patched_m2(graph, "soft");
    for (int step = 0; step < 4; step++) {
        g_autoptr(TarnGraph) old = graph;
        g_autoptr(TarnObjects) start = tarn_objects_of(tarn_graph_find(old, "it"));
        graph = tarn_graph_copy(old);
        TarnObjectMove move = {.shift = vector(30, -20, 4)};
        assert_true(step == 0   ? tarn_edit_move_objects(graph, "it", start, selection, &move, NULL)
                    : step == 1 ? tarn_edit_set_objects_cell(graph, "it", selection, "shape",
                                                             g_variant_new_string("cone"), NULL)
                    : step == 2
                        ? tarn_edit_duplicate_objects(graph, "it", selection, vector(9, 9, 0), NULL)
                        : tarn_edit_delete_objects(graph, "it", selection, NULL));
        if (step == 3) /* so that it is not the table of two steps ago */
            tarn_edit_add_object(graph, "it", tarn_object_with(NULL, "scale", tarn_value_number(8)),
                                 vector(40, 40, 9), selection, NULL);
        assert_between(patched_m2(tarn_graph_seal(graph), "soft"), 10, 5000);
    }
}

static void is_as_exact_far_from_the_corner(void **state)
{
    g_autoptr(TarnGraph) graph =
        test_graph(1 << 20, 1 << 20,
                   JSON({"id": "it", "type": "stamp", "params": {"objects": [
            {"id": "a", "asset": "pyramid.obj", "position": [1044480.01, 1044480, 0]}]}}));
    g_autoptr(TestField) field = field_of(graph, "it");
    assert_near(test_at_m(field, 1044480, 1044480), pyramid_at(-0.01, 0), 1e-3);
}

int main(void)
{
    test_init();
    write_meshes();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_higher_of_ground_and_mesh),
        cmocka_unit_test(sees_tilted_meshes_from_above_and_below),
        cmocka_unit_test(fades_from_the_outline),
        cmocka_unit_test(a_dense_mesh_has_no_holes),
        cmocka_unit_test(shapes_have_their_volumes),
        cmocka_unit_test(combines_in_the_order_of_ids),
        cmocka_unit_test(smooth_max_rounds_and_leaves_no_step),
        cmocka_unit_test(a_layer_blend_meets_the_objects_alone),
        cmocka_unit_test(stamps_a_heightmap_north_up),
        cmocka_unit_test(tiles_equal_the_whole),
        cmocka_unit_test(an_edit_costs_its_rectangles),
        cmocka_unit_test(is_as_exact_far_from_the_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
