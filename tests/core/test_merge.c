/* Merging projects, with their tables and blobs. */
#include "tests/support/files.h"
#include "tests/support/programs.h"

#include "core/document/json_form.h"
#include "core/document/merge.h"
#include "core/document/project.h"
#include "core/document/store.h"

static const TarnNodeType net_type = {
    "_net", .role = TARN_ROLE_PLAIN,
    .params = (const TarnParam[]){{"points", .type = TARN_PARAM_TABLE,
                                   .columns = (const TarnParam[]){{"x", .range = {-1e6, 1e6}},
                                                                  {"y", .range = {-1e6, 1e6}},
                                                                  {"next", .type = TARN_PARAM_TEXT},
                                                                  {0}}},
                                  {"stops", .type = TARN_PARAM_POSITIONS},
                                  {0}}};

static TarnGraph *base_graph(void)
{
    return test_graph(1000, 1000,
                      JSON({"id": "land", "type": "noise"},
        {"id": "soft", "type": "blur", "inputs": {"in": "land"}},
        {"id": "net", "type": "_net", "params": {"points": [{"id": "a", "x": 1}, {"id": "b", "x": 2}, {"id": "c", "x": 3}],
                                                 "stops": [[0, 0], [1, 1], [2, 2]]}}));
}

typedef struct {
    TarnGraph *base, *ours, *theirs, *merged;
    GPtrArray *conflicts;
} Trial;

