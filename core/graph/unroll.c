#include "core/graph/unroll.h"

#include "core/base/limits.h"
#include "core/eval/lock.h"

#include "core/graph/structure.h"

static int rounds_of(const TarnNode *node)
{
    return node && tarn_node_structure(node) == TARN_STRUCTURE_GROUP
               ? (int)tarn_node_number(node, "repeats")
               : 1;
}

bool tarn_unroll_refused(const TarnGraph *unrolled, const TarnNode *node)
{
    return tarn_node_structure(node) == TARN_STRUCTURE_GROUP_OUTPUT &&
           rounds_of(tarn_graph_find(unrolled, node->parent)) > 1;
}

/* Returns a table from the members' ids to their copies'. */
static GHashTable *copy_round(TarnGraph *graph, const GPtrArray *members)
{
    GHashTable *copies = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < members->len; i++) {
        TarnNode *copy = tarn_node_clone(members->pdata[i]);
        copy->id = tarn_edit_new_id(graph, copy->type_key);
        g_hash_table_insert(copies, (char *)((TarnNode *)members->pdata[i])->id, (char *)copy->id);
        tarn_graph_add(graph, copy, NULL);
        tarn_edit_lock_result(graph, copy->id, NULL); /* a lock holds the last round's result */
    }
    for (guint i = 0; i < members->len; i++) {
        TarnNode *copy = tarn_graph_change(
            graph, g_hash_table_lookup(copies, ((TarnNode *)members->pdata[i])->id));
        if (g_hash_table_contains(copies, copy->parent))
            copy->parent = g_hash_table_lookup(copies, copy->parent);
        for (guint k = 0; k < copy->links->len; k++) {
            TarnLink *link = &g_array_index(copy->links, TarnLink, k);
            if (g_hash_table_contains(copies, link->from))
                link->from = g_hash_table_lookup(copies, link->from);
        }
    }
    return copies;
}

static void unroll_group(TarnGraph *graph, const char *group)
{
    int rounds = rounds_of(tarn_graph_find(graph, group));
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)tarn_node_unref);
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (tarn_graph_is_inside(graph, tarn_graph_at(graph, i)->id, group))
            g_ptr_array_add(members, tarn_node_clone(tarn_graph_at(graph, i)));
    if (graph->nodes->len + members->len * (guint)rounds > TARN_MOST_UNROLLED_NODES)
        return;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    g_autoptr(GPtrArray) outputs = g_ptr_array_new();
    for (guint i = 0; i < members->len; i++) {
        const TarnNode *node = members->pdata[i];
        TarnStructure kind =
            node->parent == group ? tarn_node_structure(node) : TARN_STRUCTURE_NONE;
        if (kind == TARN_STRUCTURE_GROUP_INPUT || kind == TARN_STRUCTURE_GROUP_OUTPUT)
            g_ptr_array_add(kind == TARN_STRUCTURE_GROUP_INPUT ? inputs : outputs,
                            (char *)node->id);
    }
    g_autoptr(GHashTable) later = NULL; /* NULL stands for the group's own nodes */
    for (int round = rounds - 1; round > 0; round--) {
        GHashTable *earlier = copy_round(graph, members);
        for (guint i = 0; i < MIN(inputs->len, outputs->len); i++)
            tarn_node_put_link(
                tarn_graph_change(graph, later ? g_hash_table_lookup(later, inputs->pdata[i])
                                               : inputs->pdata[i]),
                "in", g_hash_table_lookup(earlier, outputs->pdata[i]), NULL);
        g_clear_pointer(&later, g_hash_table_unref);
        later = earlier;
    }
    tarn_node_put_param(tarn_graph_change(graph, group), "repeats", NULL);
}

static int compare_deepest_first(const void *a, const void *b, void *graph)
{
    int depths[2] = {0};
    for (int i = 0; i < 2; i++)
        for (const TarnNode *node = *(TarnNode *const *)(i ? b : a);
             node && depths[i] <= TARN_MOST_GROUP_DEPTH; depths[i]++)
            node = tarn_graph_find(graph, node->parent);
    return depths[1] - depths[0];
}

TarnGraph *tarn_graph_unroll(const TarnGraph *sealed)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    for (int i = 0; i < tarn_graph_count(sealed); i++)
        if (rounds_of(tarn_graph_at(sealed, i)) > 1)
            g_ptr_array_add(groups, (void *)tarn_graph_at(sealed, i));
    if (!groups->len)
        return tarn_graph_ref(sealed);
    g_ptr_array_sort_with_data(groups, compare_deepest_first, (void *)sealed);
    TarnGraph *graph = tarn_graph_copy(sealed);
    for (guint i = 0; i < groups->len; i++)
        unroll_group(graph, ((TarnNode *)groups->pdata[i])->id);
    return tarn_graph_seal(graph);
}
