/* Masks, distances, profiles and polygon work, against closed forms and a search of every edge. */
#include "tests/library/library.h"

static void add_box(TarnShapes *areas, double west, double south, double east, double north,
                    bool hole)
{
    tarn_shapes_add_ring(
        areas, (TarnCorner[]){{west, south}, {east, south}, {east, north}, {west, north}}, 4, hole);
}

static void add_named_box(TarnShapes *areas, const char *json, double west, double south,
                          double east, double north)
{
    g_autoptr(GVariant) attributes = tarn_json_parse(json, -1, NULL);
    g_autofree char *id = g_strdup_printf("box%u", areas->features->len);
    tarn_shapes_add_area(areas, id, attributes);
    add_box(areas, west, south, east, north, false);
}

/* Takes the shapes. */
static TarnGraph *graph_of(TarnShapes *shapes, const char *type, const char *params)
{
    const char *kind = tarn_data_type_name(shapes->type);
    bool filters = g_str_equal(type, "edge_profile");
    return test_graph(
        WORLD_M, WORLD_M,
        "{\"id\": \"ground\", \"type\": \"_surface\", \"params\": {\"which\": %d}},"
        "{\"id\": \"shapes\", \"type\": \"_%s\", \"params\": {\"which\": %d}},"
        "{\"id\": \"it\", \"type\": \"%s\", \"params\": %s, \"inputs\": {\"%s\": \"shapes\"%s}}",
        test_surface(ramp), kind, test_shapes(shapes), type, params,
        g_str_equal(type, "enclose") ? "paths" : "shapes", filters ? ", \"in\": \"ground\"" : "");
}

static double area_of(const TarnGraph *graph, guint features)
{
    g_autoptr(TarnResource) product = test_fetch(graph, "it");
    const TarnShapes *areas = product->data;
    double sum = 0;
    assert_int_equal(areas->features->len, features);
    for (guint i = 0; i < areas->rings->len; i++) {
        const TarnRing *ring = &g_array_index(areas->rings, TarnRing, i);
        sum += tarn_ring_area_m2(tarn_ring_corners(areas, ring), ring->count);
    }
    return sum;
}

static double volume_of(const TarnGraph *graph, int side)
{
    g_autoptr(TestField) mask = test_evaluate(graph, "it", side, side);
    assert_true(test_summary(mask).least >= 0 && test_summary(mask).most <= 1);
    return test_summary(mask).volume;
}

static double to_box(double x, double y, double half_m)
{
    double east = fabs(x - MIDDLE_M) - half_m;
    double north = fabs(y - MIDDLE_M) - half_m;
    return hypot(MAX(east, 0), MAX(north, 0)) + MIN(MAX(east, north), 0);
}

static double to_frame(double x, double y)
{
    return MAX(to_box(x, y, 2048), -to_box(x, y, 512));
}

/* Four pieces that overlap or only touch, with corners on samples and a hole between them. */
static TarnShapes *frame_in_pieces(void)
{
    TarnShapes *areas = tarn_shapes_new(TARN_DATA_AREAS);
    add_named_box(areas, JSON({"kind": "Green", "hole": 1}), 2048, 2048, 6144, 3584);
    add_named_box(areas, JSON({"kind": "bunker", "hole": "2"}), 2048, 4608, 6144, 6144);
    add_named_box(areas, JSON({"kind": "pot bunker", "hole": 12, "tags": ["deep", "old"]}), 2048,
                               3584, 3584, 4608);
    add_named_box(areas, JSON({"kind": null}), 4608, 3000, 6144, 5000);
    return areas;
}

static TarnShapes *frame(void)
{
    TarnShapes *areas = tarn_shapes_new(TARN_DATA_AREAS);
    add_named_box(areas, "{}", 2048, 2048, 6144, 6144);
    add_box(areas, 3584, 3584, 4608, 4608, true);
    return areas;
}