static void clear_trial(Trial *trial)
{
    tarn_graph_unref(trial->base);
    tarn_graph_unref(trial->ours);
    tarn_graph_unref(trial->theirs);
    tarn_graph_unref(trial->merged);
    g_ptr_array_unref(trial->conflicts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, clear_trial)

static Trial begin(void)
{
    TarnGraph *base = base_graph();
    return (Trial){base, tarn_graph_copy(base), tarn_graph_copy(base),
                   .conflicts = g_ptr_array_new_with_free_func(g_free)};
}

static void merge(Trial *trial, guint conflicts)
{
    trial->merged = tarn_merge(trial->base, tarn_graph_seal(trial->ours),
                               tarn_graph_seal(trial->theirs), trial->conflicts);
    assert_int_equal(trial->conflicts->len, conflicts);
}

static void assert_value(const TarnGraph *graph, const char *id, const char *key,
                         const char *expected)
{
    g_autofree char *json = tarn_json_print(tarn_node_value(tarn_graph_find(graph, id), key));
    assert_string_equal(json, expected);
}

static void take_theirs(Trial *trial, const char *id)
{
    g_autoptr(TarnGraph) old = trial->merged;
    trial->merged = tarn_graph_copy(old);
    assert_true(tarn_edit_resolve_conflict(trial->merged, id, 0, true, NULL));
    const TarnNode *node = tarn_graph_find(tarn_graph_seal(trial->merged), id);
    assert_true(!node || tarn_node_conflict_count(node) == 0);
}

static void a_roads_type_does_not_conflict_with_its_width(void **state)
{
    TarnGraph *base = test_graph(1000, 1000, JSON({"id": "way", "type": "road"}));
    g_auto(Trial) trial = {base, tarn_graph_copy(base), tarn_graph_copy(base),
                           .conflicts = g_ptr_array_new_with_free_func(g_free)};
    assert_true(tarn_edit_assign(trial.ours, "way.type=highway", NULL));
    assert_true(tarn_edit_assign(trial.theirs, "way.width_m=9", NULL));
    merge(&trial, 0);
    assert_value(trial.merged, "way", "width_m", "9");
    assert_value(trial.merged, "way", "min_radius_m", "200");
}

static void one_sides_changes_come_through_exactly(void **state)
{
    for (int side = 0; side < 2; side++) {
        g_auto(Trial) trial = begin();
        TarnGraph **changed = side ? &trial.theirs : &trial.ours;
        tarn_edit_remove_node(*changed, "soft", true);
        tarn_edit_add_node(*changed, "slope", "steep", NULL);
        tarn_edit_connect(*changed, "land", NULL, "steep", "terrain", NULL);
        tarn_edit_move_node(*changed, "land", 5, 6);
        (*changed)->world.sea_level_m = 12;
        test_set(changed, JSON(net.points=[{"id": "c", "x": 3}, {"id": "d"}, {"id": "a", "x": 9}]));
        test_set(changed, "land.seed=1");
        merge(&trial, 0);
        g_autofree char *expected = tarn_json_form_print(*changed);
        g_autofree char *json = tarn_json_form_print(trial.merged);
        assert_string_equal(json, expected);
    }
}

static void edits_to_different_things_never_conflict(void **state)
{
    g_auto(Trial) trial = begin();
    tarn_edit_add_node(trial.ours, "noise", "mine", NULL);
    tarn_edit_add_node(trial.theirs, "noise", "yours", NULL);
    test_set(&trial.ours, "land.seed=5");
    test_set(&trial.theirs, "land.height_m=77");
    test_set(&trial.ours,
             JSON(net.points=[{"id": "a", "x": 10}, {"id": "b", "x": 2}, {"id": "c", "x": 3}, {"id": "d"}]));
    test_set(&trial.theirs,
             JSON(net.points=[{"id": "a", "x": 1, "y": 4}, {"id": "e"}, {"id": "c", "x": 3}]));
    test_set(&trial.ours, "net.stops=[[0, 5], [1, 1], [2, 2], [3, 3]]");
    test_set(&trial.theirs, "net.stops=[[0, 0], [9, 9], [1, 1], [2, 7]]");
    merge(&trial, 0);
    assert_int_equal(tarn_graph_count(trial.merged), 5);
    assert_value(trial.merged, "land", "seed", "5");
    assert_value(trial.merged, "land", "height_m", "77");
    assert_value(
        trial.merged, "net", "points",
        JSON([{"id": "a", "x": 10, "y": 4}, {"id": "e"}, {"id": "c", "x": 3}, {"id": "d"}]));
    assert_value(trial.merged, "net", "stops", "[[0, 5], [9, 9], [1, 1], [2, 7], [3, 3]]");
}

static void a_conflict_lists_and_keeps_both_values(void **state)
{
    g_auto(Trial) trial = begin();
    test_set(&trial.ours, JSON(net.points=[{"id": "b", "x": 123}]));
    test_set(&trial.theirs, JSON(net.points=[{"id": "b", "x": 456}]));
    merge(&trial, 1);
    assert_string_equal(trial.conflicts->pdata[0],
                        "net: params.points.b.x is 123 in ours and 456 in theirs.");
    assert_true(tarn_project_write(trial.merged, "merged.tarn", NULL));
    tarn_graph_unref(trial.merged);
    trial.merged = tarn_project_read("merged.tarn", NULL);
    assert_value(trial.merged, "net", "points", JSON([{"id": "b", "x": 123}]));
    take_theirs(&trial, "net");
    assert_value(trial.merged, "net", "points", JSON([{"id": "b", "x": 456}]));
}

static void what_one_removed_and_the_other_uses_is_kept(void **state)
{
    g_auto(Trial) trial = begin();
    tarn_edit_remove_node(trial.ours, "soft", true);
    tarn_edit_connect(trial.theirs, "soft", NULL,
                      tarn_edit_add_node(trial.theirs, "slope", "steep", NULL), "terrain", NULL);
    test_set(&trial.ours, JSON(net.points=[{"id": "a", "x": 1}, {"id": "b", "x": 2}]));
    test_set(&trial.theirs, JSON(net.points=[{"id": "a", "x": 1, "next": "c"}, {"id": "b", "x": 2}, {"id": "c", "x": 3}]));
    merge(&trial, 2);
    assert_value(
        trial.merged, "net", "points",
        JSON([{"id": "a", "x": 1, "next": "c"}, {"id": "b", "x": 2}, {"id": "c", "x": 3}]));
    assert_non_null(tarn_graph_find(trial.merged, "soft"));
    take_theirs(&trial, "soft");
    assert_null(tarn_graph_find(trial.merged, "soft"));
}

static void put_blob(TarnGraph *graph, const char *name, const char *text)
{
    g_autoptr(GHashTable) changes = tarn_blob_changes_new();
    tarn_blob_changes_put(changes, name, text ? g_bytes_new(text, strlen(text) + 1) : NULL);
    tarn_node_put_blobs(tarn_graph_change(graph, "net"), changes);
}

static const char *blob_text(const TarnGraph *graph, const char *name)
{
    const TarnBlob *blob = tarn_blobs_find(tarn_graph_find(graph, "net")->blobs, name);
    return blob ? g_bytes_get_data(blob->bytes, NULL) : "";
}

static void blobs_merge_one_by_one(void **state)
{
    g_auto(Trial) trial = begin();
    put_blob(trial.ours, "west", "mine");
    put_blob(trial.ours, "middle", "mine");
    put_blob(trial.theirs, "middle", "yours");
    put_blob(trial.theirs, "east", "yours");
    merge(&trial, 1);
    assert_string_equal(blob_text(trial.merged, "west"), "mine");
    assert_string_equal(blob_text(trial.merged, "middle"), "mine");
    assert_string_equal(blob_text(trial.merged, "east"), "yours");
    take_theirs(&trial, "net");
    assert_string_equal(blob_text(trial.merged, "middle"), "yours");
    assert_int_equal(tarn_blobs_count(tarn_graph_find(trial.merged, "net")->blobs), 3);
}

static void the_command_serves_as_a_git_merge_driver(void **state)
{
    static const char command[] = "tarn-cli merge base ours theirs -o ours";
    test_write_file("base", JSON({"tarn": 1, "nodes": [{"id": "n", "type": "noise"}]}));
    test_write_file(
        "ours", JSON({"tarn": 1, "nodes": [{"id": "n", "type": "noise", "params": {"seed": 2}}]}));
    test_write_file("theirs",
                    JSON({"tarn": 1, "nodes": [{"id": "n", "type": "noise", "name": "Hills"}]}));
    test_run(0, command);
    g_autofree char *json = text_of("ours");
    test_assert_contains(json, JSON("name": "Hills", "params": {"seed": 2}));
    test_write_file("theirs", JSON({"tarn": 1, "nodes": [{"id": "n", "type": "noise", "params": {"seed": 3}}]}));
    test_assert_contains(test_run(1, command), "n: params.seed is 2 in ours and 3 in theirs.");
}

static GVariant *new_row(int number)
{
    GVariantBuilder row = TARN_OBJECT_BUILDER;
    tarn_object_add(&row, "id", g_variant_new_printf("p%d", number));
    tarn_object_add_number(&row, "x", number);
    return g_variant_builder_end(&row);
}

/* The table crosses the length at which it is stored row by row, both ways. */
static void a_store_follows_any_edits_of_rows_and_blobs(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(TarnStore) store = tarn_store_create(NULL, NULL);
    g_autoptr(TarnGraph) graph = base_graph();
    assert_true(tarn_store_write(store, NULL, graph, NULL));
    for (int round = 0, made = 0; round < 40; round++) {
        g_autoptr(TarnGraph) old = graph;
        graph = tarn_graph_copy(old);
        for (int edits = round ? 12 : 280; edits > 0; edits--) {
            GVariant *rows = tarn_node_value(tarn_graph_find(graph, "net"), "points");
            bool growing = round == 0 || round > 20;
            size_t place = growing && edits % 3
                               ? G_MAXSIZE
                               : (size_t)g_rand_int_range(random, 0, (int)tarn_value_length(rows));
            tarn_edit_set_param(graph, "net", "points",
                                tarn_list_with(rows, round ? place : G_MAXSIZE,
                                               growing || edits % 4 ? new_row(made++) : NULL),
                                NULL);
        }
        put_blob(graph, round % 3 ? "one" : "other", round % 5 ? &"text"[round % 4] : NULL);
        assert_true(tarn_store_write(store, old, tarn_graph_seal(graph), NULL));
        g_autoptr(TarnGraph) read = tarn_store_read(store, NULL);
        g_autofree char *json = tarn_json_form_print(read);
        g_autoptr(TarnGraph) parsed = tarn_graph_seal(tarn_json_form_parse(json, -1, NULL));
        assert_true(tarn_graph_equal(parsed, graph));
        assert_memory_equal(&tarn_graph_find(parsed, "net")->key,
                            &tarn_graph_find(graph, "net")->key, sizeof(TarnKey));
    }
    GVariant *rows = tarn_node_value(tarn_graph_find(graph, "net"), "points");
    g_autoptr(TarnGraph) draft = tarn_graph_copy(graph);
    assert_false(tarn_edit_set_param(draft, "net", "points",
                                     tarn_list_with(rows, 5, tarn_list_get(rows, 6)), NULL));
}

int main(void)
{
    test_init();
    tarn_registry_add(&net_type);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_sides_changes_come_through_exactly),
        cmocka_unit_test(a_roads_type_does_not_conflict_with_its_width),
        cmocka_unit_test(edits_to_different_things_never_conflict),
        cmocka_unit_test(a_conflict_lists_and_keeps_both_values),
        cmocka_unit_test(what_one_removed_and_the_other_uses_is_kept),
        cmocka_unit_test(blobs_merge_one_by_one),
        cmocka_unit_test(the_command_serves_as_a_git_merge_driver),
        cmocka_unit_test(a_store_follows_any_edits_of_rows_and_blobs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
