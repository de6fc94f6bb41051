/* What must hold for any graph and any edit, tried on seeded random ones. */
#include "tests/core/seeded.h"

#include "core/document/document.h"
#include "core/document/json_form.h"
#include "core/document/project.h"
#include "core/graph/analysis.h"
#include "core/graph/fragment.h"
#include "core/graph/layout.h"
#include "core/graph/structure.h"
#include "core/layers/edit.h"

#include <string.h>

static void require(bool holds, const char *what, const char *id, const TarnGraph *before,
                    const TarnGraph *after)
{
    if (!holds)
        test_fail("Seed %u: %s (%s)\nBefore:\n%s\nAfter:\n%s", seed, what, id,
                  tarn_layers_print(tarn_layers_new(before)),
                  tarn_layers_print(tarn_layers_new(after)));
}

static const char *const layer_types[] = {"noise", "constant", "blur",         "levels",
                                          "slope", "combine",  "height_range", "colour"};

static const TarnNode *any_node(const TarnGraph *graph)
{
    return tarn_graph_at(graph, below(tarn_graph_count(graph)));
}

static GPtrArray *some_ids(const TarnGraph *graph)
{
    GPtrArray *ids = g_ptr_array_new();
    for (int i = below(5); i >= 0; i--) {
        const char *id = any_node(graph)->id;
        if (!g_ptr_array_find(ids, id, NULL))
            g_ptr_array_add(ids, (char *)id);
    }
    return ids;
}

static TarnSlot any_slot(const TarnGraph *graph)
{
    g_autoptr(TarnLayers) layers = tarn_layers_new(graph);
    for (;;) {
        const TarnRow *row = tarn_layers_row(layers, any_node(graph)->id);
        if (tarn_node_is_layer(row->node) && below(3) == 0)
            return (TarnSlot){row->node->id, below(2) ? "mask" : "in"};
        if (row->node->type->output_count)
            return tarn_row_slot(row);
    }
}

static bool connect_any(TarnGraph *graph)
{
    const TarnNode *from = any_node(graph);
    const TarnNode *to = any_node(graph);
    if (!from->type->output_count || !to->type->input_count ||
        !tarn_edit_connect(
            graph, from->id, from->type->outputs[below(from->type->output_count)].key, to->id,
            below(2) ? "in" : to->type->inputs[below(to->type->input_count)].key, NULL))
        return false;
    tarn_edit_route_through_ports(graph);
    return true;
}

static const char *any_group(const TarnGraph *graph)
{
    const char *group = NULL;
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (tarn_node_structure(tarn_graph_at(graph, i)) == TARN_STRUCTURE_GROUP &&
            (!group || below(2)))
            group = tarn_graph_at(graph, i)->id;
    return group;
}

static bool paste_any(TarnGraph *graph, const GPtrArray *ids)
{
    g_autoptr(TarnGraph) fragment = tarn_fragment_copy(graph, ids);
    if (tarn_graph_count(fragment) > 12)
        return false;
    if (below(2))
        return tarn_layers_add_group(graph, fragment, any_slot(graph), NULL);
    g_hash_table_unref(tarn_edit_paste(graph, fragment, any_group(graph)));
    return true;
}

static bool insert_any(TarnGraph *graph, const TarnNode *reader)
{
    if (!reader->links->len)
        return false;
    const char *port = tarn_node_link_at(reader, (guint)below((int)reader->links->len))->port;
    const char *id = tarn_edit_add_node(graph, PICK(layer_types), NULL, NULL);
    if (!tarn_edit_insert_on_wire(graph, id, reader->id, port, NULL))
        return false;
    tarn_edit_route_through_ports(graph);
    return true;
}

static bool apply_any_stack(TarnGraph *graph, const char *id)
{
    g_autoptr(TarnLayers) layers = tarn_layers_new(graph);
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    tarn_layers_collect(layers, tarn_row_root(tarn_layers_row(layers, id))->node->id, ids);
    g_autoptr(TarnGraph) fragment = tarn_fragment_copy(graph, ids);
    tarn_layers_apply_stacks(graph, fragment);
    return true;
}

