#include "tests/support.h"

#include "core/geometry/bezier.h"
#include "core/mesh/solids.h"

static double tilted(double x, double y)
{
    return 10 + 0.25 * x;
}

static double steepening(double x, double y)
{
    return x * x / 1000; /* 45° at x = 500 */
}

static double east_ramp(double x, double y)
{
    return (x - 200) / 800;
}

static TarnGraph *scattered(TestSurface land, const char *inputs, const char *params,
                            const char *others)
{
    return test_graph(
        1000, 1000,
        JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
        {"id": "ramp", "type": "_surface", "params": {"which": %d}}, %s
        {"id": "it", "type": "scatter", "inputs": {%s "terrain": "land"}, "params": {%s "spacing_m": 5, "grid": 101}}),
                   test_surface(land), test_surface(east_ramp), others, inputs, params);
}

#define FOR_EACH_POINT(point, product)                                                             \
    for (const TarnInstance *point = tarn_shapes_instance((product)->data, 0);                     \
         point < tarn_shapes_instance((product)->data, count_of(product)); point++)

static guint count_of(const TarnResource *product)
{
    return ((const TarnShapes *)product->data)->instances->len;
}

static guint count_in(const TarnResource *product, TarnBox box)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    tarn_box_index_find(((const TarnShapes *)product->data)->index, box, found);
    return found->len;
}

static double nearest_other_m(const TarnResource *product, const double *at, double reach_m)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    tarn_box_index_find(((const TarnShapes *)product->data)->index,
                        tarn_box_around(at[0], at[1], reach_m), found);
    for (guint i = 0; i < found->len; i++) {
        const double *other =
            tarn_shapes_instance(product->data, g_array_index(found, guint, i))->at;
        reach_m = other == at ? reach_m : MIN(reach_m, hypot(other[0] - at[0], other[1] - at[1]));
    }
    return reach_m;
}

static void points_keep_their_spacing_fill_the_ground_and_stand_on_it(void **state)
{
    g_autoptr(TarnGraph) graph = scattered(tilted, "", "", "");
    g_autoptr(TarnResource) points = test_fetch(graph, "it");
    FOR_EACH_POINT(point, points)
    {
        assert_true(nearest_other_m(points, point->at, 9) >= 5);
        assert_near(point->at[2], tilted(point->at[0], point->at[1]), 1e-4);
    }
    /* Random discs jam when they cover 54.7% of the plane. */
    assert_between(count_of(points) * G_PI * 2.5 * 2.5 / 1e6, 0.48, 0.547);
    for (int i = 0; i < 2000; i++)
        assert_true(nearest_other_m(points, (double[]){20 + i * 37 % 960, 20 + i * 0.48}, 9) < 7);
}

static void the_count_follows_the_density_and_thin_scatters_stay_even(void **state)
{
    g_autoptr(TarnGraph) full_graph = scattered(tilted, "", "", "");
    g_autoptr(TarnGraph) graph = scattered(tilted, "\"density\": \"ramp\",", "", "");
    g_autoptr(TarnResource) full = test_fetch(full_graph, "it");
    g_autoptr(TarnResource) points = test_fetch(graph, "it");
    assert_int_equal(count_in(points, (TarnBox){{0, 0}, {200, 1000}}), 0);
    for (int west = 200; west < 1000; west += 200) {
        TarnBox strip = {{west, 0}, {west + 200, 1000}};
        assert_near((double)count_in(points, strip) / count_in(full, strip),
                    east_ramp(west + 100, 0), 0.025);
    }
    test_set(&full_graph, "it.amount=0.05");
    g_autoptr(TarnResource) thin = test_fetch(full_graph, "it");
    FOR_EACH_POINT(point, thin)
    assert_true(nearest_other_m(thin, point->at, 20) > 12);
}

