#include "tests/stamps/stamps.h"

#include "core/document/project.h"
#include "core/objects/capture.h"

static const char rock[] =
    JSON(,
    {"id": "rock", "type": "asset", "params": {"mesh": "cube.obj", "kinds": "boulder*", "behaviours": [
        {"id": "1", "name": "height", "shape": "mound", "writes": "rise", "fits": true,
         "stretch_x": 4, "stretch_y": 4, "stretch_z": 0.25},
        {"id": "2", "name": "ripples", "shape": "cone", "writes": "pattern", "value": 0.8,
         "position": [0, 3, 0], "scale": 4},
        {"id": "3", "name": "gravel", "writes": "value", "value": 0.5, "exposed": true}]}},
    {"id": "ripples", "type": "stamp", "inputs": {"points": "it.points"}, "params": {"behaviour": "ripples"}},
    {"id": "gravel", "type": "stamp", "inputs": {"points": "it.points", "terrain": "land"},
     "params": {"behaviour": "gravel"}});

static double value_at(const TarnGraph *graph, const char *port, double x, double y)
{
    g_autoptr(TestField) field = field_of(graph, port);
    return test_at_m(field, x, y);
}

static void one_rock_writes_into_three_layers(void **state)
{
    g_autoptr(TarnGraph) graph = stamped(
        JSON({"id": "a", "prefab": "rock", "position": [60, 60, 5], "scale": 10, "turn_deg": 90},
             {"id": "b", "asset": "cube.obj", "position": [190, 190, -20], "scale": 10}), rock);
    assert_near(value_at(graph, "ripples", 90, 60), 0.8, 1e-5);
    assert_near(value_at(graph, "ripples", 100, 60), 0.4, 1e-5);
    assert_near(value_at(graph, "ripples", 190, 220), 0.8, 1e-5);
    assert_near(value_at(graph, "gravel", 65, 65), 0.5, 0);
    assert_near(value_at(graph, "gravel", 190, 190), 0, 0); /* buried */
    assert_near(value_at(graph, "it", 60, 60), 10, 1e-5);
    assert_near(value_at(graph, "it", 210, 190), 7.5, 1e-5); /* a rise follows the ground */
}

static void points_from_elsewhere_are_objects(void **state)
{
    TarnShapes *points = tarn_shapes_new(TARN_DATA_POINTS);
    tarn_shapes_add_kind(points, "boulder_2", NULL, NULL);
    tarn_shapes_add_kind(points, "post", NULL, NULL);
    for (guint i = 0; i < 2; i++)
        tarn_shapes_add_instance(
            points, &(TarnInstance){
                        {50 + 100.0 * i, 50, 5}, {0, 0, 0, 1}, {10, 10, 10}, .id = i, .kind = i});
    g_autofree char *more = g_strdup_printf(
        JSON(%s, {"id": "found", "type": "_points", "params": {"which": %d}},
             {"id": "fed", "type": "stamp", "inputs": {"in": "land", "points": "it.points", "points_2": "found"}}),
                   rock, test_shapes(points));
    g_autoptr(TarnGraph) graph =
        stamped(JSON({"id": "a", "position": [50, 200, 0], "scale": 30}), more);
    assert_near(value_at(graph, "fed", 50, 50), 10, 1e-5);
    assert_near(value_at(graph, "fed", 152, 50), 15, 1e-5);
    assert_near(value_at(graph, "fed", 50, 200), 30, 0);
}