enum { FLAT_EDITS = 15, ALL_EDITS = 22 }; /* the later ones make groups */

/* False if the edit was refused. It never removes the Height output. */
static bool edit_at_random(TarnGraph *graph, int kinds)
{
    const TarnNode *node = any_node(graph);
    const char *id = node->id;
    const char *group = any_group(graph);
    bool layer = tarn_node_is_layer(node);
    g_autoptr(GPtrArray) ids = some_ids(graph);
    switch (below(kinds)) {
    case 0:
        return tarn_edit_add_node(graph, PICK(layer_types), NULL, NULL);
    case 1:
    case 2:
    case 3:
        return connect_any(graph);
    case 4:
        tarn_edit_disconnect(graph, id, below(2) ? "in" : "mask");
        return layer;
    case 5:
        return tarn_edit_set_param(graph, id, "opacity", tarn_value_number(g_random_double()),
                                   NULL);
    case 6:
        tarn_edit_move_node(graph, id, below(2000), below(2000));
        tarn_edit_rename_node(graph, id, below(2) ? "Ås \"1\"" : NULL);
        return true;
    case 7:
        return tarn_layers_add_raster(graph, (TarnRasterRole)(1 + below(3)));
    case 8:
        return tarn_layers_move(graph, id, any_slot(graph), NULL);
    case 9:
        return layer && tarn_layers_duplicate(graph, id, NULL);
    case 10:
        tarn_layers_delete(graph, id);
        return layer;
    case 15:
    case 16:
        return tarn_edit_group(graph, ids, NULL);
    case 17:
        if (group)
            tarn_edit_ungroup(graph, group);
        return group;
    case 18:
        return paste_any(graph, ids);
    case 19:
        tarn_edit_remove_node(graph, id, below(2));
        tarn_edit_route_through_ports(graph);
        return tarn_graph_find(graph, "height");
    case 20:
        return insert_any(graph, node);
    case 21:
        return apply_any_stack(graph, id);
    default:
        return tarn_layers_add(graph, PICK(layer_types), any_slot(graph), NULL);
    }
}

static void advance(TarnGraph **graph, int kinds)
{
    g_autoptr(TarnGraph) draft = tarn_graph_copy(*graph);
    if (edit_at_random(draft, kinds)) {
        test_replace(graph, g_steal_pointer(&draft));
    }
}

static TarnGraph *random_graph(int edits, int kinds)
{
    TarnGraph *graph = tarn_graph_seal(tarn_project_starter());
    for (int i = 0; i < edits; i++)
        advance(&graph, kinds);
    return graph;
}

/* As a file might hold it: with cycles, wires to nowhere, and things from a newer release. */
static TarnGraph *unruly_graph(void)
{
    static const char *const ports[] = {"in", "in", "mask", "strange"};
    static const char *const outputs[] = {NULL, NULL, "out", "ice"};
    g_autoptr(TarnGraph) tame = random_graph(30, ALL_EDITS);
    TarnGraph *graph = tarn_graph_copy(tame);
    tarn_graph_add(graph, tarn_node_new("glacier", "glacier", 3), NULL);
    g_autoptr(GVariant) value =
        tarn_json_parse(JSON({"b": [1e-300, 1e300, null, -0.1], "a": "\t\\"}), -1, NULL);
    for (int i = 0; i < 6; i++) {
        TarnNode *node = tarn_graph_change(graph, i ? any_node(graph)->id : "glacier");
        tarn_node_put_link(node, PICK(ports), below(8) ? any_node(graph)->id : "gone",
                           PICK(outputs));
        tarn_node_put_param(node, below(2) ? "future" : "opacity", value);
    }
    return tarn_graph_seal(graph);
}

