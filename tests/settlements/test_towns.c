/* What must hold for a settlement on any land. */
#include "tests/settlements/towns.h"

#include "core/mesh/mesh.h"

static void assert_faces_a_street(const TarnShapes *buildings, const TarnFeature *building,
                                  const TarnShapes *streets)
{
    TarnCorner middle = middle_of(building);
    double bearing = number_in(building, "facing_deg") * G_PI / 180;
    const TarnCorner *corners = corners_of(buildings, building);
    double front_m = apart_m(corners[1], corners[2]) / 2;
    TarnNearest nearest;
    for (int ahead_m = 0; ahead_m < 26; ahead_m++)
        if (tarn_paths_nearest(streets, middle.x + (front_m + ahead_m) * sin(bearing),
                               middle.y + (front_m + ahead_m) * cos(bearing), 3, &nearest))
            return;
    test_fail("%s faces no street", building->id);
}

static void assert_usual_vetoes_hold(const TarnShapes *buildings)
{
    EACH_FEATURE(a, buildings)
    {
        bool church = g_str_equal(kind_of(a), "church");
        bool farm = g_str_equal(kind_of(a), "farm");
        for (guint i = 0; (church || farm) && i < buildings->features->len; i++) {
            const TarnFeature *b = tarn_shapes_feature(buildings, i);
            if (a != b &&
                (church ? g_str_equal(kind_of(b), "chapel") || g_str_equal(kind_of(b), "cathedral")
                        : g_str_equal(kind_of(b), "farm")))
                assert_true(apart_m(middle_of(a), middle_of(b)) >= (church ? 150 : 190));
        }
    }
}

/* Returns how many stretches of street are bridges. */
static int assert_sound(const TarnGraph *graph, TestSurface surface, guint least_buildings)
{
    g_autoptr(TarnResource) built = test_fetch(graph, "it.buildings");
    g_autoptr(TarnResource) laid = test_fetch(graph, "it.streets");
    const TarnShapes *buildings = built->data;
    const TarnShapes *streets = laid->data;
    assert_in_range(buildings->features->len, least_buildings, 100000);
    assert_int_equal(count_of(buildings, "church"), 1);
    assert_nothing_overlaps(buildings, streets);
    assert_streets_connect(streets);
    assert_grade(streets, 0.15);
    assert_usual_vetoes_hold(buildings);
    EACH_FEATURE(building, buildings)
    {
        assert_faces_a_street(buildings, building, streets);
        for (int i = 0; surface && i < 4; i++) {
            TarnCorner corner = corners_of(buildings, building)[i];
            assert_true(surface(corner.x, corner.y) > 0);
            assert_true(apart_m(corner, (TarnCorner){1000, 1000}) <= 380);
        }
    }
    int bridges = 0;
    EACH_FEATURE(street, streets)
    {
        bridges += street->footing == TARN_ON_BRIDGE;
        for (guint i = 0; surface && i < street->count; i++) {
            const double *at = tarn_path_knots(streets, street)[i].at;
            assert_true(at[2] > 0 &&
                        (street->footing == TARN_ON_BRIDGE || surface(at[0], at[1]) > 0));
            assert_near(at[2], fmax(surface(at[0], at[1]), 0), 9);
        }
    }
    return bridges;
}

static void every_preset_is_sound_on_every_land(void **state)
{
    static const char *const presets[] = {"village", "town", "city", "hill_town", "harbour"};
    static const TestSurface lands[] = {flat, steep, coastal};
    for (int i = 0; i < 30; i++) {
        TestSurface land = lands[i % 3];
        g_autoptr(TarnGraph) graph = town_of_version(1 + i % 2, land, presets[i % 5], i);
        int bridges = assert_sound(graph, land, i % 5 ? 150 : 60);
        assert_int_equal(bridges > 0, land == coastal);
    }
}

