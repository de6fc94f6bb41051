/* One route at a time: its limits, its choices, its faults and its cache. */
#include "tests/routes/survey.h"

#include "core/network/edit.h"
#include "nodes/routes/route.h"

#include <stdlib.h>

#define ACROSS JSON("waypoints" : [ [ 200, 1000 ], [ 1800, 1000 ] ])

static Survey *survey_with(TarnGraph **graph, const char *setting)
{
    test_set(graph, "it.%s", setting);
    return survey_road(*graph, "it");
}

static void links_end_where_they_should(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 300; i++) {
        TarnPose from = {0, 0, g_rand_double_range(random, -7, 7)};
        TarnPose to = {g_rand_double_range(random, -60, 60), g_rand_double_range(random, -60, 60),
                       g_rand_double_range(random, -7, 7)};
        TarnArcLink links[TARN_MAX_LINKS];
        int count = i % 2 ? tarn_links_to_pose(from, to, 0.05, links)
                          : tarn_links_to_place(from, to.x, to.y, 0.05, links);
        assert_true(count > 0);
        for (int k = 0; k < count; k++) {
            TarnPose pose = from;
            for (const TarnArc *arc = links[k].arcs; arc < links[k].arcs + 3; arc++) {
                assert_true(fabs(arc->curvature) <= 0.05 && arc->length_m >= 0);
                pose = tarn_pose_after(pose, arc->curvature, arc->length_m);
            }
            assert_near(hypot(pose.x - to.x, pose.y - to.y), 0, 1e-6);
            if (i % 2)
                assert_near(remainder(pose.heading - to.heading, 2 * G_PI), 0, 1e-6);
        }
    }
}

static void a_plain_is_crossed_straight_in_any_direction(void **state)
{
    g_autoptr(TarnGraph) graph = route_graph(plain, NULL, NULL, "road", ACROSS);
    static const double ends[][2] = {{1700, 130}, {1300, 510}, {2000, 2000}, {3, 2}, {0, 700}};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        test_set(&graph, "it.waypoints=[[0, 0], [%g, %g]]", ends[i][0], ends[i][1]);
        g_autoptr(Survey) road = survey_road(graph, "it");
        assert_near(road->length_m, hypot(ends[i][0], ends[i][1]), 0.01);
        assert_near(road->grade, 0, 1e-3);
    }
}

static void a_slope_is_climbed_in_switchbacks(void **state)
{
    g_autoptr(TarnGraph) graph = route_graph(hillside, NULL, NULL, "road",
                                             JSON("waypoints" : [ [ 1000, 300 ], [ 1000, 1500 ] ]));
    g_autoptr(Survey) road = survey_road(graph, "it");
    assert_between(road->length_m / (0.35 * 1200 / 0.1), 1, 1.15);
    assert_between(road->hairpins, 2, 10);
    assert_near(road->lengths_m[TARN_ON_GROUND], road->length_m, 1e-6);
    assert_near(tarn_line_at(road->points, 0)->z, hillside(1000, 300), 0.01);
    assert_near(tarn_line_end(road->points)->z, hillside(1000, 1500), 0.01);
    g_autoptr(Survey) gentle = survey_with(&graph, "grade_cost=20");
    assert_true(gentle->length_m > 1.3 * road->length_m);
}

static void odd_limits_are_kept(void **state)
{
    static const double limits[][3] = {
        {0.03, 12, 6}, {0.6, 1, 1}, {0.07, 180, 20}, {0.12, 4, 14}, {2, 400, 7}};
    g_autoptr(TarnGraph) graph = route_graph(
        hills, NULL, NULL, "road",
        JSON("waypoints" : [ [ 500, 600 ], [ 1000, 900 ], [ 1000, 900 ], [ 1250, 1400 ] ]));
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        test_set(&graph, "it.max_grade=%g", limits[i][0]);
        test_set(&graph, "it.min_radius_m=%g", limits[i][1]);
        test_set(&graph, "it.width_m=%g", limits[i][2]);
        survey_free(survey_road(graph, "it"));
    }
}

static void close_waypoints_on_a_wide_bend_need_no_loop(void **state)
{
    g_autoptr(GString) params = g_string_new("\"min_radius_m\": 200, \"waypoints\": [");
    for (int i = 0; i < 6; i++)
        g_string_append_printf(params, "[%g, %g]%s", 1000 + 400 * cos(i * 0.25),
                               1000 + 400 * sin(i * 0.25), i < 5 ? "," : "]");
    g_autoptr(TarnGraph) graph = route_graph(plain, NULL, NULL, "road", params->str);
    g_autoptr(Survey) road = survey_road(graph, "it");
    assert_near(road->length_m, 500, 3);
}