static void test_edits_undo_and_redo(void **state)
{
    FOR_EACH_SEED(12)
    {
        g_autoptr(TarnGraph) start = random_graph(10, ALL_EDITS);
        g_autoptr(TarnDocument) document = tarn_document_new(start);
        g_autoptr(GPtrArray) dumps = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(dumps, tarn_json_form_print(start));
        for (int round = 0; round < 30; round++) {
            bool gesture = below(4) == 0;
            bool keep = !gesture || below(3);
            int step = tarn_document_step(document);
            if (gesture)
                tarn_document_begin_gesture(document);
            for (int i = gesture ? 4 : 1; i > 0; i--) {
                g_autoptr(TarnGraph) draft = tarn_document_draft(document);
                if (edit_at_random(draft, ALL_EDITS))
                    tarn_document_commit(document, draft, "Edit");
            }
            tarn_document_end_gesture(document, keep);
            g_autofree char *dump = tarn_json_form_print(tarn_document_graph(document));
            bool changed = !g_str_equal(dump, dumps->pdata[step]);
            assert_true(keep || !changed);
            assert_int_equal(tarn_document_step(document), step + changed);
            if (changed) {
                g_ptr_array_set_size(dumps, step + 1);
                g_ptr_array_add(dumps, g_steal_pointer(&dump));
            }
            if (below(8) == 0)
                tarn_document_go_to_step(document, step - 1);
        }
        int last = (int)dumps->len - 1;
        assert_int_equal(tarn_document_step_count(document), last + 1);
        for (int i = -last; i <= last; i++) {
            tarn_document_go_to_step(document, ABS(i));
            g_autofree char *dump = tarn_json_form_print(tarn_document_graph(document));
            assert_string_equal(dump, dumps->pdata[ABS(i)]);
            assert_int_equal(tarn_document_is_unsaved(document), i != 0);
        }
    }
}

/* The wires that a row's place and references stand for. */
static TarnNode *node_from_row(const TarnRow *row)
{
    TarnNode *node = tarn_node_new(row->node->id, row->node->type_key, 1);
    const TarnRow *next = tarn_stack_row(row->stack, row->place + 1);
    guint wires = (next != NULL) + row->nested->len + row->references->len;
    if (next)
        tarn_node_put_link(node, "in", next->node->id, NULL);
    for (guint i = 0; i < row->nested->len; i++) {
        const TarnStack *stack = row->nested->pdata[i];
        tarn_node_put_link(node, stack->port, tarn_stack_row(stack, 0)->node->id, stack->from_port);
    }
    for (guint i = 0; i < row->references->len; i++) {
        const TarnLink *link = row->references->pdata[i];
        tarn_node_put_link(node, link->port, link->from, link->from_port);
    }
    assert_int_equal(node->links->len, wires);
    return node;
}

static void test_stacks_give_back_the_graph(void **state)
{
    FOR_EACH_SEED(200)
    {
        g_autoptr(TarnGraph) graph = seed % 2 ? unruly_graph() : random_graph(40, ALL_EDITS);
        g_autoptr(TarnLayers) layers = tarn_layers_new(graph);
        g_autoptr(GPtrArray) rows = tarn_layers_in_order(layers);
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        assert_int_equal(rows->len, tarn_graph_count(graph));
        for (guint i = 0; i < rows->len; i++) {
            const TarnRow *row = rows->pdata[i];
            assert_true(g_hash_table_add(seen, (char *)row->node->id));
            g_autoptr(TarnNode) rebuilt = node_from_row(row);
            assert_int_equal(rebuilt->links->len, row->node->links->len);
            for (guint k = 0; k < rebuilt->links->len; k++) {
                const TarnLink *a = tarn_node_link_at(rebuilt, k);
                const TarnLink *b = tarn_node_link_at(row->node, k);
                assert_true(a->port == b->port && a->from == b->from);
                assert_true(a->from_port == b->from_port ||
                            (tarn_graph_reads_main(graph, a) && tarn_graph_reads_main(graph, b)));
            }
        }
    }
}

static char *layers_text(const TarnGraph *graph)
{
    g_autoptr(TarnLayers) layers = tarn_layers_new(graph);
    return tarn_layers_print(layers);
}

