/* Geometry against closed forms, and how the evaluator treats stages that yield products. */
#include "tests/support.h"

#include "core/geometry/bezier.h"
#include "core/geometry/geojson.h"
#include "core/geometry/stored.h"

/* A quarter of a circle round the origin, anticlockwise, that climbs 10 m. */
static const double radius_m = 100, handle_m = 55.22847498;
static const TarnKnot arc[] = {{{100, 0, 0}, .after = {0, 55.22847498, 10.0 / 3}, .width_m = 4},
                               {{0, 100, 10}, .before = {55.22847498, 0, -10.0 / 3}, .width_m = 8}};

static void a_span_measures_like_its_circle(void **state)
{
    assert_near(tarn_span_length_m(arc), G_PI / 2 * radius_m, 0.03);
    TarnStation middle = tarn_span_at(arc, 0.5);
    assert_near(middle.at[0], (4 * radius_m + 3 * handle_m) / 8, 1e-9);
    assert_near(middle.curvature, 1 / radius_m, 1e-4);
    assert_near(middle.width_m, 6, 0);
    for (int degrees = 5; degrees < 90; degrees += 10) {
        double angle = degrees * G_PI / 180;
        TarnStation near =
            tarn_span_at(arc, tarn_span_nearest(arc, 130 * cos(angle), 130 * sin(angle)));
        assert_near(atan2(near.at[1], near.at[0]), angle, 1e-3);
        assert_near((130 * cos(angle) - near.at[0]) * near.tangent[0] +
                        (130 * sin(angle) - near.at[1]) * near.tangent[1],
                    0, 1e-7);
    }
    assert_near(tarn_span_nearest(arc, 100, -50), 0, 1e-9);
}

static void a_split_keeps_the_curve(void **state)
{
    TarnKnot ends[] = {arc[0], arc[1]};
    TarnKnot middle = tarn_span_split(ends, 0.25);
    TarnKnot three[] = {ends[0], middle, ends[1]};
    for (int axis = 0; axis < 3; axis++) {
        assert_near(tarn_span_at(three, 0.4).at[axis], tarn_span_at(arc, 0.1).at[axis], 1e-9);
        assert_near(tarn_span_at(three + 1, 0.4).at[axis], tarn_span_at(arc, 0.55).at[axis], 1e-9);
    }
}

static void the_index_finds_what_a_scan_finds(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    static const guint counts[] = {0, 1, 8, 9, 64, 65, 3000};
    for (size_t c = 0; c < G_N_ELEMENTS(counts); c++) {
        g_autofree TarnBox *boxes = g_new(TarnBox, counts[c] + 1);
        for (guint i = 0; i < counts[c]; i++)
            boxes[i] = tarn_box_around(g_rand_double(random) * 1000, g_rand_double(random) * 1000,
                                       g_rand_double(random) * 30);
        g_autoptr(TarnBoxIndex) index = tarn_box_index_new(boxes, counts[c]);
        for (int round = 0; round < 30; round++) {
            TarnBox box = tarn_box_around(g_rand_double(random) * 1000,
                                          g_rand_double(random) * 1000, round * 20);
            tarn_box_index_find(index, box, found);
            guint next = 0;
            for (guint i = 0; i < counts[c]; i++)
                if (tarn_box_touches(boxes[i], box))
                    assert_true(next < found->len && g_array_index(found, guint, next++) == i);
            assert_int_equal(next, found->len);
        }
    }
}

static TarnShapes *field_with_a_pond(void)
{
    TarnShapes *areas = tarn_shapes_new(TARN_DATA_AREAS);
    g_autoptr(GVariant) attributes = tarn_json_parse(JSON({"name": "a \"b\""}), -1, NULL);
    tarn_shapes_add_area(areas, "field", attributes);
    tarn_shapes_add_ring(areas, (TarnCorner[]){{0, 0}, {0, 9}, {9.0006, 9}, {9, -0.0001}, {0, 0}},
                         5, false);
    tarn_shapes_add_ring(areas, (TarnCorner[]){{3, 3}, {6, 3}, {6, 6}}, 3, true);
    return areas;
}