static void a_ring_closes_smoothly_and_leans_inward(void **state)
{
    g_autoptr(TarnGraph) graph = route_graph(
        plain, NULL, NULL, "road",
        JSON("waypoints" : [ [ 500, 500 ], [ 800, 500 ], [ 650, 800 ] ], "closed": true));
    g_autoptr(Survey) road = survey_road(graph, "it");
    const TarnLinePoint *first = tarn_line_at(road->points, 0);
    const TarnLinePoint *last = tarn_line_end(road->points);
    assert_memory_equal(first, last, sizeof *first);
    assert_near(remainder(tarn_bearing(first, first + 1) - tarn_bearing(last - 1, last), 2 * G_PI),
                0, 0.1);
    g_autoptr(TarnResource) product = test_fetch(graph, "it.paths");
    const GArray *knots = ((const TarnShapes *)product->data)->knots;
    double least = 0;
    for (guint i = 0; i < knots->len; i++)
        least = MIN(least, g_array_index(knots, TarnKnot, i).bank_deg);
    assert_between(least, -3.5, -1); /* it turns left */
}

static double wall(double x, double y)
{
    return 100 + 160 * exp(-pow((x - 1000) / 110, 2));
}

static double gorge(double x, double y)
{
    return 400 - wall(x, y);
}

static void tunnels_and_bridges_are_built_where_they_pay(void **state)
{
    for (TarnFooting kind = TARN_ON_BRIDGE; kind <= TARN_IN_TUNNEL; kind++) {
        bool bridge = kind == TARN_ON_BRIDGE;
        g_autoptr(TarnGraph) graph = route_graph(bridge ? gorge : wall, NULL, NULL, "road", ACROSS);
        g_autoptr(Survey) road = survey_road(graph, "it");
        assert_between(road->lengths_m[kind], 200, 420);
        assert_between(road->length_m, 1600, 1900);
        g_autoptr(TestField) carved = test_evaluate(graph, "it", 257, 257);
        g_autoptr(TestField) land = test_evaluate(graph, "land", 257, 257);
        const TarnLinePoint *middle = survey_nearest(road, 1000, 1000);
        assert_near(test_at_m(carved, middle->x, middle->y), test_at_m(land, middle->x, middle->y),
                    0);

        test_set(&graph, "it.max_bridge_m=0");
        g_autoptr(Survey) over = survey_with(&graph, "max_tunnel_m=0");
        assert_near(over->lengths_m[TARN_ON_GROUND], over->length_m, 1e-6);
        assert_true(over->length_m > 2500);
    }
}

static double disc(double x, double y)
{
    return hypot(x - 1000, y - 1000) < 300;
}

static double northern_band(double x, double y)
{
    return fabs(y - 1250) < 60;
}

static double river(double x, double y)
{
    return fabs(x - 1000) < (fabs(y - 1300) < 80 ? 15 : 90) ? 3 : 0;
}

static void masks_and_water_steer_it(void **state)
{
    g_autoptr(TarnGraph) avoiding = route_graph(plain, disc, "avoid", "road", ACROSS);
    g_autoptr(Survey) round = survey_road(avoiding, "it");
    assert_between(survey_away_m(round, 1000, 1000), 296, 340);

    g_autoptr(TarnGraph) preferring = route_graph(plain, northern_band, "prefer", "road", ACROSS);
    g_autoptr(Survey) drawn = survey_road(preferring, "it");
    assert_between(survey_away_m(drawn, 1000, 1250), 0, 60);

    g_autoptr(TarnGraph) wet = route_graph(plain, river, "water", "road", ACROSS);
    g_autoptr(Survey) bridged = survey_road(wet, "it");
    const TarnLinePoint *middle = survey_nearest(bridged, 1000, 1300);
    assert_near(middle->y, 1300, 80);
    assert_between(middle->z, 104, 108);
    assert_between(bridged->lengths_m[TARN_ON_BRIDGE], 30, 90);
}

static double strait(double x, double y)
{
    return 0.08 * (fabs(x - 1000) - 300);
}

static void the_sea_is_bridged(void **state)
{
    g_autoptr(TarnGraph) graph = route_graph(strait, NULL, NULL, "road", ACROSS);
    g_autoptr(Survey) road = survey_road(graph, "it");
    assert_between(road->lengths_m[TARN_ON_BRIDGE], 595, 660);
    assert_between(survey_nearest(road, 1000, 1000)->z, 2, 6);
}