static void test_both_forms_keep_everything(void **state)
{
    static const char *const paths[] = {"a.tarn", "b.tarn.json", "c.tarn"};
    FOR_EACH_SEED(15)
    {
        g_autoptr(TarnGraph) graph = unruly_graph();
        g_autofree char *dump = tarn_json_form_print(graph);
        g_autofree char *layers = layers_text(graph);
        for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
            g_autoptr(GError) error = NULL;
            tarn_project_write(graph, paths[i], &error);
            assert_no_error(error);
            tarn_graph_unref(graph);
            graph = tarn_project_read(paths[i], &error);
            assert_no_error(error);
            g_autofree char *dump_now = tarn_json_form_print(graph);
            g_autofree char *layers_now = layers_text(graph);
            assert_string_equal(dump_now, dump);
            assert_string_equal(layers_now, layers);
        }
    }
}

static void test_edits_keep_the_wiring_sound(void **state)
{
    FOR_EACH_SEED(150)
    {
        g_autoptr(TarnGraph) graph = random_graph(5, ALL_EDITS);
        for (int round = 0; round < 50; round++) {
            g_autoptr(TarnGraph) before = tarn_graph_ref(graph);
            advance(&graph, ALL_EDITS);
            for (int i = 0; i < tarn_graph_count(graph); i++) {
                const TarnNode *node = tarn_graph_at(graph, i);
                require(!graph->analysis->facts[i].in_cycle, "a cycle", node->id, before, graph);
                require(!node->parent || tarn_graph_find(graph, node->parent), "no parent",
                        node->id, before, graph);
                for (guint k = 0; k < node->links->len; k++) {
                    const TarnNode *source =
                        tarn_graph_find(graph, tarn_node_link_at(node, k)->from);
                    require(source, "a wire dangles", node->id, before, graph);
                    require(tarn_graph_scope(graph, source, true) ==
                                tarn_graph_scope(graph, node, false),
                            "a wire crosses a group's edge", node->id, before, graph);
                }
            }
        }
    }
}

/* The row that this one lies directly beneath, or NULL. */
static const char *row_above(const TarnLayers *layers, const char *id)
{
    const TarnRow *row = tarn_layers_row(layers, id);
    return row && row->place > 0 ? tarn_stack_row(row->stack, row->place - 1)->node->id : NULL;
}

/* Every row that lay beneath another still does, if the rows of one layer are overlooked. */
static void require_rows_stay(const TarnGraph *before, const TarnGraph *after, const char *layer)
{
    g_autoptr(TarnLayers) old = tarn_layers_new(before);
    g_autoptr(TarnLayers) now = tarn_layers_new(after);
    for (int i = 0; i < tarn_graph_count(before); i++) {
        const char *id = tarn_graph_at(before, i)->id;
        const char *was = row_above(old, id);
        const char *is = row_above(now, id);
        was = was == layer ? row_above(old, layer) : was;
        is = is == layer ? row_above(now, layer) : is;
        if (id != layer && was && tarn_graph_find(after, id))
            require(is == was, "a row has moved", id, before, after);
    }
}

static void require_in_slot(const TarnGraph *before, const TarnGraph *after, const char *id,
                            TarnSlot slot)
{
    const TarnLink *link = tarn_node_link(tarn_graph_find(after, slot.reader ? slot.reader : id),
                                          slot.reader ? slot.port : "in");
    const char *wanted = slot.reader ? id : slot.over;
    while (link && link->from != wanted &&
           tarn_node_only_passes_on(tarn_graph_find(after, link->from)))
        link = tarn_node_link(tarn_graph_find(after, link->from), "in");
    require(link && link->from == wanted, "it is not wired into its slot", id, before, after);
    g_autoptr(TarnLayers) layers = tarn_layers_new(after);
    if (slot.reader && g_str_equal(slot.port, "in") && !link->from_port && !any_group(after))
        require(row_above(layers, id) == slot.reader, "it is not beneath its reader", id, before,
                after);
}

