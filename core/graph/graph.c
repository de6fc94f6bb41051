#include "core/graph/graph.h"

#include "core/base/limits.h"
#include "core/graph/analysis.h"

TarnGraph *tarn_graph_new(void)
{
    TarnGraph *graph = g_atomic_rc_box_new0(TarnGraph);
    graph->world = (TarnWorld){.size_m = {8192, 8192}, .samples = {1025, 1025}};
    g_autofree char *here = g_get_current_dir();
    graph->folder = g_intern_string(here);
    graph->nodes = g_ptr_array_new_with_free_func((GDestroyNotify)tarn_node_unref);
    graph->index = g_hash_table_new(g_str_hash, g_str_equal);
    graph->files =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref);
    return graph;
}

static void index_from(TarnGraph *graph, int first)
{
    for (int i = first; i < tarn_graph_count(graph); i++)
        g_hash_table_insert(graph->index, (char *)tarn_graph_at(graph, i)->id,
                            GINT_TO_POINTER(i + 1));
}

TarnGraph *tarn_graph_copy(const TarnGraph *graph)
{
    TarnGraph *copy = tarn_graph_new();
    copy->world = graph->world;
    copy->folder = graph->folder;
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        g_ptr_array_add(copy->nodes, node->sealed ? tarn_node_ref(node) : tarn_node_clone(node));
    }
    index_from(copy, 0);
    GHashTableIter files;
    void *path = NULL;
    void *bytes = NULL;
    g_hash_table_iter_init(&files, graph->files);
    while (g_hash_table_iter_next(&files, &path, &bytes))
        g_hash_table_insert(copy->files, path, g_bytes_ref(bytes));
    return copy;
}

TarnGraph *tarn_graph_seal(TarnGraph *graph)
{
    if (!graph->analysis) {
        for (guint i = 0; i < graph->nodes->len; i++)
            tarn_node_seal(graph->nodes->pdata[i]);
        graph->analysis = tarn_analysis_new(graph);
    }
    return graph;
}

TarnGraph *tarn_graph_ref(const TarnGraph *graph)
{
    return g_atomic_rc_box_acquire((TarnGraph *)graph);
}

static void clear_graph(void *data)
{
    TarnGraph *graph = data;
    g_clear_pointer(&graph->analysis, tarn_analysis_free);
    g_ptr_array_unref(graph->nodes);
    g_hash_table_unref(graph->index);
    g_hash_table_unref(graph->files);
}

void tarn_graph_unref(TarnGraph *graph)
{
    g_atomic_rc_box_release_full(graph, clear_graph);
}

static gboolean differs_from(void *path, void *bytes, void *other_files)
{
    GBytes *other = g_hash_table_lookup(other_files, path);
    return !other || (other != bytes && !g_bytes_equal(other, bytes));
}

bool tarn_graph_equal(const TarnGraph *a, const TarnGraph *b)
{
    if (!tarn_world_equal(&a->world, &b->world) || a->nodes->len != b->nodes->len ||
        g_hash_table_size(a->files) != g_hash_table_size(b->files) ||
        g_hash_table_find(a->files, differs_from, b->files))
        return false;
    for (int i = 0; i < tarn_graph_count(a); i++)
        if (!tarn_node_equal(tarn_graph_at(a, i), tarn_graph_at(b, i)))
            return false;
    return true;
}

int tarn_graph_index(const TarnGraph *graph, const char *id)
{
    return id ? GPOINTER_TO_INT(g_hash_table_lookup(graph->index, id)) - 1 : -1;
}

const TarnNode *tarn_graph_find(const TarnGraph *graph, const char *id)
{
    int index = tarn_graph_index(graph, id);
    return index < 0 ? NULL : tarn_graph_at(graph, index);
}

const TarnNode *tarn_graph_require(const TarnGraph *graph, const char *id, GError **error)
{
    enum { LISTED = 12 };
    const TarnNode *node = tarn_graph_find(graph, id);
    if (node)
        return node;
    g_autoptr(GString) ids = g_string_new(NULL);
    for (int i = 0; i < MIN(tarn_graph_count(graph), LISTED); i++)
        g_string_append_printf(ids, "%s%s", i ? ", " : "", tarn_graph_at(graph, i)->id);
    tarn_fail(error, _("There is no node “%s”. The project has: %s%s"), id, ids->str,
              tarn_graph_count(graph) > LISTED ? "…" : ".");
    return NULL;
}

const TarnNode *tarn_graph_raster(const TarnGraph *graph, TarnRasterRole role)
{
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (tarn_node_is_raster(tarn_graph_at(graph, i), role))
            return tarn_graph_at(graph, i);
    return NULL;
}