/* More wires than a stage has inputs. Each box covers the west half of the one before. */
static void every_wire_of_points_is_drawn_in_order(void **state)
{
    enum { WIRES = 14 };
    g_autoptr(GString) more = g_string_new(NULL);
    g_autoptr(GString) wires = g_string_new("\"points\": \"s1.points\"");
    for (int i = 1; i <= WIRES; i++) {
        g_string_append_printf(more,
                               ", {\"id\": \"s%d\", \"type\": \"stamp\", \"params\": {\"objects\": "
                               "[{\"id\": \"a\", \"position\": [%d, 50, %d], \"scale\": 20}]}}",
                               i, 200 - 10 * i, 100 - i);
        if (i > 1)
            g_string_append_printf(wires, ", \"points_%d\": \"s%d.points\"", i, i);
    }
    g_string_append_printf(more,
                           ", {\"id\": \"fed\", \"type\": \"stamp\", \"inputs\": {%s}, "
                           "\"params\": {\"combine\": \"replace\"}}",
                           wires->str);
    g_autoptr(TarnGraph) graph = stamped("", more->str);
    g_autoptr(TestField) drawn = field_of(graph, "fed");
    for (int i = 1; i <= WIRES; i++)
        assert_near(test_at_m(drawn, 205 - 10 * i, 50), 120 - i, 1e-4);
}

static const char nest[] =
    JSON(,
    {"id": "post", "type": "asset", "params": {"objects": [{"id": "p", "asset": "cube.obj", "scale": 2}]}},
    {"id": "gate", "type": "asset", "params": {"objects": [
        {"id": "l", "prefab": "post", "position": [-5, 0, 3]}, {"id": "r", "prefab": "post", "position": [5, 0, 4]}]}});
static const char gates[] =
    JSON(
    {"id": "a", "prefab": "gate", "position": [60, 60, 10], "scale": 2},
    {"id": "b", "prefab": "gate", "position": [190, 190, 10], "turn_deg": 90},
    {"id": "c", "shape": "dome", "position": [190, 70, 5], "scale": 100});

static void a_change_deep_in_a_prefab_reaches_its_instances(void **state)
{
    g_autoptr(TarnGraph) graph = stamped(gates, nest);
    assert_near(value_at(graph, "it", 70, 60), 10 + 2 * (4 + 2), 1e-5);
    assert_near(value_at(graph, "it", 190, 195), 10 + 3 + 2, 1e-5);
    g_autoptr(TarnResource) points = test_fetch(graph, "it.points");
    assert_int_equal(tarn_mesh_triangles(tarn_shapes_kind(points->data, 0)->mesh->data), 24);
    test_set(&graph, "post.objects=%s", JSON([{"id": "p", "asset": "cube.obj", "scale": 3}]));
    assert_between(patched_m2(graph, "it"), 100, 1500);
    assert_near(value_at(graph, "it", 70, 60), 10 + 2 * (4 + 3), 1e-5);
    assert_near(value_at(graph, "it", 190, 195), 10 + 3 + 3, 1e-5);
}

static void add_warning(const TarnNode *node, const TarnNote *note, void *all)
{
    if (note->warning)
        g_string_append(all, note->text);
}

static char *warnings_of(const TarnGraph *graph, const char *id)
{
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
    GString *all = g_string_new(NULL);
    tarn_snapshot_tell(snapshot, tarn_graph_index(graph, id), add_warning, all);
    return g_string_free(all, FALSE);
}

static void lost_assets_mark_their_objects_and_keep_them(void **state)
{
    test_write_file("broken.glb", "glTF and no more");
    test_write_file("broken.png", "not a picture");
    g_autoptr(TarnGraph) graph = stamped(
        JSON({"id": "a", "asset": "later.obj", "position": [60, 60, 20], "scale": 5},
             {"id": "b", "asset": "broken.glb"}, {"id": "c", "asset": "broken.png"},
             {"id": "d", "prefab": "nobody"}, {"id": "e", "prefab": "hen"}, {"id": "f", "prefab": "blank"},
             {"id": "g", "position": [190, 190, 0], "scale": 30}),
                    JSON(, {"id": "hen", "type": "asset", "params": {"objects": [{"id": "e", "prefab": "egg"}]}},
             {"id": "egg", "type": "asset", "params": {"objects": [{"id": "h", "prefab": "hen"}]}},
             {"id": "blank", "type": "asset", "params": {"behaviours": [{"id": "x", "shape": "captured"}]}}));
    g_autofree char *warnings = warnings_of(graph, "it");
    static const char *const causes[] = {"later.obj", "broken.glb", "broken.png",
                                         "nobody",    "circle",     "captured ground"};
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        test_assert_contains(warnings, causes[i]);
    assert_near(value_at(graph, "it", 190, 190), 30, 0);
    assert_near(value_at(graph, "it", 60, 60), 5, 0);
    g_autoptr(TarnResource) product = test_fetch(graph, "it.points");
    const TarnShapes *points = product->data;
    assert_int_equal(points->instances->len, 7);
    for (guint i = 0; i < 7; i++) {
        const TarnKind *kind = tarn_shapes_kind(points, tarn_shapes_instance(points, i)->kind);
        assert_int_equal(tarn_object_get(kind->attributes, "missing") != NULL, i < 6);
    }
    test_write_file("later.obj", cube_obj);
    assert_near(value_at(graph, "it", 60, 60), 25, 1e-5);
}

