#include "core/graph/fragment.h"

#include "core/graph/structure.h"

TarnGraph *tarn_fragment_copy(const TarnGraph *graph, const GPtrArray *ids)
{
    g_autoptr(GHashTable) chosen = tarn_graph_with_members(graph, ids);
    TarnGraph *fragment = tarn_graph_new();
    fragment->folder = graph->folder;
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        if (!g_hash_table_contains(chosen, node->id))
            continue;
        TarnNode *copy = tarn_node_clone(node);
        copy->parent = g_hash_table_contains(chosen, node->parent) ? node->parent : NULL;
        tarn_graph_add(fragment, copy, NULL);
    }
    g_autoptr(GArray) files = tarn_graph_linked_files(fragment);
    for (guint i = 0; i < files->len; i++) {
        const char *path = g_array_index(files, TarnLinkedFile, i).path;
        GBytes *packed = g_hash_table_lookup(graph->files, path);
        if (packed)
            g_hash_table_insert(fragment->files, (char *)path, g_bytes_ref(packed));
    }
    tarn_edit_rebase(fragment, "/");
    return tarn_graph_seal(fragment);
}

static void rewire(TarnGraph *graph, const TarnNode *original, GHashTable *new_ids)
{
    const char *id = g_hash_table_lookup(new_ids, original->id);
    for (guint k = 0; k < original->links->len; k++) {
        const TarnLink *link = tarn_node_link_at(original, k);
        const char *inner = g_hash_table_lookup(new_ids, link->from);
        const TarnNode *outer = tarn_graph_find(graph, link->from);
        const TarnNode *height = inner ? NULL : tarn_graph_raster(graph, TARN_RASTER_HEIGHT);
        if (inner)
            tarn_node_put_link(tarn_graph_change(graph, id), link->port, inner, link->from_port);
        else if (outer && tarn_graph_scope(graph, outer, true) ==
                              tarn_graph_scope(graph, tarn_graph_find(graph, id), false))
            tarn_edit_connect(graph, link->from, link->from_port, id, link->port, NULL);
        else if (height && g_str_equal(link->port, "terrain"))
            tarn_edit_connect(graph, height->id, NULL, id, link->port, NULL);
    }
}

GHashTable *tarn_edit_paste(TarnGraph *graph, const TarnGraph *fragment, const char *scope)
{
    g_autoptr(TarnGraph) source = tarn_graph_copy(fragment);
    source->folder = "/";
    tarn_edit_rebase(source, graph->folder);
    g_autoptr(GList) paths = g_hash_table_get_keys(source->files);
    for (GList *path = paths; path; path = path->next)
        g_hash_table_insert(graph->files, path->data,
                            g_bytes_ref(g_hash_table_lookup(source->files, path->data)));

    GHashTable *new_ids = g_hash_table_new(g_str_hash, g_str_equal);
    int first = tarn_graph_count(graph);
    for (int i = 0; i < tarn_graph_count(source); i++) {
        const TarnNode *original = tarn_graph_at(source, i);
        TarnNode *copy = tarn_node_clone(original);
        copy->id = tarn_edit_new_id(graph, original->type_key);
        copy->ordinal = 0;
        g_array_set_size(copy->links, 0);
        if (!copy->name && (tarn_node_title(original) == original->id))
            copy->name = g_strdup(original->id);
        if (tarn_node_has_role(copy, TARN_ROLE_RASTER)) {
            g_autofree char *taken = copy->name;
            copy->name = tarn_graph_free_raster_name(graph, taken);
        }
        g_hash_table_insert(new_ids, (char *)original->id, (char *)copy->id);
        tarn_graph_add(graph, copy, NULL);
    }
    for (int i = 0; i < tarn_graph_count(source); i++) {
        const char *parent = tarn_graph_at(source, i)->parent;
        const char *group = parent ? g_hash_table_lookup(new_ids, parent) : NULL;
        TarnNode *copy = tarn_graph_change(graph, tarn_graph_at(graph, first + i)->id);
        if (tarn_node_has_role(copy, TARN_ROLE_RASTER))
            copy->parent = NULL;
        else
            copy->parent = group ? group : scope;
    }
    for (int i = 0; i < tarn_graph_count(source); i++)
        rewire(graph, tarn_graph_at(source, i), new_ids);
    tarn_edit_route_through_ports(graph);
    return new_ids;
}