static void curviness_lengthens_it(void **state)
{
    g_autoptr(TarnGraph) graph = route_graph(hills, NULL, NULL, "road", ACROSS);
    g_autoptr(Survey) straight = survey_with(&graph, "curviness=0");
    g_autoptr(Survey) winding = survey_with(&graph, "curviness=0.5");
    assert_true(straight->radius_m > 1.3 * winding->radius_m);
    g_autoptr(TarnGraph) level = route_graph(plain, NULL, NULL, "road", ACROSS);
    g_autoptr(Survey) wandering = survey_with(&level, "curviness=1");
    assert_between(wandering->length_m, 1650, 2600);
}

static void a_railway_sweeps_over_and_through(void **state)
{
    g_autoptr(TarnGraph) graph = route_graph(hills, NULL, NULL, "rail", ACROSS);
    g_autoptr(Survey) rail = survey_road(graph, "it");
    assert_between(rail->grade, 0, 0.025);
    assert_true(rail->radius_m >= 250);
    assert_true(rail->lengths_m[TARN_ON_BRIDGE] + rail->lengths_m[TARN_IN_TUNNEL] > 50);
}

static void expect_fault(TestSurface land, const char *params, const char *leg, const char *limit)
{
    g_autoptr(TarnGraph) graph = route_graph(land, NULL, NULL, "road", params);
    g_autoptr(GError) error = NULL;
    assert_null(test_try_fetch(graph, "it.paths", &error));
    test_assert_contains(error->message, leg);
    test_assert_contains(error->message, limit);
}

static double cliff(double x, double y)
{
    return x < 1000 ? 100 : 700;
}

/* clang-format off */
static void a_fault_names_the_leg_and_the_limit(void **state)
{
    expect_fault(hillside,
                 JSON("waypoints": [[100, 100], [900, 100], [900, 1900]], "max_grade": 0.002),
                 "leg 2, from waypoint 2 to 3", "max_grade = 0.002");
    expect_fault(plain,
                 JSON("waypoints": [[100, 100], [1900, 1000], [100, 1900]], "min_radius_m": 3000),
                 "leg 1", "min_radius_m = 3000");
    expect_fault(strait, ACROSS ", \"max_bridge_m\": 200, \"max_tunnel_m\": 0", "leg 1",
                 "max_bridge_m = 200");
    expect_fault(cliff, ACROSS ", \"max_bridge_m\": 0, \"max_tunnel_m\": 0, \"effort\": 0.25",
                 "leg 1", "max_grade = 0.1");
    expect_fault(plain, JSON("waypoints": [[100, 100], [2500, 100]]), "Waypoint 2", "outside");
}
/* clang-format on */

static void moving_a_waypoint_searches_only_its_legs(void **state)
{
    static const char waypoints[] =
        "it.waypoints=[[100, 300], [500, 500], [900, %d], [1300, 500], [1800, 900]]";
    g_autoptr(TarnGraph) graph = route_graph(hills, NULL, NULL, "road", ACROSS);
    test_set(&graph, waypoints, 400);
    g_autoptr(Survey) before = survey_road(graph, "it");
    int searches = tarn_route_searches();
    test_set(&graph, waypoints, 450);
    g_autoptr(Survey) after = survey_road(graph, "it");
    assert_int_equal(tarn_route_searches() - searches, 2);
    test_set(&graph, "it.falloff_m=9");
    survey_free(survey_with(&graph, "bank_deg=1"));
    assert_int_equal(tarn_route_searches() - searches, 2);

    /* What is pieced together from the cache is what a fresh search gives. */
    survey_free(survey_with(&graph, "avoid_cost=201"));
    g_autoptr(Survey) fresh = survey_with(&graph, "bank_deg=3.5");
    assert_int_equal(tarn_route_searches() - searches, 6);
    assert_int_equal(fresh->points->len, after->points->len);
    assert_memory_equal(fresh->points->data, after->points->data,
                        fresh->points->len * sizeof(TarnLinePoint));
}

static void a_change_of_section_keeps_the_paths(void **state)
{
    static const char *const changes[] = {"rut_m=0.2", "rut_gauge_m=2", "bed_m=1", "meshes=none"};
    g_autoptr(TarnGraph) graph = route_graph(plain, NULL, NULL, "road", ACROSS);
    g_autoptr(TarnResource) before = test_fetch(graph, "it.paths");
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        test_set(&graph, "it.%s", changes[i]);
        g_autoptr(TarnResource) after = test_fetch(graph, "it.paths");
        assert_ptr_equal(after, before);
    }
}

