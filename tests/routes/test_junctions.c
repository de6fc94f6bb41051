/* Routes among other paths: merging, crossing and whole networks. */
#include "tests/routes/survey.h"

#include "core/geometry/bezier.h"
#include "core/layers/edit.h"
#include "nodes/routes/route.h"

/* "first" runs from west to east, and "it" is added to it. */
static TarnGraph *two_routes(TestSurface land, const char *first_type, const char *type,
                             const char *params)
{
    return test_graph(2000, 2000,
                      "{\"id\": \"land\", \"type\": \"_surface\", \"params\": {\"which\": %d}},"
                      "{\"id\": \"first\", \"type\": \"%s\", \"inputs\": {\"in\": \"land\"},"
                      " \"params\": {\"grid\": 257, \"waypoints\": [[0, 1000], [2000, 1000]]}},"
                      "{\"id\": \"it\", \"type\": \"%s\", \"params\": {\"grid\": 257, %s},"
                      " \"inputs\": {\"in\": \"first\", \"existing\": \"first.network\"}}",
                      test_surface(land), first_type, type, params);
}

static const double *end_of(const TarnShapes *paths, guint end)
{
    const TarnFeature *path = tarn_shapes_feature(paths, end / 2);
    return tarn_path_knots(paths, path)[end % 2 ? path->count - 1 : 0].at;
}

static bool ends_meet(const TarnShapes *paths, guint a, guint b)
{
    const double *p = end_of(paths, a);
    const double *q = end_of(paths, b);
    return p[0] == q[0] && p[1] == q[1] && p[2] == q[2];
}

typedef struct {
    int junctions; /* where three ends or more meet */
    int parts, loops;
} Topology;

static guint root_of(const guint *parents, guint end)
{
    while (parents[end] != end)
        end = parents[end];
    return end;
}

static Topology topology_of(const TarnGraph *graph)
{
    g_autoptr(TarnResource) product = test_fetch(graph, "it.network");
    const TarnShapes *paths = product->data;
    guint ends = 2 * paths->features->len;
    g_autofree guint *parents = g_new0(guint, ends);
    Topology topology = {0};
    for (guint a = 0; a < ends; a++) {
        int earlier = 0;
        parents[a] = a;
        for (guint b = 0; b < a; b++)
            if (ends_meet(paths, a, b) && !earlier++)
                parents[a] = b;
        topology.junctions += earlier == 2;
        topology.parts += earlier == 0;
    }
    for (guint i = 0; i < ends; i += 2) {
        guint a = root_of(parents, i);
        guint b = root_of(parents, i + 1);
        parents[a] = b;
        topology.loops += a == b;
        topology.parts -= a != b;
        for (guint k = 0; k < i; k += 2)
            assert_string_not_equal(tarn_shapes_feature(paths, i / 2)->id,
                                    tarn_shapes_feature(paths, k / 2)->id);
    }
    return topology;
}

static double length_beside_m(const Survey *road, const Survey *other, double within_m)
{
    double length_m = 0;
    for (const TarnLinePoint *p = tarn_line_at(road->points, 1); p <= tarn_line_end(road->points);
         p++)
        if (survey_away_m(other, p->x, p->y) < within_m && tarn_apart_m(p - 1, p) < 5)
            length_m += tarn_apart_m(p - 1, p);
    return length_m;
}

#define ALONGSIDE JSON("waypoints" : [ [ 200, 1200 ], [ 1800, 1200 ] ])

static void a_road_merges_rather_than_run_alongside(void **state)
{
    const TestSurface lands[] = {plain, hills};
    for (size_t i = 0; i < G_N_ELEMENTS(lands); i++) {
        g_autoptr(TarnGraph) graph = two_routes(lands[i], "road", "road", ALONGSIDE);
        g_autoptr(Survey) first = survey_road(graph, "first");
        g_autoptr(Survey) spurs = survey_of(graph, "it.paths");
        assert_int_equal(spurs->breaks, 1);
        assert_between(spurs->length_m, 100, 1100);
        assert_between(spurs->grade, 0, 0.1);
        assert_between(length_beside_m(spurs, first, 20), 30, 110);
        Topology topology = topology_of(graph);
        assert_int_equal(topology.parts, 1);
        assert_between(topology.junctions, 1, 2);
    }
}