static void test_added_layers_land_in_their_slot(void **state)
{
    int cases = 0;
    FOR_EACH_SEED(600)
    {
        bool flat = seed % 3;
        g_autoptr(TarnGraph) graph = random_graph(25, flat ? FLAT_EDITS : ALL_EDITS);
        g_autoptr(TarnGraph) draft = tarn_graph_copy(graph);
        TarnSlot slot = any_slot(graph);
        const char *id = tarn_layers_add(draft, seed % 2 ? "blur" : "combine", slot, NULL);
        if (!id)
            continue;
        cases++;
        require_in_slot(graph, draft, id, slot);
        if (flat && slot.reader && g_str_equal(slot.port, "in")) {
            require_rows_stay(graph, draft, id);
            tarn_layers_delete(draft, id);
            require_rows_stay(graph, draft, id);
        }
    }
    assert_in_range(cases, 300, G_MAXINT);
}

static void test_moved_layers_land_in_their_slot(void **state)
{
    int moves = 0;
    FOR_EACH_SEED(900)
    {
        g_autoptr(TarnGraph) graph = random_graph(25, seed % 3 ? FLAT_EDITS : ALL_EDITS);
        g_autoptr(TarnGraph) draft = tarn_graph_copy(graph);
        const char *id = any_node(graph)->id;
        TarnSlot slot = any_slot(graph);
        if (tarn_layers_move(draft, id, slot, NULL) && !tarn_graph_equal(graph, draft)) {
            require_in_slot(graph, draft, id, slot);
            moves++;
        }
    }
    assert_true(moves > 200);
}

static void test_a_copy_lands_above_its_original(void **state)
{
    int cases = 0;
    FOR_EACH_SEED(300)
    {
        g_autoptr(TarnGraph) graph = random_graph(25, FLAT_EDITS);
        g_autoptr(TarnGraph) draft = tarn_graph_copy(graph);
        const TarnNode *node = any_node(graph);
        const char *copy =
            tarn_node_is_layer(node) ? tarn_layers_duplicate(draft, node->id, NULL) : NULL;
        cases += copy != NULL;
        if (copy)
            require_in_slot(graph, draft, node->id, (TarnSlot){copy, "in"});
    }
    assert_in_range(cases, 100, G_MAXINT);
}

static void test_a_deleted_layer_leaves_the_others_in_place(void **state)
{
    int cases = 0;
    FOR_EACH_SEED(900)
    {
        g_autoptr(TarnGraph) graph = random_graph(35, FLAT_EDITS);
        g_autoptr(TarnGraph) draft = tarn_graph_copy(graph);
        const TarnNode *node = any_node(graph);
        g_autoptr(TarnLayers) layers = tarn_layers_new(graph);
        if (!tarn_node_is_layer(node) || !row_above(layers, node->id))
            continue;
        cases++;
        tarn_layers_delete(draft, node->id);
        assert_null(tarn_graph_find(draft, node->id));
        require_rows_stay(graph, draft, node->id);
    }
    assert_in_range(cases, 100, G_MAXINT);
}

static void test_a_new_reader_moves_no_row(void **state)
{
    FOR_EACH_SEED(300)
    {
        g_autoptr(TarnGraph) graph = random_graph(25, FLAT_EDITS);
        g_autoptr(TarnGraph) draft = tarn_graph_copy(graph);
        const char *source = any_node(graph)->id;
        const char *reader = tarn_edit_add_node(draft, "blur", NULL, NULL);
        assert_true(tarn_edit_connect(draft, source, NULL, reader, "in", NULL));
        require_rows_stay(graph, draft, reader);
    }
}

/* Zero if a fault stops it. */
static TarnKey result_key(const TarnGraph *sealed, const char *id)
{
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(sealed, shelf);
    g_autoptr(TarnRecipe) recipe =
        tarn_recipe_new(snapshot, &(TarnPortName){id}, 1, (TarnGrid){65, 65}, NULL);
    return recipe ? tarn_recipe_key(recipe) : (TarnKey){0};
}

