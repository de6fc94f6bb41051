/* The river node, on ground whose drainage is known. */
#include "tests/water/scenes.h"

#include "core/geometry/bezier.h"

static double heading_deg, grade, hollow_m;

static double tilted(double x, double y)
{
    double angle = heading_deg * G_PI / 180;
    return 1500 - grade * (x * cos(angle) + y * sin(angle));
}

/* It falls to the west, with a level step in the middle that holds a hollow. */
static double valley(double x, double y)
{
    double fall_m = 0.05 * (MIN(x, 1500) + MAX(x - 2500, 0));
    return 100 + fall_m + 0.2 * MAX(fabs(y - 2000) - 300 * (fabs(x - 2000) < 500), 0) -
           hollow_m * MAX(1 - pow(hypot(x - 2000, y - 2000) / 250, 2), 0);
}

static double shore(double x, double y)
{
    return 0.05 * (x - 1000) + 0.1 * fabs(y - 2000);
}

static TarnGraph *rivers_on(TestSurface surface, const char *params)
{
    TarnGraph *graph = on_surface(4000, surface, "river", params);
    test_set(&graph, "it.grid=257");
    tarn_engine_clear_cache(test_engine()); /* the surfaces here change */
    return graph;
}

static GArray *stations_of(const TarnShapes *paths, guint feature)
{
    const TarnFeature *path = tarn_shapes_feature(paths, feature);
    return tarn_path_stations(tarn_path_knots(paths, path), path->count, 4);
}

static const TarnKnot *end_of(const TarnShapes *paths, guint feature)
{
    const TarnFeature *path = tarn_shapes_feature(paths, feature);
    return tarn_path_knots(paths, path) + path->count - 1;
}

static const char *ending_of(const TarnShapes *paths, guint feature)
{
    return tarn_object_text(tarn_shapes_feature(paths, feature)->attributes, "ends");
}

static bool goes_on(const TarnShapes *paths, guint feature)
{
    return g_str_equal(ending_of(paths, feature), "junction") ||
           g_str_equal(ending_of(paths, feature), "river");
}

static bool coincide(const TarnKnot *a, const TarnKnot *b)
{
    return a->at[0] == b->at[0] && a->at[1] == b->at[1] && a->at[2] == b->at[2];
}