static void without_attraction_it_keeps_its_distance(void **state)
{
    g_autoptr(TarnGraph) graph =
        two_routes(plain, "road", "road",
                   JSON("waypoints" : [ [ 200, 1015 ], [ 1800, 1015 ] ], "attraction" : 0));
    g_autoptr(Survey) first = survey_road(graph, "first");
    g_autoptr(Survey) road = survey_road(graph, "it");
    assert_between(length_beside_m(road, first, 30), 0, 150);
    assert_int_equal(topology_of(graph).parts, 2);
}

static void a_way_that_exists_is_not_built_again(void **state)
{
    g_autoptr(TarnGraph) graph =
        two_routes(plain, "road", "road", JSON("waypoints" : [ [ 300, 1001 ], [ 1500, 998 ] ]));
    g_autoptr(TarnResource) product = test_fetch(graph, "it.paths");
    assert_int_equal(((const TarnShapes *)product->data)->features->len, 0);
}

static void roads_cross_at_a_junction(void **state)
{
    g_autoptr(TarnGraph) graph =
        two_routes(hills, "road", "road",
                   JSON("waypoints" : [ [ 900, 500 ], [ 1000, 1600 ] ], "attraction" : 0));
    g_autoptr(Survey) road = survey_road(graph, "it");
    Topology topology = topology_of(graph);
    assert_int_equal(topology.parts, 1);
    assert_int_equal(topology.junctions, 1);
}

static void a_road_crosses_a_railway_but_does_not_follow_it(void **state)
{
    g_autoptr(TarnGraph) graph =
        two_routes(plain, "rail", "road", JSON("waypoints" : [ [ 200, 800 ], [ 1800, 1200 ] ]));
    g_autoptr(Survey) rail = survey_road(graph, "first");
    g_autoptr(Survey) road = survey_road(graph, "it");
    assert_between(length_beside_m(road, rail, 20), 30, 80);
    assert_int_equal(topology_of(graph).parts, 2);
}

static double trench(double x, double y)
{
    return 100 + CLAMP(1.5 * (fabs(y - 1000) - 9), 0, 15);
}

static void a_new_road_leaves_the_old_bed_alone(void **state)
{
    g_autoptr(TarnGraph) graph =
        two_routes(trench, "rail", "road",
                   JSON("waypoints" : [ [ 900, 700 ], [ 1000, 1300 ] ], "falloff_m" : 60));
    g_autoptr(Survey) rail = survey_road(graph, "first");
    g_autoptr(Survey) road = survey_road(graph, "it");
    assert_true(road->lengths_m[TARN_ON_BRIDGE] > 10);
    g_autoptr(TestField) carved = test_evaluate(graph, "it", 801, 801);
    for (const TarnLinePoint *p = tarn_line_at(rail->points, 0); p <= tarn_line_end(rail->points);
         p++)
        assert_near(test_at_m(carved, p->x, p->y), p->z, 0.3);
}

static void a_branch_line_leaves_along_the_track(void **state)
{
    g_autoptr(TarnGraph) graph =
        two_routes(plain, "rail", "rail", JSON("waypoints" : [ [ 50, 1000 ], [ 1600, 1700 ] ]));
    g_autoptr(Survey) branch = survey_of(graph, "it.paths");
    const TarnLinePoint *points = tarn_line_at(branch->points, 0);
    assert_near(points->y, 1000, 0.01);
    assert_near(tarn_bearing(points, points + 1), 0, 0.01);
    assert_true(branch->radius_m >= 250);
    assert_int_equal(topology_of(graph).junctions, 1);
}

static void places_become_one_network(void **state)
{
    static const double places[][2] = {
        {300, 300}, {1700, 350}, {1650, 1700}, {350, 1600}, {1000, 1850}};
    g_autoptr(TarnGraph) graph = route_graph(
        hills, NULL, NULL, "road_network",
        JSON("places" : [ [ 300, 300 ], [ 1700, 350 ], [ 1650, 1700 ], [ 350, 1600 ], [ 1000, 1850 ] ],
             "loops" : 0, "effort" : 0.5));
    g_autoptr(Survey) roads = survey_of(graph, "it.paths");
    assert_between(roads->grade, 0, 0.1);
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        assert_between(survey_away_m(roads, places[i][0], places[i][1]), 0, 6);
    Topology tree = topology_of(graph);
    assert_int_equal(tree.parts, 1);
    assert_int_equal(tree.loops, 0);
    test_set(&graph, "it.loops=1");
    test_set(&graph, "it.attraction=0.3");
    Topology web = topology_of(graph);
    assert_int_equal(web.parts, 1);
    assert_true(web.loops > 0);
}