char *tarn_graph_free_raster_name(const TarnGraph *graph, const char *name)
{
    for (int number = 1;; number++) {
        g_autofree char *candidate =
            number > 1 ? g_strdup_printf("%s %d", name, number) : g_strdup(name);
        bool taken = false;
        for (int i = 0; i < tarn_graph_count(graph); i++)
            taken |= tarn_node_has_role(tarn_graph_at(graph, i), TARN_ROLE_RASTER) &&
                     g_ascii_strcasecmp(tarn_node_title(tarn_graph_at(graph, i)), candidate) == 0;
        if (!taken)
            return g_steal_pointer(&candidate);
    }
}

bool tarn_graph_reads_main(const TarnGraph *graph, const TarnLink *link)
{
    const TarnNode *source = tarn_graph_find(graph, link->from);
    return !link->from_port ||
           (source && source->type && tarn_type_output_index(source->type, link->from_port) == 0);
}

bool tarn_graph_depends_on(const TarnGraph *graph, const char *id, const char *other)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_ptr_array_add(open, (char *)id);
    while (open->len) {
        const TarnNode *node =
            tarn_graph_find(graph, g_ptr_array_remove_index(open, open->len - 1));
        if (!node || !g_hash_table_add(seen, (void *)node))
            continue;
        if (g_str_equal(node->id, other))
            return true;
        for (guint i = 0; i < node->links->len; i++)
            g_ptr_array_add(open, (char *)tarn_node_link_at(node, i)->from);
    }
    return false;
}

bool tarn_graph_is_inside(const TarnGraph *graph, const char *id, const char *group)
{
    const TarnNode *node = tarn_graph_find(graph, id);
    for (int depth = 0; node && node->parent && depth <= TARN_MOST_GROUP_DEPTH; depth++) {
        if (g_str_equal(node->parent, group))
            return true;
        node = tarn_graph_find(graph, node->parent);
    }
    return false;
}

GHashTable *tarn_graph_with_members(const TarnGraph *graph, const GPtrArray *ids)
{
    GHashTable *set = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < ids->len; i++)
        if (tarn_graph_find(graph, ids->pdata[i]))
            g_hash_table_add(set, (char *)g_intern_string(ids->pdata[i]));
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        for (int depth = 0; node && depth <= TARN_MOST_GROUP_DEPTH; depth++) {
            if (g_hash_table_contains(set, node->parent))
                g_hash_table_add(set, (char *)tarn_graph_at(graph, i)->id);
            node = tarn_graph_find(graph, node->parent);
        }
    }
    return set;
}

char *tarn_graph_resolve_path(const TarnGraph *graph, const char *path)
{
    return g_canonicalize_filename(path, graph->folder);
}

bool tarn_graph_add(TarnGraph *graph, TarnNode *node, GError **error)
{
    g_assert(!graph->analysis);
    g_autoptr(TarnNode) owned = node;
    if (!tarn_node_id_check(node->id, error))
        return false;
    if (tarn_graph_find(graph, node->id))
        return tarn_fail(error, _("Two nodes have the id “%s”. Give each its own."), node->id);
    int count = tarn_graph_count(graph);
    node->ordinal = MAX(node->ordinal, count ? tarn_graph_at(graph, count - 1)->ordinal + 1 : 0);
    g_ptr_array_add(graph->nodes, g_steal_pointer(&owned));
    index_from(graph, count);
    return true;
}

TarnNode *tarn_graph_change(TarnGraph *graph, const char *id)
{
    g_assert(!graph->analysis);
    int index = tarn_graph_index(graph, id);
    if (index < 0)
        return NULL;
    TarnNode *node = graph->nodes->pdata[index];
    if (node->sealed) {
        graph->nodes->pdata[index] = tarn_node_clone(node);
        tarn_node_unref(node);
    }
    return graph->nodes->pdata[index];
}

void tarn_graph_remove_all(TarnGraph *graph, GHashTable *ids)
{
    g_assert(!graph->analysis);
    g_autoptr(GPtrArray) all = graph->nodes;
    graph->nodes = g_ptr_array_new_full(all->len, (GDestroyNotify)tarn_node_unref);
    for (guint i = 0; i < all->len; i++)
        if (!g_hash_table_contains(ids, ((TarnNode *)all->pdata[i])->id))
            g_ptr_array_add(graph->nodes, tarn_node_ref(all->pdata[i]));
    g_hash_table_remove_all(graph->index);
    index_from(graph, 0);
}