static void the_distance_to_a_frame_is_exact(void **state)
{
    g_autoptr(TarnGraph) whole = graph_of(frame(), "outline_mask", JSON({"reach_m": 9000}));
    g_autoptr(TarnGraph) pieces =
        graph_of(frame_in_pieces(), "outline_mask", JSON({"reach_m": 9000}));
    assert_matches(evaluate(whole, "it.distance"), to_frame, 0, 2e-3);
    assert_matches(evaluate(pieces, "it.distance"), to_frame, 0, 2e-3);
    assert_matches(test_evaluate(whole, "it.distance", 1100, 40), to_frame, 0, 2e-3);
}

static GArray *star; /* TarnCorner */

static double to_star(double x, double y)
{
    double least = INFINITY;
    bool inside = false;
    for (guint i = 0; i < star->len; i++) {
        TarnCorner a = g_array_index(star, TarnCorner, i);
        TarnCorner b = g_array_index(star, TarnCorner, (i + 1) % star->len);
        double along[] = {b.x - a.x, b.y - a.y};
        double t = ((x - a.x) * along[0] + (y - a.y) * along[1]) /
                   (along[0] * along[0] + along[1] * along[1]);
        t = CLAMP(t, 0, 1);
        least = fmin(least, hypot(a.x + t * along[0] - x, a.y + t * along[1] - y));
        inside ^= (a.y > y) != (b.y > y) && x < a.x + (y - a.y) * along[0] / along[1];
    }
    return MIN(least, 700) * (inside ? -1 : 1);
}

/* The larger has more edges in a block than one pass takes. */
static void a_ragged_outline_equals_a_search_and_its_tiles(void **state)
{
    static const int cases[][3] = {{300, 1200, 60}, {20000, 17, 17}};
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        g_autoptr(GArray) corners = star = g_array_new(FALSE, FALSE, sizeof(TarnCorner));
        for (int i = 0; i < cases[c][0]; i++) {
            double angle = 2 * G_PI * i / cases[c][0];
            double radius_m =
                3500 + 1500 * sin(5 * angle) + g_rand_double(random) * 3e5 / cases[c][0];
            g_array_append_vals(
                corners,
                &(TarnCorner){MIDDLE_M + radius_m * cos(angle), MIDDLE_M + radius_m * sin(angle)},
                1);
        }
        TarnShapes *areas = tarn_shapes_new(TARN_DATA_AREAS);
        tarn_shapes_add_area(areas, "star", NULL);
        tarn_shapes_add_ring(areas, (TarnCorner *)(void *)corners->data, corners->len, false);
        g_autoptr(TarnGraph) graph = graph_of(areas, "outline_mask", JSON({"reach_m": 700}));
        TarnGrid grid = {cases[c][1], cases[c][2]};
        assert_matches(test_evaluate(graph, "it.distance", grid.width, grid.height), to_star, 0,
                       3e-3);
        test_assert_same_in_tiles(graph, "it", grid, grid.width / 3);
    }
}

static TarnShapes *line(float width_m)
{
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    tarn_shapes_add_path(
        paths, "line", NULL,
        (TarnKnot[]){{{1000, 1500}, .width_m = width_m}, {{5800, 5100}, .width_m = width_m}}, 2);
    return paths;
}

static TarnShapes *point(void)
{
    TarnShapes *points = tarn_shapes_new(TARN_DATA_POINTS);
    TarnInstance instance = TARN_PLAIN_INSTANCE;
    instance.kind = tarn_shapes_add_kind(points, "tree", NULL, NULL);
    instance.at[0] = instance.at[1] = 3000;
    tarn_shapes_add_instance(points, &instance);
    return points;
}

static void a_mask_keeps_the_area_at_any_size(void **state)
{
    g_autoptr(TarnGraph) areas = graph_of(frame(), "outline_mask", "{}");
    g_autoptr(TarnGraph) thin = graph_of(line(12), "outline_mask", "{}");
    g_autoptr(TarnGraph) plain =
        graph_of(line(0), "outline_mask", JSON({"width_m": 200, "grow_m": 50, "softness_m": 150}));
    g_autoptr(TarnGraph) disc = graph_of(point(), "outline_mask", JSON({"width_m": 2000}));
    for (int side = 100; side <= 300; side += 200) {
        assert_near(volume_of(areas, side) / (4096.0 * 4096 - 1024 * 1024), 1, 0.002);
        assert_near(volume_of(thin, side) / (6000 * 12), 1, 0.03);
        assert_near(volume_of(plain, side) / (6000 * 300 + G_PI * 150 * 150), 1, 0.005);
        assert_near(volume_of(disc, side) / (G_PI * 1e6), 1, 0.002);
    }
}