static void every_pattern_is_sound(void **state)
{
    static const char *const patterns[] = {"grid", "radial", "contour", "quarters"};
    for (int i = 0; i < 8; i++) {
        g_autoptr(TarnGraph) graph = town_on(i < 4 ? steep : coastal, "town", 40 + i);
        test_set(&graph, "it.pattern=%s", patterns[i % 4]);
        assert_sound(graph, i < 4 ? steep : coastal, 150);
    }
}

static void real_land_is_settled(void **state)
{
    g_autofree char *path = test_data_path("dem/gabilan_lidar_1m.bil");
    g_autoptr(TarnGraph) graph = test_graph(
        920, 858,
        JSON({"id": "land", "type": "import", "params": {"path": "%s"}},
             {"id": "it", "type": "settlement", "inputs": {"in": "land"}, "params": {"center": [460, 430], "radius_m": 400}}), path);
    assert_sound(graph, NULL, 150);
}

/* The share of the streets' length that runs along or across this direction, to 4°. */
static double share_aligned(const TarnGraph *graph, double (*bearing_at)(double x, double y))
{
    g_autoptr(TarnResource) laid = test_fetch(graph, "it.streets");
    const TarnShapes *streets = laid->data;
    double lengths_m[2] = {0};
    EACH_FEATURE(street, streets)
    {
        for (guint i = 0; i + 1 < street->count; i++) {
            TarnStation at = tarn_span_at(tarn_path_knots(streets, street) + i, 0.5);
            double off = atan2(at.tangent[0], at.tangent[1]) - bearing_at(at.at[0], at.at[1]);
            lengths_m[fabs(sin(2 * off)) < sin(8 * G_PI / 180)] +=
                tarn_span_length_m(tarn_path_knots(streets, street) + i);
        }
    }
    return lengths_m[1] / (lengths_m[0] + lengths_m[1]);
}

static double thirty_degrees(double x, double y)
{
    return G_PI / 6;
}

static double from_the_middle(double x, double y)
{
    return atan2(x - 1000, y - 1000);
}

static void streets_follow_their_pattern(void **state)
{
    g_autoptr(TarnGraph) graph = town_on(flat, "town", 1);
    assert_between(share_aligned(graph, thirty_degrees), 0, 0.3);
    test_set(&graph, "it.pattern=grid");
    test_set(&graph, "it.grid_deg=30");
    assert_between(share_aligned(graph, thirty_degrees), 0.85, 1);
    test_set(&graph, "it.pattern=radial");
    assert_between(share_aligned(graph, from_the_middle), 0.8, 1);
}

static void large_buildings_stand_inside_and_farms_outside(void **state)
{
    g_autoptr(TarnGraph) graph = town_on(flat, "town", 2);
    g_autoptr(TarnResource) built = test_fetch(graph, "it.buildings");
    static const char *const outward[] = {"church", "townhouse", "terrace", "house", "farm"};
    double last_m = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(outward); i++) {
        double sum_m = 0;
        EACH_FEATURE(building, (TarnShapes *)built->data)
        {
            sum_m += g_str_equal(kind_of(building), outward[i]) *
                     apart_m(middle_of(building), (TarnCorner){1000, 1000});
        }
        assert_true(sum_m / count_of(built->data, outward[i]) > last_m);
        last_m = sum_m / count_of(built->data, outward[i]);
    }
}

static double cliff(double x, double y)
{
    return 200 + CLAMP(2 * (x - 1000), -150, 150);
}

static void assert_refused(TestSurface surface, const char *setting, const char *words)
{
    g_autoptr(TarnGraph) graph = town_on(surface, "town", 1);
    test_set(&graph, "%s", setting);
    test_assert_fetch_fault(graph, "it.buildings", words);
}