static void a_local_edit_changes_no_distant_point(void **state)
{
    g_autoptr(TarnGraph) graph = scattered(
        tilted, "\"density\": \"dab\",",
        JSON("clumping": 0.4, "stands": 0.5, "species": [{"id": "a"}, {"id": "b"}],),
                         JSON({"id": "dab", "type": "_dab", "inputs": {"in": "ramp"}, "params": {"center": [600, 500], "height_m": 0}},));
    g_autoptr(TarnResource) before = test_fetch(graph, "it");
    test_set(&graph, "dab.height_m=-0.3");
    g_autoptr(TarnResource) after = test_fetch(graph, "it");
    g_autoptr(GArray) changed = g_array_new(FALSE, FALSE, sizeof(TarnBox));
    assert_true(tarn_shapes_compare(before->data, after->data, changed));
    assert_true(changed->len > 10 && changed->len == count_of(before) - count_of(after));
    for (guint i = 0; i < changed->len; i++)
        assert_true(hypot(g_array_index(changed, TarnBox, i).low[0] - 600,
                          g_array_index(changed, TarnBox, i).low[1] - 500) < 75);
}

static void slope_water_and_biome_confine_it(void **state)
{
    g_autoptr(TarnGraph) graph =
        scattered(steepening, "", JSON("most_slope_deg": 45, "softness_deg": 0,), "");
    g_autoptr(TarnResource) gentle = test_fetch(graph, "it");
    assert_near(tarn_box_index_bounds(((TarnShapes *)gentle->data)->index).high[0], 500, 0.5);

    g_autoptr(TarnGraph) wet =
        scattered(tilted, "\"water\": \"ramp\",", "\"deepest_m\": 0.25,", "");
    g_autoptr(TarnResource) dry = test_fetch(wet, "it");
    assert_near(tarn_box_index_bounds(((TarnShapes *)dry->data)->index).high[0], 400, 0.5);

    g_autoptr(TarnGraph) zoned =
        scattered(tilted, "\"biome\": \"ramp\",",
                  JSON("species": [{"id": "a", "sets": "0"}, {"id": "b", "sets": "1, 7"}],), "");
    g_autoptr(TarnResource) mixed = test_fetch(zoned, "it");
    FOR_EACH_POINT(point, mixed)
    assert_true(fabs(point->at[0] - 600) < 10 || point->kind == (point->at[0] > 600));
}

static void species_keep_their_ratios_and_ranges(void **state)
{
    g_autoptr(TarnGraph) graph =
        scattered(tilted, "",
                  JSON("species": [
        {"id": "upright", "ratio": 3, "least_scale": 2, "most_scale": 4, "tilt_deg": 10},
        {"id": "leaning", "tilt_deg": 0, "lean": 1}],),
                                    "");
    g_autoptr(TarnResource) points = test_fetch(graph, "it");
    double upright = 0;
    FOR_EACH_POINT(point, points)
    {
        double up[3];
        tarn_instance_rotate(point, (double[]){0, 0, 1}, up);
        upright += point->kind == 0;
        if (point->kind == 0) {
            assert_between(point->scale[2], 2, 4);
            assert_true(up[2] >= cos(10 * G_PI / 180) - 1e-6);
        } else {
            assert_near(up[0] / up[2], -0.25, 1e-4);
            assert_near(up[1], 0, 1e-4);
        }
    }
    assert_near(upright / count_of(points), 0.75, 0.01);
}

