/* A drawn network: its curves, its edits and the ground that it carves. */
#include "tests/paths/stray.h"

#include "core/document/merge.h"
#include "core/network/edit.h"
#include "core/network/height_profile.h"

static TarnNetwork *drawn(const double (*places)[2], guint count)
{
    TarnNetwork *network = tarn_network_new();
    for (guint i = 0; i < count; i++)
        tarn_network_add(&network, places[i], i - 1);
    return network;
}

#define DRAWN(...)                                                                                 \
    drawn((const double[][2]){__VA_ARGS__},                                                        \
          sizeof((const double[][2]){__VA_ARGS__}) / sizeof(double[2]))

static TarnResource *traced(const TarnNetwork *network)
{
    return tarn_shapes_seal(tarn_network_trace(network, NULL, 0, NULL), (TarnKey){0});
}

static void choose(TarnSelection *selection, const TarnNetwork *network, guint from, guint to)
{
    if (!selection->ids[0])
        tarn_selection_init(selection);
    tarn_selection_empty(selection);
    assert_true(tarn_selection_add_run(selection, network, from, to));
}

static void set(TarnNetwork **network, const TarnSelection *selection, TarnNetworkTable table,
                const char *key, const char *text)
{
    g_autoptr(GVariant) value = tarn_param_parse(tarn_network_column(table, key), text, NULL);
    tarn_network_set(network, selection, table, key, value, NULL);
}

static double bearing_of(const TarnNetwork *network, guint end)
{
    double outward[2];
    tarn_end_direction(network, end, outward);
    return tarn_bearing_deg(outward);
}

static double kink_deg(const TarnNetwork *network, guint end, guint other)
{
    return fabs(remainder(bearing_of(network, end) - bearing_of(network, other) + 180, 360));
}

static void four_points_in_a_loop_make_a_circle(void **state)
{
    g_autoptr(TarnNetwork) network = DRAWN({100, 0}, {0, 100}, {-100, 0}, {0, -100});
    assert_true(tarn_network_join(&network, 0, 3));
    assert_false(tarn_network_join(&network, 3, 0));
    g_autoptr(TarnResource) product = traced(network);
    const TarnShapes *paths = product->data;
    assert_int_equal(paths->features->len, 1);
    const TarnFeature *loop = tarn_shapes_feature(paths, 0);
    g_autoptr(GArray) stations = tarn_path_stations(tarn_path_knots(paths, loop), loop->count, 5);
    for (guint i = 0; i < stations->len; i++) {
        const double *at = g_array_index(stations, TarnStation, i).at;
        assert_near(hypot(at[0], at[1]), 100, 0.03);
    }
    assert_near(g_array_index(stations, TarnStation, stations->len - 1).distance_m, 200 * G_PI,
                0.1);
}

static void inserting_and_reversing_keep_the_curve(void **state)
{
    g_autoptr(TarnNetwork) network = DRAWN({0, 0}, {100, 60}, {150, -40}, {300, 0});
    g_auto(TarnSelection) selection = {0};
    choose(&selection, network, 2, 2);
    set(&network, &selection, TARN_POINTS, "bank_deg", "5");
    g_autoptr(TarnResource) before = traced(network);
    choose(&selection, network, 0, 3);
    tarn_network_reverse(&network, &selection);
    assert_near(network->points[2].bank_deg, -5, 0);
    tarn_network_insert(&network, 1, 0.3, NULL);
    tarn_network_insert(&network, 0, 0.6, NULL);
    choose(&selection, network, 0, 3);
    tarn_network_reverse(&network, &selection);
    g_autoptr(TarnResource) after = traced(network);
    assert_int_equal(network->point_count, 6);
    assert_int_equal(network->joints->chain_count, 1);
    assert_near(stray_m(before->data, after->data), 0, 0.01);
    TarnNearest near;
    assert_true(tarn_paths_nearest(after->data, 150, -40, 1, &near));
    assert_near(near.station.bank_deg, 5, 0.01);
}