static double side_of(const double *a, const double *b, const double *c)
{
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static void assert_no_crossings(const TarnShapes *paths)
{
    g_autoptr(GPtrArray) spans = g_ptr_array_new();
    for (guint i = 0; i < paths->features->len; i++)
        for (const TarnKnot *knot = tarn_path_knots(paths, tarn_shapes_feature(paths, i));
             knot < end_of(paths, i); knot++)
            g_ptr_array_add(spans, (void *)knot);
    for (guint i = 0; i < spans->len; i++)
        for (guint k = 0; k < i; k++) {
            const TarnKnot *a = spans->pdata[i];
            const TarnKnot *b = spans->pdata[k];
            if (side_of(a[0].at, a[1].at, b[0].at) * side_of(a[0].at, a[1].at, b[1].at) < 0 &&
                side_of(b[0].at, b[1].at, a[0].at) * side_of(b[0].at, b[1].at, a[1].at) < 0)
                test_fail("Spans %u and %u cross at %g, %g", k, i, a->at[0], a->at[1]);
        }
}

/* No bed rises, no river narrows or crosses another, and each goes on from where one joins it. */
static void assert_sound(const TarnShapes *paths)
{
    for (guint i = 0; i < paths->features->len; i++) {
        g_autoptr(GArray) stations = stations_of(paths, i);
        for (guint k = 1; k < stations->len; k++) {
            const TarnStation *here = &g_array_index(stations, TarnStation, k);
            assert_true(here->at[2] <= here[-1].at[2] + 1e-9);
            assert_true(here->width_m >= here[-1].width_m - 1e-4);
        }
        /* Two rivers may also meet at their mouth. */
        int onward = 0;
        for (guint k = 0; k < paths->features->len; k++)
            onward +=
                coincide(end_of(paths, i), tarn_path_knots(paths, tarn_shapes_feature(paths, k))) +
                (!goes_on(paths, k) && coincide(end_of(paths, i), end_of(paths, k)));
        assert_int_equal(onward, 1);
    }
    assert_no_crossings(paths);
}

static double sinuosity(const TarnShapes *paths)
{
    g_autoptr(GArray) stations = stations_of(paths, 0);
    const TarnStation *first = &g_array_index(stations, TarnStation, 0);
    const TarnStation *last = first + stations->len - 1;
    return last->distance_m / hypot(last->at[0] - first->at[0], last->at[1] - first->at[1]);
}

static void a_river_runs_down_a_slope_in_any_direction(void **state)
{
    static const double headings_deg[] = {0, 12, 22.5, 33, 45, 70};
    grade = 0.15;
    for (size_t i = 0; i < G_N_ELEMENTS(headings_deg); i++) {
        heading_deg = headings_deg[i];
        g_autoptr(TarnGraph) graph = rivers_on(tilted, JSON({"sources": [[203, 307]]}));
        g_autoptr(TarnResource) found = test_fetch(graph, "it.paths");
        const TarnShapes *paths = found->data;
        assert_int_equal(paths->features->len, 1);
        assert_sound(paths);
        const double *start = g_array_index(paths->knots, TarnKnot, 0).at;
        const double *end = end_of(paths, 0)->at;
        assert_true(start[0] == 203 && start[1] == 307);
        assert_near(MAX(end[0], end[1]), 4000, 1e-6);
        assert_string_equal(ending_of(paths, 0), "edge");
        assert_near(atan2(end[1] - start[1], end[0] - start[0]) * 180 / G_PI, heading_deg, 4);
        assert_between(sinuosity(paths), 1, 1.03);
    }
}

static void it_meanders_on_a_plain(void **state)
{
    grade = 0.002;
    heading_deg = 0;
    g_autoptr(TarnGraph) graph = rivers_on(tilted, JSON({"sources": [[0, 2000]], "spring_km2": 5}));
    g_autoptr(TarnResource) found = test_fetch(graph, "it.paths");
    assert_sound(found->data);
    assert_between(sinuosity(found->data), 1.3, 2.5);
    /* No bend is so tight that its inner bank folds. */
    g_autoptr(GArray) stations = stations_of(found->data, 0);
    for (guint i = 0; i < stations->len; i++) {
        const TarnStation *here = &g_array_index(stations, TarnStation, i);
        assert_between(fabs(here->curvature) * here->width_m, 0, 1);
    }
    test_set(&graph, "it.meander=0");
    g_autoptr(TarnResource) straight = test_fetch(graph, "it.paths");
    assert_between(sinuosity(straight->data), 1, 1.01);
}

static void it_runs_through_a_shallow_hollow_and_ends_in_a_deep_one(void **state)
{
    hollow_m = 9.5;
    g_autoptr(TarnGraph) shallow = rivers_on(valley, JSON({"sources": [[3800, 2000]]}));
    g_autoptr(TarnResource) through = test_fetch(shallow, "it.paths");
    assert_sound(through->data);
    assert_near(end_of(through->data, 0)->at[0], 0, 0);
    g_autoptr(TestField) dry = square(shallow, "it.water", 257);
    assert_between(test_summary(dry).mean, 1e-4, 0.005);

    hollow_m = 10.5;
    g_autoptr(TarnGraph) deep = rivers_on(valley, JSON({"sources": [[3800, 2000]]}));
    g_autoptr(TarnResource) ended = test_fetch(deep, "it.paths");
    assert_sound(ended->data);
    assert_string_equal(ending_of(ended->data, 0), "lake");
    assert_near(end_of(ended->data, 0)->at[0], 2000, 16);
    g_autoptr(TestField) depth = square(deep, "it.water_depth", 257);
    assert_near(test_at_m(depth, 2000, 2125), 175 - valley(2000, 2125), 0.05);

    test_set(&deep, "it.lakes=through");
    g_autoptr(TarnResource) onward = test_fetch(deep, "it.paths");
    assert_sound(onward->data);
    assert_near(end_of(onward->data, 0)->at[0], 0, 0);
    TarnNearest outlet;
    assert_true(tarn_paths_nearest(onward->data, 1650, 2000, 300, &outlet));
    assert_near(outlet.station.at[2], 175 - 1 - 0.5 - 0.06 * outlet.station.width_m, 0.1);
}

static void tributaries_join_and_end_in_the_sea(void **state)
{
    g_autoptr(TarnGraph) graph =
        rivers_on(shore, JSON({"sources": [[3900, 2000], [3000, 3000]], "spring_km2": 4}));
    g_autoptr(TarnResource) found = test_fetch(graph, "it.paths");
    const TarnShapes *paths = found->data;
    assert_sound(paths);
    assert_int_equal(paths->features->len, 3);
    assert_string_equal(ending_of(paths, 1), "sea");
    assert_string_equal(ending_of(paths, 2), "river");
    assert_near(end_of(paths, 2)->at[0], 2500, 80);
    assert_near(end_of(paths, 1)->at[0], 1000, 32);
    /* The springs, and the land above the two slopes that lead to the mouth. */
    double catchment_km2 = 8 + 3 * 4 - 1 * 2;
    assert_near(end_of(paths, 1)->width_m, 6 * pow(catchment_km2, 0.4), 0.3);
}

static void the_bed_is_carved_and_holds_flowing_water(void **state)
{
    enum { SIDE = 801 };
    g_autoptr(TarnGraph) graph =
        rivers_on(shore, JSON({"sources": [[3900, 2300]], "width_m": 40, "widening": 0}));
    g_autoptr(TarnResource) found = test_fetch(graph, "it.paths");
    g_autoptr(TestField) carved = square(graph, "it", SIDE);
    g_autoptr(TestField) change = change_of(graph, SIDE);
    g_autoptr(TestField) depth = square(graph, "it.water_depth", SIDE);
    g_autoptr(TestField) east = square(graph, "it.velocity_east", SIDE);
    g_autoptr(TestField) water = square(graph, "it.water", SIDE);
    assert_near(test_summary(change).most, 0, 0);
    for (int x = 1200; x < 3500; x += 100) {
        TarnNearest bed;
        assert_true(tarn_paths_nearest(found->data, x, 2000, 3, &bed));
        assert_near(test_at_m(carved, x, 2000), bed.station.at[2], 0.05);
        assert_near(test_at_m(depth, x, 2000), 0.5 + 0.06 * 40, 0.05);
        assert_between(test_at_m(east, x, 2000), -3.5, -3);
        assert_near(test_at_m(water, x, 2015), 1, 1e-4);
        assert_near(test_at_m(depth, x, 2030), 0, 0);
        assert_true(test_at_m(change, x, 2025) < -0.5);
        assert_near(test_at_m(change, x, 2100), 0, 0);
    }
    test_set(&graph, "it.path_at=edges");
    g_autoptr(TestField) same = square(graph, "it", SIDE);
    assert_near(test_at_m(same, 2000, 2000), test_at_m(carved, 2000, 2000), 1e-3);
    /* A preview too coarse for the river shows as much water. */
    assert_near(summary_of(graph, "it.water", 65).volume / test_summary(water).volume, 1, 0.05);
}

static void found_rivers_make_a_sound_network(void **state)
{
    static const char *const settings[] = {"land.height_m=1500", "it.lakes=through",
                                           "land.height_m=40", "it.meander=1", "land.height_m=0"};
    g_autoptr(TarnGraph) graph = on_mountains(7, "river", JSON({"grid": 257, "count": 40}));
    test_set(&graph, "land.base_m=50");
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        test_set(&graph, "%s", settings[i]);
        g_autoptr(TarnResource) found = test_fetch(graph, "it.paths");
        const TarnShapes *paths = found->data;
        assert_sound(paths);
        int rivers = 0;
        for (guint k = 0; k < paths->features->len; k++)
            rivers += !g_str_equal(ending_of(paths, k), "junction");
        assert_between(rivers, 36, 40); /* a larger one may have wandered over a source */
    }
}