static void bad_input_is_named(void **state)
{
    assert_refused(coastal, "it.center=[1600,1000]", "in the sea");
    assert_refused(cliff, "it.seed=1", "on a cliff");
    assert_refused(flat, "it.center=[-5,1000]", "outside the world");
    assert_refused(flat, "it.catalogue=[]", "catalogue is empty");
    assert_refused(flat, "it.site=2", "site 2");
    assert_refused(flat, "it.catalogue_file=lost.json", "lost.json");
    assert_refused(flat, "it.catalogue=" JSON([{"id": "hut", "mesh": "hut.obj"}]), "hut.obj");
    assert_refused(flat, "it.rules=" JSON([{"id": "odd", "measure": "street", "of": "avenue"}]),
                                          "avenue");
}

static void the_town_is_the_same_at_any_size_and_stands_on_its_pads(void **state)
{
    g_autoptr(TarnGraph) graph = town_on(steep, "hill_town", 5);
    g_autoptr(TestField) coarse = test_evaluate(graph, "it", 251, 251);
    g_autoptr(TarnResource) first = test_fetch(graph, "it.buildings");
    tarn_engine_clear_cache(test_engine());
    g_autoptr(TestField) fine = test_evaluate(graph, "it", 1001, 1001);
    g_autoptr(TarnResource) second = test_fetch(graph, "it.buildings");
    const TarnShapes *buildings = first->data;
    assert_int_equal(count_kept(buildings, second->data),
                     ((TarnShapes *)second->data)->features->len);
    for (int row = 0; row < 251; row++)
        for (int column = 0; column < 251; column++)
            assert_near(test_at(coarse, column, row), test_at(fine, 4 * column, 4 * row), 0.01);
    EACH_FEATURE(building, buildings)
    {
        for (int i = 0; i < 4 && !g_str_equal(kind_of(building), "stall"); i++) {
            TarnCorner at = middle_of(building);
            TarnCorner corner = corners_of(buildings, building)[i];
            assert_near(test_at_m(fine, (2 * at.x + corner.x) / 3, (2 * at.y + corner.y) / 3),
                        number_in(building, "base_m"), 1e-3);
        }
    }
    assert_near(test_at_m(fine, 300, 1000), steep(300, 1000), 1e-3);
}

static double area_of(const TarnShapes *areas, const char *use)
{
    double area_m2 = 0;
    EACH_FEATURE(area, areas)
    {
        const TarnRing *rings = tarn_area_rings(areas, area);
        for (guint i = 0;
             i < area->count && g_strcmp0(tarn_object_text(area->attributes, "use"), use) == 0; i++)
            area_m2 += tarn_ring_area_m2(tarn_ring_corners(areas, &rings[i]), rings[i].count);
    }
    return area_m2;
}

static void masks_cover_their_areas_and_not_each_other(void **state)
{
    g_autoptr(TarnGraph) graph = town_on(flat, "town", 6);
    g_autoptr(TarnResource) built = test_fetch(graph, "it.buildings");
    g_autoptr(TarnResource) plots = test_fetch(graph, "it.plots");
    static const char *const ports[] = {"it.building_mask", "it.field_mask", "it.plot_mask",
                                        "it.street_mask"};
    double areas_m2[] = {area_of(built->data, NULL), area_of(plots->data, "field"),
                         area_of(plots->data, "garden") + area_of(plots->data, "yard")};
    TestField *masks[4];
    for (int i = 0; i < 4; i++)
        masks[i] = test_evaluate(graph, ports[i], 801, 801);
    for (int i = 0; i < 3; i++)
        assert_near(test_summary(masks[i]).volume / areas_m2[i], 1, 0.01);
    double shared = 0;
    for (size_t i = 0; i < test_count(masks[0]); i++)
        shared += fmax(masks[1]->samples[i] + masks[2]->samples[i] + masks[3]->samples[i] - 1.1, 0);
    assert_between(shared * 2.5 * 2.5 / areas_m2[2], 0, 0.005);
    for (int i = 0; i < 4; i++)
        test_field_free(masks[i]);
}