static void a_route_made_editable_keeps_its_limits(void **state)
{
    static const struct {
        TestSurface land;
        const char *type, *params;
    } routes[] = {
        {hillside, "road", JSON("waypoints": [[1000, 300], [1000, 900]])},
         {hills, "road",
          JSON("waypoints": [[100, 300], [900, 450], [1800, 900]], "max_grade": 0.05)},
               {hills, "road", JSON("waypoints": [[100, 300], [900, 450]], "type": "trail")},
                {hills, "rail", JSON("waypoints": [[100, 300], [1800, 900]])},
                };
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++) {
        g_autoptr(TarnGraph) graph =
            route_graph(routes[i].land, NULL, NULL, routes[i].type, routes[i].params);
        const TarnNode *route = tarn_graph_find(graph, "it");
        g_autoptr(TarnResource) found = test_fetch(graph, "it.paths");
        g_autoptr(TarnGraph) edited = tarn_graph_copy(graph);
        assert_true(tarn_edit_make_editable(edited, "it", found->data, "network", NULL));
        tarn_graph_seal(edited);
        test_set(&edited, "it.grid=33");
        g_autoptr(Survey) made = survey_of(edited, "it.paths");
        size_t points = tarn_value_length(tarn_node_value(tarn_graph_find(edited, "it"), "points"));
        assert_between(made->grade, 0, tarn_node_number(route, "max_grade"));
        assert_between(1 / made->radius_m, 0, 1 / tarn_node_number(route, "min_radius_m"));
        assert_true(made->length_m / (double)points > made->radius_m / 10);
    }
}

static double worst_gap_m(const TarnGraph *graph, const Survey *road, int size)
{
    g_autoptr(TestField) carved = test_evaluate(graph, "it", size, size);
    TarnGround ground = {carved->grid, {carved->step_m[0], carved->step_m[1]}, carved->samples};
    double worst_m = 0;
    for (guint i = 0; i < road->points->len; i++) {
        const TarnLinePoint *p = tarn_line_at(road->points, i);
        const TarnFooting *footing = &g_array_index(road->footings, TarnFooting, i);
        if (*footing == TARN_ON_GROUND)
            worst_m = MAX(worst_m, fabs(tarn_ground_at(&ground, p->x, p->y) - p->z));
    }
    return worst_m;
}

static double knoll(double x, double y)
{
    return 100 + 230 * exp(-pow(hypot(x - 1000, y - 1000) / 420, 2)) + 0.2 * hills(x, y);
}

/* The way down would like to be the way up. */
static void the_carved_ground_meets_a_road_that_comes_back(void **state)
{
    g_autoptr(TarnGraph) graph =
        route_graph(knoll, NULL, NULL, "road",
                    JSON("waypoints" : [ [ 300, 900 ], [ 1000, 1000 ], [ 300, 1000 ] ]));
    g_autoptr(Survey) road = survey_road(graph, "it");
    int searches = tarn_route_searches();
    assert_between(worst_gap_m(graph, road, 769), 0, 0.5);
    assert_between(worst_gap_m(graph, road, 1025), 0, 0.5);
    assert_int_equal(tarn_route_searches(), searches); /* every size has the same route */
}

/* Counts the places where a road crosses itself, each of which must be a flyover or on the level.
 */
static void count_crossings(const Survey *road, int *flyovers, int *level)
{
    *flyovers = *level = 0;
    const TarnFooting *footings = &g_array_index(road->footings, TarnFooting, 0);
    for (guint i = 0; i + 1 < road->points->len; i++)
        for (guint k = i + 2; k + 1 < road->points->len; k++) {
            const TarnLinePoint *a = tarn_line_at(road->points, i);
            const TarnLinePoint *b = tarn_line_at(road->points, k);
            double shares[2];
            if (!tarn_chords_cross(a, a + 1, b, b + 1, shares))
                continue;
            double gap_m = tarn_point_between(a, a + 1, shares[0]).z -
                           tarn_point_between(b, b + 1, shares[1]).z;
            bool meets = fabs(gap_m) < 0.25;
            assert_true(meets || fabs(gap_m) >= 5);
            assert_true(meets || footings[gap_m > 0 ? i : k] == TARN_ON_BRIDGE ||
                        footings[gap_m > 0 ? k : i] == TARN_IN_TUNNEL);
            (*(meets ? level : flyovers))++;
        }
}