static double at_sea_level(double x, double y)
{
    return 0;
}

/* Ties between equal heights would lead all the water along the grid, in parallel. */
static void a_level_plain_gathers_its_rain(void **state)
{
    g_autoptr(TarnGraph) graph = rivers_on(at_sea_level, JSON({"count": 1}));
    g_autoptr(TarnResource) found = test_fetch(graph, "it.paths");
    GVariant *attributes = tarn_shapes_feature(found->data, 0)->attributes;
    assert_between(tarn_value_as_number(tarn_object_get(attributes, "catchment_km2")), 1, 16);
}

static void a_source_that_gives_no_river_is_explained(void **state)
{
    g_autoptr(TarnGraph) graph =
        rivers_on(shore, JSON({"sources": [[3000, 2000], [200, 2000], [2000, 2000]]}));
    g_autoptr(TarnResource) found = test_fetch(graph, "it.paths");
    assert_int_equal(((TarnShapes *)found->data)->features->len, 1);
    test_assert_contains(g_array_index(found->notes, TarnNote, 0).text, "Source 2 lies in the sea");
    test_assert_contains(g_array_index(found->notes, TarnNote, 1).text,
                         "Source 3 lies on another river");
    test_set(&graph, "it.sources=[[3000, 2000], [4001, 5]]");
    test_assert_fetch_fault(graph, "it.paths", "Source 2, at 4001, 5, lies outside the world");
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static TarnGraph *andorra(void)
{
    g_autofree char *dem = test_data_path("dem/N42E001.hgt");
    g_autofree char *lines = test_data_path("vectors/andorra_rivers.geojson");
    g_autoptr(GError) error = NULL;
    TarnGraph *graph = tarn_project_from_file(dem, "/", &error);
    assert_no_error(error);
    tarn_edit_add_node(graph, "river", "it", NULL);
    tarn_edit_add_node(graph, "import_vector", "real", NULL);
    assert_true(tarn_edit_connect(graph, "dem", NULL, "it", "in", NULL));
    graph = tarn_graph_seal(graph);
    test_set(&graph, "dem.path=%s", dem);
    test_set(&graph, "real.path=%s", lines);
    return graph;
}

static void found_rivers_follow_the_real_ones(void **state)
{
    g_autoptr(TarnGraph) graph = andorra();
    test_set(&graph, "it.count=300");
    test_set(&graph, "it.lakes=through");
    g_autoptr(TarnResource) found = test_fetch(graph, "it.paths");
    g_autoptr(TarnResource) mapped = test_fetch(graph, "real.paths");
    const TarnShapes *real = mapped->data;
    g_autoptr(GArray) distances = g_array_new(FALSE, FALSE, sizeof(double));
    double near = 0;
    for (guint i = 0; i < real->features->len; i++) {
        const TarnFeature *line = tarn_shapes_feature(real, i);
        if (g_strcmp0(tarn_object_text(line->attributes, "waterway"), "river") != 0)
            continue;
        for (const TarnKnot *knot = tarn_path_knots(real, line); knot <= end_of(real, i); knot++) {
            TarnNearest nearest;
            double away_m = tarn_paths_nearest(found->data, knot->at[0], knot->at[1], 500, &nearest)
                                ? nearest.away_m
                                : 500;
            g_array_append_val(distances, away_m);
            near += away_m < 200;
        }
    }
    assert_true(distances->len > 500);
    g_array_sort(distances, compare_doubles);
    double median_m = g_array_index(distances, double, distances->len / 2);
    print_message("median %.0f m, %.1f%% within 200 m\n", median_m, 100 * near / distances->len);
    assert_between(median_m, 0, 54); /* half a sample */
    assert_between(near / distances->len, 0.9, 1);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_river_runs_down_a_slope_in_any_direction),
        cmocka_unit_test(it_meanders_on_a_plain),
        cmocka_unit_test(it_runs_through_a_shallow_hollow_and_ends_in_a_deep_one),
        cmocka_unit_test(tributaries_join_and_end_in_the_sea),
        cmocka_unit_test(the_bed_is_carved_and_holds_flowing_water),
        cmocka_unit_test(found_rivers_make_a_sound_network),
        cmocka_unit_test(found_rivers_follow_the_real_ones),
        cmocka_unit_test(a_level_plain_gathers_its_rain),
        cmocka_unit_test(a_source_that_gives_no_river_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