static void two_points_select_the_shortest_run(void **state)
{
    g_autoptr(TarnNetwork) network = DRAWN({0, 0}, {50, 5}, {100, 0}, {150, 5}, {200, 0});
    tarn_network_join(&network, tarn_network_add(&network, (double[]){100, 300}, 0), 4);
    guint island = tarn_network_add(&network, (double[]){0, 500}, TARN_NONE);
    g_auto(TarnSelection) selection = {0};
    choose(&selection, network, 4, 0);
    assert_int_equal(g_hash_table_size(selection.ids[TARN_SEGMENTS]), 4);
    assert_false(tarn_selection_has(&selection, network, TARN_POINTS, 5));
    assert_false(tarn_selection_add_run(&selection, network, 0, island));
    tarn_network_delete(&network, &selection);
    assert_int_equal(network->segment_count, 2);
    assert_int_equal(network->point_count, 4);
}

static void deleting_points_closes_the_gap(void **state)
{
    g_autoptr(TarnNetwork) network = DRAWN({0, 0}, {50, 20}, {100, 0}, {150, 20}, {200, 0});
    g_auto(TarnSelection) selection = {0};
    choose(&selection, network, 1, 1);
    tarn_selection_set(&selection, network, TARN_POINTS, 2, true);
    tarn_selection_set(&selection, network, TARN_POINTS, 4, true);
    tarn_network_delete(&network, &selection);
    assert_int_equal(network->segment_count, 1);
    assert_int_equal(network->joints->loose_count, 0);
    assert_near(network->points[tarn_end_point(network, 1)].at[0], 150, 0);
}

static void joins_leave_smoothly(void **state)
{
    g_autoptr(TarnNetwork) network = DRAWN({0, 0}, {100, 0}, {200, 0});
    g_auto(TarnSelection) selection = {0};
    choose(&selection, network, 0, 2);
    set(&network, &selection, TARN_POINTS, "handles", "symmetric");
    set(&network, &selection, TARN_SEGMENTS, "type", "rail");
    tarn_network_add(&network, (double[]){260, 80}, 2);
    assert_near(kink_deg(network, 3, 4), 0, 0.01); /* goes on from the end */
    tarn_network_add(&network, (double[]){20, -30}, 1);
    assert_near(bearing_of(network, 6), -90, 0.01); /* a fork */
    tarn_network_add(&network, (double[]){100, 90}, 1);
    assert_near(bearing_of(network, 8), 0, 0.01); /* a side road */
    assert_string_equal(network->segments[4].type, "rail");
}

static void splitting_and_welding_undo_each_other(void **state)
{
    g_autoptr(TarnNetwork) network = DRAWN({0, 0}, {100, 50}, {200, 0});
    g_auto(TarnSelection) selection = {0};
    choose(&selection, network, 1, 1);
    tarn_network_split(&network, &selection);
    assert_int_equal(network->joints->chain_count, 2);
    assert_between(network->points[3].at[0] - network->points[1].at[0], 10, 14);
    tarn_network_rotate(&network, &selection, 70);
    assert_near(bearing_of(network, 1), -20, 0.01);
    tarn_network_weld(&network, 3, 1);
    assert_int_equal(network->point_count, 3);
    assert_int_equal(network->joints->chain_count, 1);
    assert_near(kink_deg(network, 1, 2), 0, 0.01);
}

static void handles_are_symmetric_or_free(void **state)
{
    g_autoptr(TarnNetwork) network = DRAWN({0, 0}, {100, 0}, {200, 0});
    TarnKnot span[2];
    tarn_network_pull(&network, 2, (double[]){130, 40}, false);
    tarn_segment_span(network, 0, NULL, span);
    assert_near(hypot(span[1].before[0] + 30, span[1].before[1] + 40), 0, 0.01);
    tarn_network_pull(&network, 2, (double[]){100, -20}, true);
    tarn_network_pull(&network, 2, (double[]){110, 0}, false);
    tarn_segment_span(network, 0, NULL, span);
    assert_near(hypot(span[1].before[0] + 30, span[1].before[1] + 40), 0, 0.01);
    tarn_segment_span(network, 1, NULL, span);
    assert_near(hypot(span[0].after[0] - 10, span[0].after[1]), 0, 0.01);
    g_auto(TarnSelection) selection = {0};
    choose(&selection, network, 1, 1);
    set(&network, &selection, TARN_POINTS, "handles", "symmetric");
    assert_near(kink_deg(network, 1, 2), 0, 0.02);
    assert_near(network->segments[1].handle_m[0], 30, 0.01);
}

static double valley(double x, double y)
{
    return fabs(x - 500) / 5;
}

static TarnGraph *holding(const TarnGraph *graph, const TarnNetwork *network)
{
    TarnGraph *edited = tarn_graph_copy(graph);
    assert_true(tarn_edit_set_network(edited, "net", network, NULL));
    return tarn_graph_seal(edited);
}