static void a_mesh_is_stretched_to_its_footprint(void **state)
{
    test_write_file("wedge.obj",
                    "v 1 2 3\nv 3 2 3\nv 3 2 7\nv 1 2 7\nv 2 5 5\nf 1 2 3 4\nf 1 2 5\n");
    g_autoptr(TarnGraph) graph = town_on(flat, "village", 7);
    test_set(&graph, "it.catalogue=" JSON([{"id": "hut", "mesh": "wedge.obj"}]));
    g_autoptr(TarnResource) built = test_fetch(graph, "it.buildings");
    g_autoptr(TarnResource) placed = test_fetch(graph, "it.instances");
    const TarnShapes *points = placed->data;
    assert_int_equal(points->instances->len, ((TarnShapes *)built->data)->features->len);
    for (guint i = 0; i < points->instances->len; i++) {
        const TarnFeature *building = tarn_shapes_feature(built->data, i);
        const TarnMesh *mesh = tarn_shapes_kind(points, 0)->mesh->data;
        double ends[2][3];
        tarn_instance_apply(tarn_shapes_instance(points, i), mesh->low, ends[0]);
        tarn_instance_apply(tarn_shapes_instance(points, i), mesh->high, ends[1]);
        for (int end = 0; end < 2; end++) {
            assert_near(apart_m(corners_of(built->data, building)[2 * end],
                                (TarnCorner){ends[end][0], ends[end][1]}),
                        0, 0.01);
            assert_near(ends[end][2],
                        number_in(building, "base_m") + end * number_in(building, "height_m"),
                        0.01);
        }
    }
}

static void a_rewritten_mesh_replaces_the_one_on_the_shelf(void **state)
{
    static const char *const files[] = {"v 0 0 0\nv 2 0 0\nv 0 2 2\nf 1 2 3\n",
                                        "v 0 0 0\nv 2 0 0\nv 0 2 2\nv 2 2 0\nf 1 2 3\nf 2 3 4\n"};
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnGraph) graph = town_on(flat, "village", 7);
    test_set(&graph, "it.catalogue=" JSON([{"id": "hut", "mesh": "hut.obj"}]));
    for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
        test_write_file("hut.obj", files[i]);
        g_autoptr(GError) error = NULL;
        g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
        g_autoptr(TarnResource) placed = tarn_engine_fetch(
            test_engine(), snapshot, (TarnPortName){"it", "instances"}, &(TarnRequest){0}, &error);
        assert_no_error(error);
        assert_int_equal(tarn_mesh_triangles(tarn_shapes_kind(placed->data, 0)->mesh->data), i + 1);
    }
}

static void roads_are_joined_and_rivers_and_railways_kept_clear(void **state)
{
    static const TarnCorner road_ends[] = {{1000, 1420}, {1300, 1000}}; /* outside it, and inside */
    for (int i = 0; i < 2; i++) {
        TarnCorner end = road_ends[i];
        g_autoptr(TarnGraph) graph = test_graph(
            2000, 2000,
            JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
                 {"id": "road", "type": "_paths", "params": {"which": %d}},
                 {"id": "river", "type": "_paths", "params": {"which": %d}},
                 {"id": "rail", "type": "_paths", "params": {"which": %d}},
                 {"id": "it", "type": "settlement", "version": 2, "inputs": {"in": "land", "roads": "road", "rivers": "river", "railways": "rail"},
                  "params": {"center": [1000, 1000], "radius_m": 380, "grid": 129}}),
                      test_surface(flat),
                      straight_path((TarnCorner){2 * end.x - 1000, 2 * end.y - 1000}, end, 7),
                      straight_path((TarnCorner){900, 0}, (TarnCorner){900, 2000}, 20),
                      straight_path((TarnCorner){0, 850}, (TarnCorner){2000, 850}, 6));
        assert_true(assert_sound(graph, flat, 200) > 0);
        g_autoptr(TarnResource) laid = test_fetch(graph, "it.streets");
        g_autoptr(TarnResource) built = test_fetch(graph, "it.buildings");
        assert_near(to_streets_m(laid->data, end, "main"), 0, 0.01);
        EACH_FEATURE(building, (TarnShapes *)built->data)
        {
            assert_true(building->bounds.high[0] < 890 || building->bounds.low[0] > 910);
            assert_true(building->bounds.high[1] < 847 || building->bounds.low[1] > 853);
        }
    }
}