/* The search steps otherwise among paths, so what it found without any must not be recalled. */
static void a_route_is_the_same_whatever_was_found_before(void **state)
{
    g_autoptr(TarnGraph) graph =
        two_routes(hills, "road", "road", JSON("waypoints": [[100, 100], [400, 300]]));
    test_set(&graph, "first.waypoints=[]");
    test_set(&graph, "it.attraction=0");
    TarnGraph *apart = tarn_graph_copy(graph);
    assert_true(tarn_edit_connect(apart, "land", NULL, "it", "in", NULL));
    test_replace(&graph, apart);
    survey_free(survey_road(graph, "it"));
    int searches = tarn_route_searches();
    test_set(&graph, "first.waypoints=[[1800, 1900], [1900, 1900]]");
    survey_free(survey_road(graph, "it"));
    assert_int_equal(tarn_route_searches() - searches, 2);
    test_set(&graph, "first.waypoints=[[1800, 1900], [1950, 1950]]");
    survey_free(survey_road(graph, "it"));
    assert_int_equal(tarn_route_searches() - searches, 3); /* only the far road's own */
}

/* The node marks two sets of paths alike, its own and the existing ones, and must not mistake what
 * changed in one for the other. */
static void its_masks_follow_a_moved_road_among_others(void **state)
{
    static const char *const ports[] = {"it.surface", "it.distance", "it"};
    for (size_t i = 0; i < G_N_ELEMENTS(ports); i++) {
        g_autoptr(TarnGraph) graph =
            two_routes(plain, "road", "road", JSON("waypoints": [[100, 100], [400, 300]]));
        test_field_free(test_evaluate(graph, "it", 129, 129));
        test_field_free(test_evaluate(graph, ports[i], 129, 129));
        test_set(&graph, "it.waypoints=[[1500, 100], [1800, 300]]");
        g_autoptr(TestField) patched = test_evaluate(graph, ports[i], 129, 129);
        test_assert_fresh(graph, ports[i], patched);
    }
}

static const char *source_of(const TarnGraph *graph, const char *id, const char *port)
{
    const TarnLink *link = tarn_node_link(tarn_graph_find(graph, id), port);
    return link ? link->from : NULL;
}

static void a_layer_meets_the_routes_and_the_water_beneath_it(void **state)
{
    g_autoptr(TarnGraph) start =
        test_graph(2000, 2000,
                   JSON({"id": "land", "type": "noise"},
        {"id": "height", "type": "output", "inputs": {"in": "land"}}));
    g_autoptr(TarnGraph) graph = tarn_graph_copy(start);
    TarnSlot top = {"height", "in"};
    const char *road = tarn_layers_add(graph, "road", top, NULL);
    const char *rail = tarn_layers_add(graph, "rail", top, NULL);
    const char *lane = tarn_layers_add(graph, "road", top, NULL);
    const char *river = tarn_layers_add(graph, "river", (TarnSlot){road, "in"}, NULL);
    assert_ptr_equal(source_of(graph, rail, "existing"), road);
    assert_ptr_equal(source_of(graph, lane, "existing"), rail);
    assert_ptr_equal(source_of(graph, lane, "water"), river);

    tarn_edit_disconnect(graph, rail, "water");
    assert_true(tarn_layers_move(graph, road, top, NULL));
    assert_ptr_equal(source_of(graph, road, "existing"), lane);
    assert_null(source_of(graph, rail, "existing"));
    assert_null(source_of(graph, rail, "water"));
    tarn_layers_delete(graph, lane);
    assert_ptr_equal(source_of(graph, road, "existing"), rail);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_road_merges_rather_than_run_alongside),
        cmocka_unit_test(without_attraction_it_keeps_its_distance),
        cmocka_unit_test(a_way_that_exists_is_not_built_again),
        cmocka_unit_test(roads_cross_at_a_junction),
        cmocka_unit_test(a_road_crosses_a_railway_but_does_not_follow_it),
        cmocka_unit_test(a_new_road_leaves_the_old_bed_alone),
        cmocka_unit_test(a_branch_line_leaves_along_the_track),
        cmocka_unit_test(places_become_one_network),
        cmocka_unit_test(a_layer_meets_the_routes_and_the_water_beneath_it),
        cmocka_unit_test(a_route_is_the_same_whatever_was_found_before),
        cmocka_unit_test(its_masks_follow_a_moved_road_among_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