static TarnGraph *on_valley(const TarnNetwork *network)
{
    g_autoptr(TarnGraph) graph = test_graph(
        1000, 1000,
        JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
             {"id": "net", "type": "network", "params": {"grid": 101}, "inputs": {"in": "land"}}),
               test_surface(valley));
    return holding(graph, network);
}

static void points_follow_the_ground_but_a_bridge_does_not(void **state)
{
    g_autoptr(TarnNetwork) network =
        DRAWN({0, 500}, {400, 500}, {500, 500}, {600, 500}, {990, 500});
    g_auto(TarnSelection) selection = {0};
    choose(&selection, network, 1, 3);
    float heights[] = {100, 0, 100, 100, 0, 100};
    TarnGround ground = {{3, 2}, {500, 1000}, heights};
    tarn_network_set(&network, &selection, TARN_SEGMENTS, "structure",
                     g_variant_new_string("bridge"), &ground);
    g_autoptr(TarnGraph) graph = on_valley(network);
    g_autoptr(TarnResource) paths = test_fetch(graph, "net.paths");
    g_autoptr(TestField) out = test_evaluate(graph, "net", 201, 201);
    assert_near(test_at_m(out, 200, 500), 60 - 0.12, 0.02);
    assert_near(test_at_m(out, 500, 500), 0, 0);

    g_autoptr(GArray) way = tarn_paths_way(paths->data, 1);
    g_autoptr(TarnHeightProfile) profile = tarn_height_profile_new(paths->data, way, &ground);
    assert_near(profile->length_m, 990, 0.01);
    assert_near(profile->footing_m[TARN_ON_BRIDGE], 200, 0.01);
    const TarnProfileStep *middle =
        &g_array_index(profile->steps, TarnProfileStep, profile->steps->len / 2);
    assert_near(middle->at[2], 20, 0.05);
    assert_near(middle->grade, 0, 1e-3);
}

static void a_profile_measures_cut_and_fill(void **state)
{
    TarnShapes *line = tarn_shapes_new(TARN_DATA_PATHS);
    TarnKnot knots[] = {{{0, 0, -4}, .width_m = 5}, {{100, 0, 6}, .width_m = 5}};
    tarn_shapes_add_path(line, "a", NULL, knots, 2);
    g_autoptr(TarnResource) paths = tarn_shapes_seal(line, (TarnKey){0});
    g_autoptr(GArray) way = tarn_paths_way(line, tarn_paths_main_feature(line));
    g_autoptr(TarnHeightProfile) profile =
        tarn_height_profile_new(line, way, &(TarnGround){{2, 2}, {100, 100}, (float[4]){0}});
    assert_near(profile->steepest, 0.1, 1e-9);
    assert_near(profile->cut_m3, 40 * 4 / 2.0 * 5, 0.1);
    assert_near(profile->fill_m3, 60 * 6 / 2.0 * 5, 0.1);
    assert_near(profile->deepest_cut_m, 4, 1e-9);
}

static guint any_end(const TarnNetwork *network, GRand *random)
{
    return (guint)g_rand_int_range(random, 0, 2 * (int)network->segment_count);
}

static void edit_at_random(TarnNetwork **network, GRand *random, const TarnGround *ground)
{
    guint end = any_end(*network, random);
    guint point = tarn_end_point(*network, end);
    guint other = tarn_end_point(*network, any_end(*network, random));
    double at[] = {g_rand_double(random) * 1000, g_rand_double(random) * 1000, 3};
    g_auto(TarnSelection) selection = {0};
    choose(&selection, *network, point, point);
    int kind = g_rand_int_range(random, 0, 16);
    if (kind < 3 || (*network)->segment_count < 12)
        tarn_network_add(network, at, point);
    else if (kind == 3)
        tarn_network_join(network, point, other);
    else if (kind == 4)
        tarn_network_weld(network, point, other);
    else if (kind == 5)
        tarn_network_insert(network, end / 2, 0.4, ground);
    else if (kind == 6)
        tarn_network_split(network, &selection);
    else if (kind == 7)
        tarn_network_delete(network, &selection);
    else if (kind == 8)
        tarn_network_pull(network, end, at, at[0] < 500);
    else if (kind == 9)
        tarn_network_rotate(network, &selection, at[0]);
    else if (kind == 10)
        tarn_network_set(network, &selection, TARN_POINTS, "height", g_variant_new_string("own"),
                         ground);
    else
        tarn_network_move(network, &selection, (double[]){at[0] / 20 - 25, at[1] / 20 - 25, 3});
}