static void a_railway_among_the_roads_is_no_street(void **state)
{
    /* clang-format off */
    g_autoptr(TarnGraph) graph = test_graph(2000, 2000,
        JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
             {"id": "line", "type": "network", "params": {
                 "points": [{"id": "a", "position": [0, 900]}, {"id": "b", "position": [2000, 900]}],
                 "segments": [{"id": "ab", "from": "a", "to": "b", "type": "rail"}]}},
             {"id": "it", "type": "settlement", "inputs": {"in": "land", "roads": "line.network"},
              "params": {"center": [1000, 1000], "radius_m": 250, "grid": 129}},
             {"id": "told", "type": "settlement", "inputs": {"in": "land", "railways": "line.paths"},
              "params": {"center": [1000, 1000], "radius_m": 250, "grid": 129}}),
        test_surface(flat));
    /* clang-format on */
    g_autoptr(TarnResource) built = test_fetch(graph, "it.buildings");
    g_autoptr(TarnResource) told = test_fetch(graph, "told.buildings");
    assert_int_equal(count_kept(built->data, told->data),
                     ((TarnShapes *)told->data)->features->len);
}

/* Two level basins in steep land, and a third under the sea. */
static double basins(double x, double y)
{
    double dry_m = fmin(hypot(x - 500, y - 600), hypot(x - 1400, y - 1400)) - 200;
    return fmin(20 + 0.7 * fmax(dry_m, 0), 0.7 * (hypot(x - 1500, y - 400) - 250));
}

static void sites_are_found_and_settled(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(
        2000, 2000,
        JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
             {"id": "sites", "type": "settlement_sites", "inputs": {"terrain": "land"}, "params": {"count": 2, "size_m": 200, "spacing_m": 500, "grid": 129}},
             {"id": "it", "type": "settlement", "inputs": {"in": "land", "sites": "sites.points"}, "params": {"site": 2, "radius_m": 200, "grid": 257}}),
                           test_surface(basins));
    g_autoptr(TarnResource) sites = test_fetch(graph, "sites.points");
    TarnCorner places[2];
    for (guint i = 0; i < 2; i++) {
        const double *at = tarn_shapes_instance(sites->data, i)->at;
        places[i] = (TarnCorner){at[0], at[1]};
        assert_near(basins(at[0], at[1]), 20, 0);
        assert_near(at[2], 20, 1e-3);
    }
    assert_true(apart_m(places[0], places[1]) > 900);
    g_autoptr(TarnResource) built = test_fetch(graph, "it.buildings");
    assert_true(apart_m(middle_of(tarn_shapes_feature(built->data, 0)), places[1]) < 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_preset_is_sound_on_every_land),
        cmocka_unit_test(every_pattern_is_sound),
        cmocka_unit_test(real_land_is_settled),
        cmocka_unit_test(streets_follow_their_pattern),
        cmocka_unit_test(large_buildings_stand_inside_and_farms_outside),
        cmocka_unit_test(bad_input_is_named),
        cmocka_unit_test(the_town_is_the_same_at_any_size_and_stands_on_its_pads),
        cmocka_unit_test(masks_cover_their_areas_and_not_each_other),
        cmocka_unit_test(a_mesh_is_stretched_to_its_footprint),
        cmocka_unit_test(a_rewritten_mesh_replaces_the_one_on_the_shelf),
        cmocka_unit_test(roads_are_joined_and_rivers_and_railways_kept_clear),
        cmocka_unit_test(a_railway_among_the_roads_is_no_street),
        cmocka_unit_test(sites_are_found_and_settled)};
    test_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