static void test_groups_change_no_result(void **state)
{
    int cases = 0;
    FOR_EACH_SEED(300)
    {
        g_autoptr(TarnGraph) graph = random_graph(40, ALL_EDITS);
        g_autoptr(TarnGraph) draft = tarn_graph_copy(graph);
        g_autoptr(GPtrArray) ids = some_ids(graph);
        const char *group = seed % 2 ? any_group(graph) : NULL;
        if (group)
            tarn_edit_ungroup(draft, group);
        else if (!tarn_edit_group(draft, ids, NULL))
            continue;
        cases++;
        tarn_graph_seal(draft);
        for (int i = 0; i < tarn_graph_count(graph); i++) {
            const TarnNode *node = tarn_graph_at(graph, i);
            if (tarn_node_structure(node) != TARN_STRUCTURE_NONE)
                continue;
            TarnKey keys[] = {result_key(graph, node->id), result_key(draft, node->id)};
            require(tarn_key_equal(&keys[0], &keys[1]), "a result has changed", node->id, graph,
                    draft);
        }
    }
    assert_in_range(cases, 100, G_MAXINT);
}

/* As row_above, but looks past a group's ports. */
static const char *layer_above(const TarnLayers *layers, const char *id)
{
    do
        id = row_above(layers, id);
    while (id && tarn_node_only_passes_on(tarn_graph_find(layers->graph, id)));
    return id;
}

static void test_a_group_moves_no_row(void **state)
{
    int cases = 0;
    FOR_EACH_SEED(600)
    {
        g_autoptr(TarnGraph) graph = random_graph(35, FLAT_EDITS);
        g_autoptr(TarnGraph) draft = tarn_graph_copy(graph);
        g_autoptr(GPtrArray) ids = some_ids(graph);
        const char *group = tarn_edit_group(draft, ids, NULL);
        if (!group)
            continue;
        cases++;
        g_autoptr(TarnLayers) old = tarn_layers_new(graph);
        g_autoptr(TarnLayers) now = tarn_layers_new(draft);
        for (int i = 0; i < tarn_graph_count(graph); i++) {
            const char *id = tarn_graph_at(graph, i)->id;
            require(!row_above(old, id) || layer_above(now, id) == row_above(old, id),
                    "grouping has moved a row", id, graph, draft);
        }
        tarn_edit_ungroup(draft, group);
        require_rows_stay(graph, draft, group);
    }
    assert_in_range(cases, 200, G_MAXINT);
}

static void test_layout_overlaps_nothing(void **state)
{
    FOR_EACH_SEED(150)
    {
        g_autoptr(TarnGraph) graph = seed % 3 ? random_graph(50, ALL_EDITS) : unruly_graph();
        const char *scope = below(3) ? NULL : any_group(graph);
        bool afresh = below(2);
        g_autofree TarnPlace *places = tarn_layout(graph, scope, afresh);
        for (int i = 0; i < tarn_graph_count(graph); i++)
            for (int k = 0; k < i; k++) {
                const TarnNode *a = tarn_graph_at(graph, i);
                const TarnNode *b = tarn_graph_at(graph, k);
                if (a->parent == scope && b->parent == scope &&
                    (afresh || !a->placed || !b->placed))
                    require(fabs(places[i].x - places[k].x) >= TARN_COLUMN_WIDTH / 2.0 ||
                                fabs(places[i].y - places[k].y) >= TARN_LANE_HEIGHT / 2.0,
                            "an overlap", a->id, graph, graph);
            }
    }
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_edits_undo_and_redo),
        cmocka_unit_test(test_stacks_give_back_the_graph),
        cmocka_unit_test(test_both_forms_keep_everything),
        cmocka_unit_test(test_edits_keep_the_wiring_sound),
        cmocka_unit_test(test_added_layers_land_in_their_slot),
        cmocka_unit_test(test_moved_layers_land_in_their_slot),
        cmocka_unit_test(test_a_copy_lands_above_its_original),
        cmocka_unit_test(test_a_deleted_layer_leaves_the_others_in_place),
        cmocka_unit_test(test_a_new_reader_moves_no_row),
        cmocka_unit_test(test_a_group_moves_no_row),
        cmocka_unit_test(test_groups_change_no_result),
        cmocka_unit_test(test_layout_overlaps_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