/* Also, the rows that are read from an earlier network are those that a fresh reading gives. */
static void after_any_edit_a_patched_trace_equals_a_fresh_one(void **state)
{
    float heights[] = {100, 0, 80, 30, 60, 10, 0, 90, 40};
    TarnGround ground = {{3, 3}, {500, 500}, heights};
    static const TarnParam tables[] = {TARN_NETWORK_PARAMS};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(TarnNetwork) network = DRAWN({0, 0}, {100, 60}, {150, 240});
    g_autoptr(TarnShapes) paths = tarn_network_trace(network, &ground, 90, NULL);
    for (int round = 0; round < 400; round++) {
        g_autoptr(TarnNetwork) earlier = tarn_network_ref(network);
        g_autoptr(TarnShapes) old = paths;
        edit_at_random(&network, random, &ground);
        paths = tarn_network_trace(network, &ground, 90, &(TarnTraced){earlier, old});
        g_autoptr(TarnNetwork) read =
            tarn_network_read(network->tables[0], network->tables[1], NULL);
        g_autoptr(TarnShapes) fresh = tarn_network_trace(read, &ground, 90, NULL);
        assert_int_equal(read->joints->loose_count, 0);
        assert_int_equal(paths->knots->len, fresh->knots->len);
        for (guint i = 0; i < paths->knots->len; i++)
            assert_memory_equal(&g_array_index(paths->knots, TarnKnot, i),
                                &g_array_index(fresh->knots, TarnKnot, i),
                                offsetof(TarnKnot, falloff_m) + sizeof(float));
        for (int table = 0; table < 2; table++)
            assert_true(tarn_param_check(&tables[table], network->tables[table], NULL));
    }
}

static void the_land_after_an_edit_equals_that_carved_afresh(void **state)
{
    static const char *const ports[] = {"net", "net.surface", "net.distance"};
    g_autoptr(TarnNetwork) network = DRAWN({50, 900}, {300, 800}, {900, 850});
    for (guint i = 0; i < 8; i++)
        tarn_network_add(&network, (double[]){100 + 100.0 * i, 150 + 40.0 * (i % 3)},
                         i ? i + 2 : TARN_NONE);
    g_autoptr(TarnGraph) graph = on_valley(network);
    g_auto(TarnSelection) selection = {0};
    for (int round = 0; round < 3; round++) {
        test_field_free(test_evaluate(graph, ports[round], 257, 257));
        choose(&selection, network, 5, 6);
        tarn_network_move(&network, &selection, (double[]){10, 25, 6});
        set(&network, &selection, TARN_SEGMENTS, "structure", round == 1 ? "ground" : "bridge");
        g_autoptr(TarnGraph) old = graph;
        graph = holding(old, network);
        g_autoptr(TestField) edited = test_evaluate(graph, ports[round], 257, 257);
        test_assert_fresh(graph, ports[round], edited);
    }
}

static void moving_a_point_changes_only_its_row(void **state)
{
    g_autoptr(TarnNetwork) network = DRAWN({0, 0}, {100, 60}, {150, -40});
    g_autoptr(TarnNetwork) before = tarn_network_ref(network);
    g_auto(TarnSelection) selection = {0};
    choose(&selection, network, 1, 1);
    tarn_network_move(&network, &selection, (double[]){5, 0, 0});
    assert_ptr_equal(network->tables[TARN_SEGMENTS], before->tables[TARN_SEGMENTS]);
    for (guint i = 0; i < 3; i++)
        assert_int_equal(network->points[i].row.cells != before->points[i].row.cells, i == 1);
}

static void a_segment_without_its_point_is_named(void **state)
{
    g_autoptr(TarnGraph) graph =
        test_graph(1000, 1000,
                   JSON({"id": "net", "type": "network", "params": {
        "points": [{"id": "a"}, {"id": "b", "position": [90, 0]}],
        "segments": [{"id": "ab", "from": "a", "to": "b", "tags": "old, paved"},
                     {"id": "bc", "from": "b", "to": "c"}]}}));
    g_autoptr(TarnResource) paths = test_fetch(graph, "net.paths");
    assert_int_equal(((TarnShapes *)paths->data)->features->len, 1);
    const TarnFeature *path = tarn_shapes_feature(paths->data, 0);
    g_autofree char *attributes = tarn_json_print(path->attributes);
    assert_string_equal(attributes, JSON({"type": "road", "tags": ["old", "paved"]}));
    assert_true(path->draped);
    test_assert_contains(g_array_index(paths->notes, TarnNote, 0).text, "Segment bc runs");
}