static void a_lost_file_is_named_once(void **state)
{
    g_autoptr(TarnGraph) graph =
        stamped(JSON({"id": "a", "prefab": "one"}, {"id": "b", "prefab": "two"}),
                      JSON(, {"id": "one", "type": "asset", "params": {"mesh": "gone.obj"}},
             {"id": "two", "type": "asset", "params": {"mesh": "gone.obj"}}));
    g_autofree char *warnings = warnings_of(graph, "it");
    g_autofree char *second = warnings_of(graph, "two");
    test_assert_contains(warnings, "a and 1 more");
    assert_ptr_equal(strstr(warnings, "gone.obj"), g_strrstr(warnings, "gone.obj"));
    assert_string_equal(second, "");
}

static double knoll(double x, double y)
{
    return 20 + 15 * exp(-(pow(x - 60, 2) + pow(y - 72, 2)) / 150) + 0.02 * x;
}

static double patch(double x, double y)
{
    return exp(-(pow(x - 70, 2) + pow(y - 60, 2)) / 100);
}

static TarnGraph *with_capture(const TarnGraph *graph, GHashTable *selection)
{
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnCapture) capture =
        tarn_capture_take(test_engine(), shelf, graph, "it", (TarnBox){{10, 20}, {110, 100}},
                          &(TarnRequest){0}, &error);
    assert_no_error(error);
    TarnGraph *edited = tarn_graph_copy(graph);
    tarn_edit_add_capture(edited, capture, selection, &error);
    assert_no_error(error);
    return tarn_graph_seal(edited);
}

static void captured_ground_travels(void **state)
{
    g_autoptr(TarnGraph) plain = test_graph(
        256, 256,
        JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
             {"id": "it", "type": "stamp", "inputs": {"in": "land"}},
             {"id": "height", "type": "output", "inputs": {"in": "it"}, "params": {"role": "height"}},
             {"id": "painted", "type": "_surface", "params": {"which": %d}},
             {"id": "sand", "type": "output", "inputs": {"in": "painted"}, "params": {"role": "material"}},
             {"id": "none", "type": "constant", "params": {"value": 0}},
             {"id": "snow", "type": "output", "inputs": {"in": "none"}, "params": {"role": "mask"}}),
                                          test_surface(knoll), test_surface(patch));
    TarnGraph *sized = tarn_graph_copy(plain);
    sized->world.samples = (TarnGrid){SIDE, SIDE};
    g_autoptr(TarnGraph) graph = tarn_graph_seal(sized);
    g_autoptr(GHashTable) selection = tarn_object_selection_new();
    g_autoptr(TarnGraph) captured = with_capture(graph, selection);
    assert_int_equal(tarn_graph_count(captured), 9); /* the asset, and a layer for the sand */
    g_autoptr(TestField) unmoved = field_of(captured, "height");
    assert_field(unmoved, knoll, 1e-3);

    g_autoptr(TarnObjects) start = tarn_objects_of(tarn_graph_find(captured, "it"));
    g_autoptr(TarnGraph) moved = tarn_graph_copy(captured);
    assert_true(tarn_edit_move_objects(moved, "it", start, selection,
                                       &(TarnObjectMove){.shift = vector(120, 110, 3)}, NULL));
    for (int i = 0; i < 2; i++) {
        const char *path = i ? "moved.tarn" : "moved.tarn.json";
        assert_true(tarn_project_write(tarn_graph_seal(moved), path, NULL));
        g_autoptr(TarnGraph) read = tarn_graph_seal(tarn_project_read(path, NULL));
        assert_near(value_at(read, "height", 183, 180), knoll(63, 70) + 3, 1e-3);
        assert_near(value_at(read, "sand", 192, 171), patch(72, 61), 1e-4);
        assert_near(value_at(read, "height", 231, 170), knoll(231, 170), 1e-4);
    }
    g_hash_table_remove_all(selection);
    g_autoptr(TarnGraph) again = with_capture(moved, selection);
    assert_int_equal(tarn_graph_count(again), 10); /* the sand's layer serves both */
}