static void it_keeps_clear_of_areas_paths_and_volumes(void **state)
{
    TarnShapes *areas = tarn_shapes_new(TARN_DATA_AREAS);
    tarn_shapes_add_area(areas, "a", NULL);
    tarn_shapes_add_ring(areas, (TarnCorner[]){{100, 100}, {500, 100}, {500, 500}, {100, 500}}, 4,
                         false);
    tarn_shapes_add_ring(areas, (TarnCorner[]){{200, 200}, {300, 200}, {300, 300}, {200, 300}}, 4,
                         true);
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    tarn_shapes_add_path(paths, "r", NULL,
                         (TarnKnot[]){{{0, 800}, .width_m = 20}, {{1000, 800}, .width_m = 20}}, 2);
    TarnShapes *things = tarn_shapes_new(TARN_DATA_POINTS);
    TarnMesh *box = tarn_mesh_new();
    tarn_mesh_add_box(box, (Vector){{-60, -10, 0}}, (Vector){{60, 10, 50}}, 0xffffff);
    g_autoptr(TarnResource) mesh = tarn_mesh_seal(box);
    tarn_shapes_add_kind(things, "box", mesh, NULL);
    for (int aloft = 0; aloft < 2; aloft++) {
        TarnInstance thing = TARN_PLAIN_INSTANCE;
        memcpy(thing.at, (double[]){800, 200 + 300 * aloft, 190 + 100 * aloft}, sizeof thing.at);
        tarn_instance_turn(&thing, G_PI / 2);
        tarn_shapes_add_instance(things, &thing);
    }
    g_autofree char *others =
        g_strdup_printf(JSON({"id": "a", "type": "_areas", "params": {"which": %d}},
        {"id": "p", "type": "_paths", "params": {"which": %d}}, {"id": "t", "type": "_points", "params": {"which": %d}},),
                                test_shapes(areas), test_shapes(paths), test_shapes(things));
    g_autoptr(TarnGraph) graph =
        scattered(tilted, JSON("avoid": "a", "avoid_2": "p", "avoid_3": "t",), "", others);
    g_autoptr(TarnResource) points = test_fetch(graph, "it");
    guint in_hole = count_in(points, (TarnBox){{202, 202}, {298, 298}});
    assert_true(in_hole > 200 && count_in(points, (TarnBox){{98, 100}, {502, 500}}) == in_hole);
    assert_int_equal(count_in(points, (TarnBox){{0, 788.01}, {1000, 811.99}}), 0);
    assert_true(count_in(points, (TarnBox){{0, 812}, {1000, 815}}) > 40);
    assert_int_equal(count_in(points, (TarnBox){{788.1, 138.1}, {811.9, 261.9}}), 0);
    assert_true(count_in(points, (TarnBox){{813, 190}, {860, 210}}) > 10);
    assert_true(count_in(points, (TarnBox){{790, 440}, {810, 560}}) > 30);
}

static void ground_cover_fills_the_room_between_larger_things(void **state)
{
    g_autoptr(TarnGraph) graph =
        scattered(tilted, "\"in\": \"trees\",", "",
                  JSON({"id": "trees", "type": "scatter", "inputs": {"terrain": "land"},
        "params": {"spacing_m": 60, "grid": 33, "species": [{"id": "oak", "room_m": 10, "least_scale": 2, "most_scale": 2}]}},));
    g_autoptr(TarnResource) trees = test_fetch(graph, "trees");
    g_autoptr(TarnResource) all = test_fetch(graph, "it");
    guint passed_on = 0;
    FOR_EACH_POINT(point, all)
    {
        passed_on += point->kind == 1;
        if (point->kind == 1)
            assert_between(nearest_other_m(all, point->at, 40), 20, 25);
    }
    assert_true(passed_on > 100 && passed_on == count_of(trees));
}

static void a_density_map_counts_the_points(void **state)
{
    g_autoptr(TarnGraph) graph =
        scattered(tilted, "",
                  JSON("species": [{"id": "a"}, {"id": "b"}],),
                                   JSON({"id": "map", "type": "point_density", "inputs": {"points": "it"}, "params": {"kind": "b", "reach_m": 150}},));
    g_autoptr(TarnResource) points = test_fetch(graph, "it");
    g_autoptr(TestField) map = test_evaluate(graph, "map.per_ha", 41, 41);
    assert_near(test_at_m(map, 500, 500) / (count_of(points) / 2.0 / 100), 1, 0.06);
}

static void too_many_points_are_refused_with_a_cure(void **state)
{
    g_autoptr(TarnGraph) graph =
        test_graph(1e5, 1e5,
                   JSON({"id": "land", "type": "constant"},
        {"id": "it", "type": "scatter", "inputs": {"terrain": "land"}, "params": {"spacing_m": 0.1, "grid": 9}}));
    test_assert_fetch_fault(graph, "it", "spacing_m");
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_keep_their_spacing_fill_the_ground_and_stand_on_it),
        cmocka_unit_test(the_count_follows_the_density_and_thin_scatters_stay_even),
        cmocka_unit_test(a_local_edit_changes_no_distant_point),
        cmocka_unit_test(slope_water_and_biome_confine_it),
        cmocka_unit_test(species_keep_their_ratios_and_ranges),
        cmocka_unit_test(it_keeps_clear_of_areas_paths_and_volumes),
        cmocka_unit_test(ground_cover_fills_the_room_between_larger_things),
        cmocka_unit_test(a_density_map_counts_the_points),
        cmocka_unit_test(too_many_points_are_refused_with_a_cure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
