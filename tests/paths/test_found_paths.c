/* What becomes of paths that were found or imported: an editable network, and waypoints. */
#include "tests/paths/stray.h"

#include "core/network/edit.h"
#include "core/network/waypoints.h"

static double valley(double x, double y)
{
    return fabs(x - 500) / 5;
}

/* A winding road of 400 knots, a bridge on from it, a branch at a knot and one between two. */
static TarnShapes *found_roads(void)
{
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    TarnKnot knots[400];
    for (int i = 0; i < 400; i++)
        knots[i] = (TarnKnot){{100 + 2 * i, 500 + 90 * sin(i / 25.0), 50 + 9 * sin(i / 40.0)},
                              .width_m = 7};
    tarn_path_smooth(knots, 400);
    tarn_shapes_add_path(paths, "road", NULL, knots, 380);
    tarn_shapes_add_path(paths, "bridge", NULL, knots + 379, 21)->footing = TARN_ON_BRIDGE;
    TarnKnot branch[] = {{{knots[39].at[0], knots[39].at[1], knots[39].at[2]}, .width_m = 3},
                         {{178, 700, 60}, .width_m = 3}};
    tarn_shapes_add_path(paths, "branch", NULL, branch, 2);
    memcpy(branch[0].at, tarn_span_at(knots + 196, 0.5).at, sizeof branch[0].at);
    branch[1].at[0] = branch[0].at[0];
    tarn_shapes_add_path(paths, "spur", NULL, branch, 2);
    return paths;
}

static void found_paths_become_a_network_in_their_place(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(
        1000, 1000,
        JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
             {"id": "lines", "type": "_paths", "params": {"which": %d}},
             {"id": "road", "type": "terraform", "params": {"grid": 33, "falloff_m": 9},
              "inputs": {"in": "land", "paths": "lines"}},
             {"id": "next", "type": "terraform", "inputs": {"in": "road", "paths": "road.paths"}}),
                            test_surface(valley), test_shapes(found_roads()));
    g_autoptr(TarnResource) found = test_fetch(graph, "road.paths");
    g_autoptr(TarnGraph) edited = tarn_graph_copy(graph);
    assert_true(tarn_edit_make_editable(edited, "road", found->data, "network", NULL));
    const TarnNode *node = tarn_graph_find(tarn_graph_seal(edited), "road");
    assert_int_equal(tarn_graph_count(edited), 4);
    assert_near(tarn_node_number(node, "falloff_m"), 9, 0);
    assert_string_equal(tarn_node_link(node, "in")->from, "land");
    g_autoptr(TarnNetwork) network = tarn_network_of_node(node, NULL);
    assert_between(network->point_count, 10, 50);
    assert_int_equal(network->joints->chain_count, 5); /* the branch splits the road */
    test_set(&edited, "road.grid=33");
    g_autoptr(TarnResource) made = test_fetch(edited, "road.paths");
    assert_near(stray_m(found->data, made->data), 0, 0.27);
    assert_near(stray_m(made->data, found->data), 0, 0.27);
}

static void imported_lines_keep_their_corners_names_and_readers(void **state)
{
    test_write_file(
        "lines.geojson",
        JSON({"type": "FeatureCollection", "units": "world metres", "features": [
        {"type": "Feature", "properties": {"name": "Ring, old"}, "geometry": {"type": "LineString",
         "coordinates": [[100, 100], [300, 100], [500, 100], [500, 400], [100, 400], [100, 100]]}},
        {"type": "Feature", "properties": {}, "geometry": {"type": "Polygon",
         "coordinates": [[[0, 0], [9, 0], [9, 9], [0, 0]]]}}]}));
    g_autoptr(TarnGraph) graph = test_graph(
        1000, 1000,
        JSON(
        {"id": "file", "type": "import_vector", "params": {"path": "lines.geojson"}},
        {"id": "lines", "type": "output", "inputs": {"in": "file"}, "params": {"role": "shapes"}},
        {"id": "plots", "type": "output", "inputs": {"in": "file.areas"}, "params": {"role": "shapes"}}));
    g_autoptr(TarnResource) found = test_fetch(graph, "lines");
    g_autoptr(TarnGraph) edited = tarn_graph_copy(graph);
    assert_true(tarn_edit_make_editable(edited, "file", found->data, "network", NULL));
    g_autoptr(TarnResource) made = test_fetch(tarn_graph_seal(edited), "lines");
    g_autoptr(TarnResource) plots = test_fetch(edited, "plots");
    const TarnFeature *ring = tarn_shapes_feature(made->data, 0);
    assert_true(ring->draped && ring->count == 5);
    assert_near(stray_m(found->data, made->data), 0, 1e-3);
    g_autofree char *tags = tarn_json_print(tarn_object_get(ring->attributes, "tags"));
    assert_string_equal(tags, JSON(["name=Ring; old"]));
    assert_int_equal(((TarnShapes *)plots->data)->features->len, 1);
}