static void captured_ground_follows_its_row(void **state)
{
    g_autoptr(TarnGraph) plain = stamped("", "");
    g_autoptr(GHashTable) selection = tarn_object_selection_new();
    g_autoptr(TarnGraph) graph = with_capture(plain, selection);
    GVariant *objects = tarn_node_value(tarn_graph_find(graph, "it"), "objects");
    const char *asset = g_intern_string(tarn_object_text(tarn_list_get(objects, 0), "prefab"));
    const TarnNodeType *type = tarn_graph_find(graph, asset)->type;
    const TarnParam *table = tarn_type_param(type, "behaviours");
    TarnGraph *draft = tarn_graph_copy(graph);
    tarn_edit_drop_ground(draft, asset, tarn_type_param(type, "objects"), "it");
    assert_true(tarn_graph_equal(draft, graph));
    tarn_edit_copy_ground(draft, asset, table, "it", "copy");
    assert_int_equal(tarn_blobs_count(tarn_graph_find(draft, asset)->blobs), 2);
    tarn_edit_drop_ground(draft, asset, table, "it");
    assert_int_equal(tarn_blobs_count(tarn_graph_find(draft, asset)->blobs), 1);
    test_replace(&graph, draft);
    test_set(&graph, "%s.behaviours=%s", asset, JSON([{"id": "copy", "shape": "captured"}]));
    g_autofree char *warnings = warnings_of(graph, "it");
    assert_string_equal(warnings, "");
}

/* Each level holds ten of the one below, and the lowest has three behaviours. */
static void a_prefab_has_a_limit(void **state)
{
    g_autoptr(GString) more =
        g_string_new(JSON(,
        {"id": "p0", "type": "asset", "params": {"behaviours": [
{"id": "a", "shape": "cone"}, {"id": "b", "shape": "cone"}, {"id": "c", "shape": "cone"}]}}));
    for (int level = 1; level <= 4; level++) {
        g_string_append_printf(
            more, ", {\"id\": \"p%d\", \"type\": \"asset\", \"params\": {\"objects\": [", level);
        for (int i = 0; i < 10; i++)
            g_string_append_printf(more, JSON({"id": "%d", "prefab": "p%d"}) "%s", i, level - 1,
                                              i < 9 ? "," : "]}}");
    }
    g_autoptr(TarnGraph) graph = stamped(JSON({"id": "a", "prefab": "p4"}), more->str);
    g_autofree char *warnings = warnings_of(graph, "it");
    test_assert_contains(warnings, "more than 20000 behaviours");
    test_set(&graph, "it.objects=%s", JSON([{"id": "a", "prefab": "p3"}]));
    g_autofree char *none = warnings_of(graph, "it");
    assert_string_equal(none, "");
}