static void a_road_crosses_itself_with_headroom_or_on_the_level(void **state)
{
    static const TestSurface lands[] = {plain, hills, knoll};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(lands); i++) {
        g_autoptr(TarnGraph) graph = route_graph(
            lands[i / 2], NULL, NULL, "road",
            JSON("waypoints" : [ [ 300, 300 ], [ 700, 700 ], [ 700, 300 ], [ 300, 700 ] ]));
        if (i % 2) {
            test_set(&graph, "it.max_bridge_m=0");
            test_set(&graph, "it.max_tunnel_m=0");
        }
        g_autoptr(Survey) road = survey_road(graph, "it");
        int counts[2];
        count_crossings(road, &counts[0], &counts[1]);
        assert_int_equal(counts[!(i % 2)], 0);
        assert_true(counts[i % 2] > 0 || lands[i / 2] != plain);
        assert_between(worst_gap_m(graph, road, 641), 0, 0.5);
    }
}

static double steep_hillside(double x, double y)
{
    return 100 + 0.4 * y;
}

static void wide_hairpins_need_no_spirals(void **state)
{
    g_autoptr(TarnGraph) graph =
        route_graph(steep_hillside, NULL, NULL, "road",
                    JSON("waypoints" : [ [ 1000, 200 ], [ 1000, 1800 ] ], "max_grade" : 0.08, "min_radius_m" : 70));
    g_autoptr(Survey) road = survey_road(graph, "it");
    assert_false(tarn_line_crosses_itself(road->points));
}

static void a_type_brings_the_limits_that_are_not_set(void **state)
{
    g_autoptr(TarnGraph) graph =
        route_graph(hills, NULL, NULL, "road", ACROSS ", \"type\": \"highway\"");
    g_autoptr(Survey) highway = survey_road(graph, "it");
    assert_between(highway->grade, 0, 0.06);
    assert_true(highway->radius_m >= 200);
    test_set(&graph, "it.width_m=7");
    test_set(&graph, "it.type=trail");
    const TarnNode *trail = tarn_graph_find(graph, "it");
    assert_near(tarn_node_number(trail, "max_grade"), 0.22, 0);
    assert_near(tarn_node_number(trail, "width_m"), 7, 0);
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void a_real_mountain_road_keeps_to_the_ground(void **state)
{
    g_autofree char *path = test_data_path("dem/bigtujunga_srtm_30m.tif");
    g_autoptr(TarnGraph) graph = test_graph(
        35880, 19260,
        JSON({"id": "land", "type": "import", "params": {"path": "%s"}},
             {"id": "it", "type": "road", "inputs": {"in": "land"},
              "params": {"waypoints": [[8000, 5000], [12000, 9000]], "max_grade": 0.08, "min_radius_m": 20}}),
                          path);
    g_autoptr(Survey) road = survey_road(graph, "it");
    assert_between(road->lengths_m[TARN_ON_GROUND] / road->length_m, 0.7, 1.001);
    g_autoptr(TestField) land = test_evaluate(graph, "land", 1197, 643);
    TarnGround ground = {land->grid, {30, 30}, land->samples};
    g_autofree double *depths = g_new(double, road->points->len);
    for (guint i = 0; i < road->points->len; i++) {
        const TarnLinePoint *p = tarn_line_at(road->points, i);
        depths[i] = fabs(p->z - tarn_ground_at(&ground, p->x, p->y));
    }
    qsort(depths, road->points->len, sizeof(double), by_value);
    assert_between(depths[road->points->len / 2], 0, 3);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_end_where_they_should),
        cmocka_unit_test(a_plain_is_crossed_straight_in_any_direction),
        cmocka_unit_test(a_slope_is_climbed_in_switchbacks),
        cmocka_unit_test(odd_limits_are_kept),
        cmocka_unit_test(close_waypoints_on_a_wide_bend_need_no_loop),
        cmocka_unit_test(a_ring_closes_smoothly_and_leans_inward),
        cmocka_unit_test(tunnels_and_bridges_are_built_where_they_pay),
        cmocka_unit_test(masks_and_water_steer_it),
        cmocka_unit_test(the_sea_is_bridged),
        cmocka_unit_test(curviness_lengthens_it),
        cmocka_unit_test(a_railway_sweeps_over_and_through),
        cmocka_unit_test(a_fault_names_the_leg_and_the_limit),
        cmocka_unit_test(moving_a_waypoint_searches_only_its_legs),
        cmocka_unit_test(a_change_of_section_keeps_the_paths),
        cmocka_unit_test(a_route_made_editable_keeps_its_limits),
        cmocka_unit_test(the_carved_ground_meets_a_road_that_comes_back),
        cmocka_unit_test(a_road_crosses_itself_with_headroom_or_on_the_level),
        cmocka_unit_test(wide_hairpins_need_no_spirals),
        cmocka_unit_test(a_type_brings_the_limits_that_are_not_set),
        cmocka_unit_test(a_real_mountain_road_keeps_to_the_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