static double banked(double x, double y)
{
    double away_m = to_frame(x, y);
    return ramp(x, y) + 30 * (0.5 - 0.5 * CLAMP(away_m / (away_m > 0 ? 400 : 200), -1, 1));
}

static void a_profile_follows_its_curve_across_the_outline(void **state)
{
    g_autoptr(TarnGraph) graph = graph_of(frame(), "edge_profile",
                                          JSON({"profile": [[0, 0.25], [1, 0.75]], "height_m": 60, "outside_m": 400, "inside_m": 200}));
    assert_matches(evaluate(graph, "it"), banked, 0, 1e-3);

    const TarnPreset *bunker = tarn_registry_find("edge_profile", 0)->presets;
    g_autoptr(TarnGraph) dug = graph_of(frame(), "edge_profile", bunker->json);
    g_autoptr(TestField) ground = evaluate(dug, "it");
    assert_near(test_at_m(ground, 2048, 4096) - ramp(2048, 4096), 0.15, 1e-3);
    assert_near(test_at_m(ground, 2112, 4096) - ramp(2112, 4096), -0.6, 1e-3);
    assert_near(test_at_m(ground, 1984, 4096), (float)ramp(1984, 4096), 0);
}

static void attributes_select(void **state)
{
    static const char *const cases[][2] = {
        {"{}", "0123"},
        {JSON({"attribute": "kind", "value": "green"}), "0"},
         {JSON({"attribute": "kind", "value": "green, bunker"}), "01"},
          {JSON({"attribute": "kind", "value": "bunker", "test": "contains"}), "12"},
           {JSON({"attribute": "kind", "test": "exists", "invert": true}), "3"},
            {JSON({"attribute": "hole", "value": "2.0"}), "1"},
             {JSON({"attribute": "hole", "test": "above", "limit": 1}), "12"},
              {JSON({"attribute": "hole", "test": "below", "limit": 10}), "01"},
               {JSON({"value": "old"}), "2"}, {JSON({"attribute": "id", "value": "box3"}), "3"},
                                               {JSON({"attribute": "kind", "value": "tee"}), ""},
                                              };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TarnGraph) graph = graph_of(frame_in_pieces(), "select_attribute", cases[i][0]);
        g_autoptr(TarnResource) chosen = test_fetch(graph, "it");
        g_autoptr(TarnResource) rest = test_fetch(graph, "it.rest");
        const TarnShapes *areas = chosen->data;
        g_autoptr(GString) numbers = g_string_new(NULL);
        for (guint k = 0; k < areas->features->len; k++)
            g_string_append(numbers, tarn_shapes_feature(areas, k)->id + strlen("box"));
        assert_string_equal(numbers->str, cases[i][1]);
        assert_int_equal(numbers->len + ((TarnShapes *)rest->data)->features->len, 4);
        const TarnNote *note = &g_array_index(chosen->notes, TarnNote, 0);
        assert_int_equal(note->warning, !numbers->len);
        if (note->warning)
            test_assert_contains(note->text, "Green, bunker, pot bunker");
    }
}