static double slope(double x, double y)
{
    return 20 + x / 50 + fabs(y - 500) / 10;
}

static void an_editable_river_keeps_its_bed_and_its_water(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(
        1000, 1000,
        JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
             {"id": "river", "type": "river", "inputs": {"in": "land"},
              "params": {"grid": 65, "sources": [[950, 500], [800, 800]], "width_m": 16}},
             {"id": "wet", "type": "output", "inputs": {"in": "river.water"},
              "params": {"role": "mask"}}),
                                      test_surface(slope));
    g_autoptr(TarnResource) found = test_fetch(graph, "river.paths");
    g_autoptr(TarnGraph) edited = tarn_graph_copy(graph);
    assert_true(tarn_edit_make_editable(edited, "river", found->data, "network", NULL));
    assert_int_equal(tarn_graph_count(tarn_graph_seal(edited)), 3);
    assert_string_equal(tarn_node_title(tarn_graph_find(edited, "river")), "River");
    test_set(&edited, "river.grid=33");
    g_autoptr(TestField) before = test_evaluate(graph, "river", 201, 201);
    g_autoptr(TestField) after = test_evaluate(edited, "river", 201, 201);
    g_autoptr(TestField) change = test_difference(before, after);
    assert_between(test_summary(change).rms, 0, 0.05);
    g_autoptr(TestField) wet_before = test_evaluate(graph, "wet", 201, 201);
    g_autoptr(TestField) wet_after = test_evaluate(edited, "wet", 201, 201);
    assert_between(test_correlation(wet_before, wet_after), 0.97, 1);

    g_autoptr(TarnResource) made = test_fetch(edited, "river.paths");
    const TarnShapes *paths = made->data;
    for (guint i = 0; i < paths->features->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(paths, i);
        g_autoptr(GArray) all = tarn_path_stations(tarn_path_knots(paths, path), path->count, 2);
        for (guint k = 0; k < all->len; k++)
            assert_true(g_array_index(all, TarnStation, k).tangent[2] < 1e-9);
    }
}

static guint root_of(const guint *parents, guint node)
{
    while (parents[node])
        node = parents[node] - 1;
    return node;
}

static double number_in(GVariant *object, const char *key)
{
    return tarn_value_as_number(tarn_object_get(object, key));
}

static void waypoints_form_one_graph_along_the_curves(void **state)
{
    g_autoptr(TarnResource) paths = tarn_shapes_seal(found_roads(), (TarnKey){0});
    g_autofree char *text = tarn_waypoints_json(paths->data, 25, NULL, NULL);
    g_autoptr(GVariant) json = tarn_json_parse(text, -1, NULL);
    GVariant *nodes = tarn_object_get(json, "nodes");
    GVariant *edges = tarn_object_get(json, "edges");
    assert_int_equal(tarn_value_length(edges), tarn_value_length(nodes) - 1);
    g_autofree guint *parents = g_new0(guint, tarn_value_length(nodes));
    for (size_t i = 0; i < tarn_value_length(edges); i++) {
        GVariant *edge = tarn_list_get(edges, i);
        guint ends[] = {(guint)number_in(edge, "from"), (guint)number_in(edge, "to")};
        double at[2][3];
        for (int side = 0; side < 2; side++)
            tarn_value_as_numbers(tarn_object_get(tarn_list_get(nodes, ends[side]), "position"),
                                  at[side], 3);
        TarnNearest near;
        assert_true(tarn_paths_nearest(paths->data, (at[0][0] + at[1][0]) / 2,
                                       (at[0][1] + at[1][1]) / 2, 0.52, &near));
        assert_between(number_in(edge, "length_m"), 0, 25);
        assert_int_not_equal(root_of(parents, ends[0]), root_of(parents, ends[1]));
        parents[root_of(parents, ends[0])] = root_of(parents, ends[1]) + 1;
    }
    int junctions = 0;
    for (size_t i = 0; i < tarn_value_length(nodes); i++)
        junctions += g_str_equal(tarn_object_text(tarn_list_get(nodes, i), "kind"), "junction");
    assert_int_equal(junctions, 2);
    assert_string_equal(
        tarn_object_text(tarn_list_get(tarn_object_get(json, "paths"), 1), "structure"), "bridge");
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(found_paths_become_a_network_in_their_place),
        cmocka_unit_test(imported_lines_keep_their_corners_names_and_readers),
        cmocka_unit_test(an_editable_river_keeps_its_bed_and_its_water),
        cmocka_unit_test(waypoints_form_one_graph_along_the_curves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