static void areas_keep_their_holes(void **state)
{
    g_autoptr(TarnShapes) areas = field_with_a_pond();
    assert_true(tarn_area_contains(areas, tarn_shapes_feature(areas, 0), 4, 5));
    assert_false(tarn_area_contains(areas, tarn_shapes_feature(areas, 0), 5, 4));
    g_autoptr(GString) text = tarn_geojson_print(areas);
    test_assert_contains(text->str,
                         "[[[0,0],[9,0],[9.001,9],[0,9],[0,0]],[[3,3],[6,6],[6,3],[3,3]]]");
    g_autoptr(GVariant) stored = g_variant_ref_sink(tarn_shapes_store(areas));
    g_autoptr(TarnShapes) restored = tarn_shapes_restore(stored);
    g_autoptr(GString) again = tarn_geojson_print(restored);
    assert_string_equal(again->str, text->str);
}

static void a_written_path_has_a_position_every_five_metres(void **state)
{
    g_autoptr(TarnShapes) paths = tarn_shapes_new(TARN_DATA_PATHS);
    tarn_shapes_add_path(paths, "arc", NULL, arc, 2)->footing = TARN_ON_BRIDGE;
    g_autoptr(GString) text = tarn_geojson_print(paths);
    g_autoptr(GVariant) json = tarn_json_parse(text->str, -1, NULL);
    GVariant *feature = tarn_list_get(tarn_object_get(json, "features"), 0);
    assert_string_equal(tarn_object_text(tarn_object_get(feature, "properties"), "structure"),
                        "bridge");
    GVariant *line = tarn_object_get(tarn_object_get(feature, "geometry"), "coordinates");
    double last[] = {100, 0, 0};
    for (size_t i = 0; i < tarn_value_length(line); i++) {
        double at[3];
        assert_true(tarn_value_as_numbers(tarn_list_get(line, i), at, 3));
        assert_between(hypot(hypot(at[0] - last[0], at[1] - last[1]), at[2] - last[2]), 0, 5);
        assert_near(hypot(at[0], at[1]), radius_m, 0.03);
        memcpy(last, at, sizeof at);
    }
    assert_true(last[0] == 0 && last[1] == 100 && last[2] == 10);
}

/* A node that finds the summit on a fixed grid, and adds its height, times `gain`, to `in`. */
static int searches;

static void find_summit(TarnRun *run)
{
    g_autoptr(TarnGround) ground = tarn_run_ground(run, 0);
    if (!ground)
        return;
    searches++;
    double top_m = tarn_ground_at(ground, 1000, 500);
    if (top_m > tarn_node_number(run->node, "most_m")) {
        tarn_run_fail(run, "Too high.");
        return;
    }
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    tarn_shapes_add_path(paths, "up", NULL, (TarnKnot[]){{{0}}, {{1000, 500, top_m}}}, 2);
    tarn_resource_note(tarn_run_yield_shapes(run, 0, paths), true, "Steep.");
}

static void add_summit(TarnRun *run)
{
    g_autofree float *samples = tarn_run_read(run, run->inputs[0], run->rect);
    double top_m = g_array_index(tarn_run_shapes(run, 1)->knots, TarnKnot, 1).at[2];
    for (size_t i = 0; samples && i < tarn_rect_count(run->rect); i++)
        samples[i] += (float)(top_m * tarn_node_number(run->node, "gain"));
    tarn_run_write(run, run->outputs[0], run->rect, samples, (size_t)run->rect.width);
}

static void expand_summit(TarnExpansion *expansion)
{
    TarnPlane found = tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"summit", find_summit,
                         .inputs = {{tarn_expand_input(expansion, "in", (TarnGrid){9, 9})}},
                         .products = true, .params = "-gain"});
    tarn_expand_output(expansion, "paths", found);
    tarn_expand_output(
        expansion, "out",
        tarn_expand_stage(
            expansion,
            &(TarnStageSpec){"add",
                             add_summit,
                             expansion->grid,
                             {{tarn_expand_input(expansion, "in", expansion->grid)}, {found}}}));
}

static const TarnNodeType summit_type = {
    "_summit", .role = TARN_ROLE_FILTER,
    .outputs = (const TarnPort[]){{"out"}, {"paths", .type = TARN_DATA_PATHS}, {0}},
    .params = (const TarnParam[]){{"gain", .initial = 1, .range = {0, 9}},
                                  {"most_m", .initial = 999, .range = {0, 999}},
                                  {0}},
    .expand = expand_summit};

static double ramp(double x, double y)
{
    return x / 10;
}

static TarnGraph *summit_graph(void)
{
    searches = 0;
    tarn_engine_clear_cache(test_engine());
    return test_graph(1000, 1000,
                      JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
        {"id": "it", "type": "_summit", "inputs": {"in": "land"}},
        {"id": "dot", "type": "dot", "inputs": {"in": "it.paths"}}),
                              test_surface(ramp));
}