static void a_prefab_looks_like_what_it_was_made_of(void **state)
{
    g_autoptr(TarnGraph) graph = stamped(gates, nest);
    g_autoptr(GHashTable) selection = tarn_object_selection_new();
    g_hash_table_add(selection, g_strdup("b"));
    g_hash_table_add(selection, g_strdup("c"));
    g_autoptr(TarnGraph) made = tarn_graph_copy(graph);
    assert_non_null(tarn_edit_make_prefab(made, "it", selection, "Fort", vector(150, 99, 3), NULL));
    g_autoptr(TestField) before = field_of(graph, "it");
    g_autoptr(TestField) after = field_of(tarn_graph_seal(made), "it");
    g_autoptr(TestField) difference = test_difference(before, after);
    assert_near(test_summary(difference).rms, 0, 1e-4);
    assert_int_equal(tarn_value_length(tarn_node_value(tarn_graph_find(made, "it"), "objects")), 2);
}

static void a_selection_turns_and_grows_about_its_pivot(void **state)
{
    g_autoptr(TarnGraph) graph = stamped(
        JSON({"id": "a", "position": [100, 110, 7], "scale": 3, "turn_deg": 170}, {"id": "b"}), "");
    g_autoptr(GHashTable) selection = tarn_object_selection_new();
    g_hash_table_add(selection, g_strdup("a"));
    g_autoptr(TarnObjects) start = tarn_objects_of(tarn_graph_find(graph, "it"));
    g_autoptr(TarnGraph) moved = tarn_graph_copy(graph);
    assert_true(tarn_edit_move_objects(
        moved, "it", start, selection,
        &(TarnObjectMove){vector(100, 100, 5), .turn_deg = 90, .scale = 2}, NULL));
    g_autofree char *json =
        tarn_json_print(tarn_node_value(tarn_graph_find(tarn_graph_seal(moved), "it"), "objects"));
    test_assert_contains(json, "[120, 100, 9]");
    test_assert_contains(json, "\"scale\": 6");
    test_assert_contains(json, "\"turn_deg\": -100");
    test_assert_contains(json, "{\"id\": \"b\"}");
}

static void a_moved_object_follows_the_ground(void **state)
{
    g_autoptr(TarnGraph) graph =
        stamped(JSON({"id": "a", "position": [100, 100, 57], "scale": 9}), "");
    g_autoptr(GHashTable) selection = tarn_object_selection_new();
    g_hash_table_add(selection, g_strdup("a"));
    g_autoptr(TarnObjects) start = tarn_objects_of(tarn_graph_find(graph, "it"));
    TarnGround slope = {{2, 2}, {256, 256}, (float[]){0, 128, 0, 128}};
    for (int drops = 0; drops < 2; drops++) {
        g_autoptr(TarnGraph) moved = tarn_graph_copy(graph);
        TarnObjectMove move = {.shift = vector(40, 10, 0), .ground = &slope, drops};
        assert_true(tarn_edit_move_objects(moved, "it", start, selection, &move, NULL));
        g_autoptr(TarnObjects) after = tarn_objects_of(tarn_graph_find(moved, "it"));
        assert_near(after->rows[0].placed.at[2], drops ? 70 : 77, 1e-3);
    }
}

int main(void)
{
    test_init();
    write_meshes();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_rock_writes_into_three_layers),
        cmocka_unit_test(points_from_elsewhere_are_objects),
        cmocka_unit_test(every_wire_of_points_is_drawn_in_order),
        cmocka_unit_test(a_change_deep_in_a_prefab_reaches_its_instances),
        cmocka_unit_test(lost_assets_mark_their_objects_and_keep_them),
        cmocka_unit_test(a_lost_file_is_named_once),
        cmocka_unit_test(captured_ground_travels),
        cmocka_unit_test(captured_ground_follows_its_row),
        cmocka_unit_test(a_prefab_has_a_limit),
        cmocka_unit_test(a_prefab_looks_like_what_it_was_made_of),
        cmocka_unit_test(a_moved_object_follows_the_ground),
        cmocka_unit_test(a_selection_turns_and_grows_about_its_pivot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