static void offsets_have_their_areas(void **state)
{
    g_autoptr(TarnGraph) graph = graph_of(frame(), "offset", JSON({"distance_m": 100}));
    assert_near(area_of(graph, 1), 4096.0 * 4496 + G_PI * 1e4 - 824 * 824, 10);
    test_set(&graph, "it.corners=mitre");
    assert_near(area_of(graph, 1), 4296.0 * 4296 - 824 * 824, 1e-3);
    test_set(&graph, "it.rounding_m=50");
    assert_near(area_of(graph, 1), 4296.0 * 4296 - 824 * 824,
                30); /* the hole loses what the outline does */
    g_autoptr(TarnResource) outlines = test_fetch(graph, "it.paths");
    assert_int_equal(((TarnShapes *)outlines->data)->features->len, 2);
    test_set(&graph, "it.distance_m=-800");
    assert_near(area_of(graph, 0), 0, 0);

    g_autoptr(TarnGraph) pieces =
        graph_of(frame_in_pieces(), "offset",
                 JSON({"distance_m": -100, "corners": "mitre", "dissolve": true}));
    assert_near(area_of(pieces, 1), 3896.0 * 3896 - 1224 * 1224, 1e-3);
    g_autoptr(TarnGraph) path = graph_of(line(40), "offset", JSON({"distance_m": 30}));
    assert_near(area_of(path, 1), 6000 * 100 + G_PI * 2500, 5);
    g_autoptr(TarnGraph) disc = graph_of(point(), "offset", JSON({"distance_m": 50}));
    assert_near(area_of(disc, 1), G_PI * 2500, 5);
}

static void add_line(TarnShapes *paths, const char *id, const TarnCorner *corners, guint count)
{
    g_autofree TarnKnot *knots = g_new0(TarnKnot, count);
    for (guint i = 0; i < count; i++)
        knots[i] = (TarnKnot){{corners[i].x, corners[i].y}};
    tarn_shapes_add_path(paths, id, NULL, knots, count);
}

static void loops_enclose_areas(void **state)
{
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    add_line(paths, "one half", (TarnCorner[]){{0, 0}, {100, 0}, {100, 100}}, 3);
    add_line(paths, "the other", (TarnCorner[]){{0, 0}, {0, 100}, {100, 100}}, 3);
    add_line(paths, "pond", (TarnCorner[]){{20, 20}, {60, 20}, {60, 60}, {20, 60}, {20, 20}}, 5);
    add_line(paths, "open island", (TarnCorner[]){{30, 30}, {40, 30}, {40, 40}, {30, 40}}, 4);
    add_line(paths, "bow tie", (TarnCorner[]){{200, 0}, {220, 20}, {220, 0}, {200, 20}, {200, 0}},
             5);
    g_autoptr(TarnGraph) graph = graph_of(paths, "enclose", "{}");
    assert_near(area_of(graph, 4), 10000 - 1600 + 100 + 200, 1e-6);
    test_set(&graph, "it.close=false");
    assert_near(area_of(graph, 3), 10000 - 1600 + 200, 1e-6);
    test_set(&graph, "it.holes=false");
    assert_near(area_of(graph, 4), 10000 + 200, 1e-6);
}

static void merging_keeps_every_shape_and_its_id_apart(void **state)
{
    g_autoptr(TarnGraph) one_wire = graph_of(frame_in_pieces(), "merge_shapes", "{}");
    g_autoptr(TarnGraph) graph = tarn_graph_copy(one_wire);
    const TarnPort *port = tarn_registry_find("merge_shapes", 0)->inputs;
    for (int i = 3; i <= 16; i++)
        assert_true(
            tarn_edit_connect(graph, "shapes", NULL, "it", tarn_port_instance(port, i), NULL));
    g_autoptr(TarnResource) merged = test_fetch(tarn_graph_seal(graph), "it");
    const TarnShapes *areas = merged->data;
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < areas->features->len; i++)
        g_hash_table_add(ids, tarn_shapes_feature(areas, i)->id);
    assert_int_equal(g_hash_table_size(ids), 15 * 4);
    assert_string_equal(tarn_shapes_feature(areas, 3)->id, "box3");
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_distance_to_a_frame_is_exact),
        cmocka_unit_test(a_ragged_outline_equals_a_search_and_its_tiles),
        cmocka_unit_test(a_mask_keeps_the_area_at_any_size),
        cmocka_unit_test(a_profile_follows_its_curve_across_the_outline),
        cmocka_unit_test(attributes_select),
        cmocka_unit_test(offsets_have_their_areas),
        cmocka_unit_test(loops_enclose_areas),
        cmocka_unit_test(merging_keeps_every_shape_and_its_id_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