static void a_product_serves_every_size_tile_and_other_setting(void **state)
{
    g_autoptr(TarnGraph) graph = summit_graph();
    g_autoptr(TestField) small = test_evaluate(graph, "it", 5, 5);
    assert_near(test_at_m(small, 500, 0), 150, 0);
    test_set(&graph, "it.gain=2");
    g_autoptr(TestField) tiled = test_try_evaluate(test_engine(), graph, "it", (TarnGrid){41, 41},
                                                   (TarnRequest){.tile = 7}, NULL);
    assert_near(test_at_m(tiled, 500, 0), 250, 0);
    g_autoptr(TarnResource) passed_on = test_fetch(graph, "dot");
    assert_int_equal(((TarnShapes *)passed_on->data)->features->len, 1);
    assert_int_equal(searches, 1);

    test_set(&graph, "it.bypass=true");
    g_autoptr(TarnResource) bypassed = test_fetch(graph, "dot");
    assert_int_equal(((TarnShapes *)bypassed->data)->features->len, 0);
}

static void a_fault_names_its_node_and_is_found_once(void **state)
{
    g_autoptr(TarnGraph) graph = summit_graph();
    test_set(&graph, "it.most_m=50");
    for (int round = 0; round < 2; round++) {
        g_autoptr(GError) error = NULL;
        assert_null(test_try_fetch(graph, "dot", &error));
        assert_string_equal(error->message, "Node it: Too high.");
    }
    assert_int_equal(searches, 1);
}

static void hear(const TarnNode *node, const TarnNote *note, void *heard)
{
    g_string_append_printf(heard, "%s: %s", node->id, note->text);
}

static void notes_are_heard_even_from_the_cache(void **state)
{
    g_autoptr(TarnGraph) graph = summit_graph();
    g_autoptr(GString) heard = g_string_new(NULL);
    test_field_free(test_evaluate(graph, "it", 5, 5));
    tarn_engine_listen(test_engine(), hear, heard);
    test_field_free(test_evaluate(graph, "it", 5, 5));
    tarn_engine_listen(test_engine(), NULL, NULL);
    assert_string_equal(heard->str, "it: Steep.");
}

static void global_results_are_shared_through_a_folder(void **state)
{
    g_autoptr(TarnGraph) graph = summit_graph();
    g_autoptr(TarnGraph) worn = test_graph(
        4000, 4000,
        JSON({"id": "land", "type": "noise"},
        {"id": "it", "type": "erosion", "inputs": {"in": "land"}, "params": {"grid": 65}}));
    const TarnGraph *graphs[] = {graph, worn};
    for (int i = 0; i < 2; i++) {
        g_autoptr(TestField) plain = test_evaluate(graphs[i], "it", 100, 100);
        uint64_t stages[2];
        for (int round = 0; round < 2; round++) {
            tarn_engine_clear_cache(test_engine());
            uint64_t before = tarn_engine_stages_run(test_engine());
            g_autoptr(TestField) shared =
                test_try_evaluate(test_engine(), graphs[i], "it", plain->grid,
                                  (TarnRequest){.disk_cache = "cache"}, NULL);
            assert_true(test_identical(plain, shared));
            stages[round] = tarn_engine_stages_run(test_engine()) - before;
        }
        assert_true(stages[1] < stages[0]);
    }
    assert_int_equal(searches, 2);
}

static void a_wire_of_the_wrong_kind_is_refused(void **state)
{
    g_autoptr(TarnGraph) graph = summit_graph();
    g_autoptr(TarnGraph) draft = tarn_graph_copy(graph);
    g_autoptr(GError) error = NULL;
    assert_false(tarn_edit_connect(draft, "dot", NULL,
                                   tarn_edit_add_node(draft, "blur", NULL, NULL), "in", &error));
    test_assert_contains(error->message, "gives paths");
}

int main(void)
{
    test_init();
    tarn_registry_add(&summit_type);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_span_measures_like_its_circle),
        cmocka_unit_test(a_split_keeps_the_curve),
        cmocka_unit_test(the_index_finds_what_a_scan_finds),
        cmocka_unit_test(areas_keep_their_holes),
        cmocka_unit_test(a_written_path_has_a_position_every_five_metres),
        cmocka_unit_test(a_product_serves_every_size_tile_and_other_setting),
        cmocka_unit_test(a_fault_names_its_node_and_is_found_once),
        cmocka_unit_test(notes_are_heard_even_from_the_cache),
        cmocka_unit_test(global_results_are_shared_through_a_folder),
        cmocka_unit_test(a_wire_of_the_wrong_kind_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