static double hillside(double x, double y)
{
    return 100 + 0.2 * y;
}

static void an_acute_fork_on_a_hillside_has_no_wall(void **state)
{
    for (int inward = 0; inward < 2; inward++) {
        g_autoptr(TarnGraph) graph = test_graph(
            256, 256,
            JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
             {"id": "net", "type": "network", "inputs": {"in": "land"}, "params": {"grid": 65,
              "points": [{"id": "a", "position": [10, 120]}, {"id": "b", "position": [70, 120]},
                         {"id": "c", "position": [250, 120]}, {"id": "d", "position": [250, 165]}],
              "segments": [{"id": "1", "from": "a", "to": "b"}, {"id": "2", "from": "b", "to": "c"},
                           {"id": "3", "from": "%s", "to": "%s"}]}}),
                                                 test_surface(hillside), inward ? "d" : "b",
                                                 inward ? "b" : "d");
        g_autoptr(TestField) carved = test_evaluate(graph, "net", 257, 257);
        for (int x = 70; x < 170; x++)
            for (int y = 120; y < 120 + (x - 70) / 4; y++)
                assert_near(test_at_m(carved, x, y + 1), test_at_m(carved, x, y), 0.6);
    }
}

static void two_peoples_edits_of_one_path_merge(void **state)
{
    g_autoptr(TarnNetwork) ours = DRAWN({0, 0}, {100, 60}, {200, 0}, {300, 50}, {400, 0});
    g_autoptr(TarnNetwork) theirs = tarn_network_ref(ours);
    g_autoptr(TarnGraph) base = on_valley(ours);
    g_auto(TarnSelection) selection = {0};
    choose(&selection, ours, 1, 1);
    tarn_network_move(&ours, &selection, (double[]){0, 20, 0});
    tarn_network_add(&ours, (double[]){200, 200}, 2);
    tarn_network_insert(&theirs, 2, 0.5, NULL);
    tarn_network_add(&theirs, (double[]){200, -200}, 2);
    g_autoptr(TarnGraph) our_graph = holding(base, ours);
    g_autoptr(TarnGraph) their_graph = holding(base, theirs);
    g_autoptr(GPtrArray) conflicts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(TarnGraph) merged = tarn_merge(base, our_graph, their_graph, conflicts);
    assert_int_equal(conflicts->len, 0);
    g_autoptr(TarnNetwork) both = tarn_network_of_node(tarn_graph_find(merged, "net"), NULL);
    assert_int_equal(both->segment_count, 7);
    assert_int_equal(both->joints->loose_count, 0);
    guint moved = tarn_network_find(both, TARN_POINTS, ours->points[1].row.id);
    guint fork = tarn_network_find(both, TARN_POINTS, ours->points[2].row.id);
    assert_near(both->points[moved].at[1], 80, 0);
    assert_int_equal(tarn_point_degree(both, fork), 4);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_points_in_a_loop_make_a_circle),
        cmocka_unit_test(inserting_and_reversing_keep_the_curve),
        cmocka_unit_test(two_points_select_the_shortest_run),
        cmocka_unit_test(deleting_points_closes_the_gap),
        cmocka_unit_test(joins_leave_smoothly),
        cmocka_unit_test(splitting_and_welding_undo_each_other),
        cmocka_unit_test(handles_are_symmetric_or_free),
        cmocka_unit_test(points_follow_the_ground_but_a_bridge_does_not),
        cmocka_unit_test(a_profile_measures_cut_and_fill),
        cmocka_unit_test(after_any_edit_a_patched_trace_equals_a_fresh_one),
        cmocka_unit_test(the_land_after_an_edit_equals_that_carved_afresh),
        cmocka_unit_test(moving_a_point_changes_only_its_row),
        cmocka_unit_test(a_segment_without_its_point_is_named),
        cmocka_unit_test(an_acute_fork_on_a_hillside_has_no_wall),
        cmocka_unit_test(two_peoples_edits_of_one_path_merge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
