#include "core/document/store_private.h"

#include "core/graph/size.h"

static const char *optional_text(TarnStore *store, sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    store_check_memory(store);
    if (text && !g_utf8_validate(text, -1, NULL)) {
        store_reject(store, _("it holds text that is not UTF-8"));
        return NULL;
    }
    return text;
}

static const char *text(TarnStore *store, sqlite3_stmt *row, int column)
{
    const char *found = optional_text(store, row, column);
    if (!found)
        store_reject(store, _("a value is missing"));
    return found ? found : "";
}

static double number(TarnStore *store, sqlite3_stmt *row, int column)
{
    double found = sqlite3_column_double(row, column);
    if (!isfinite(found))
        store_reject(store, _("a number is infinite"));
    return found;
}

static GVariant *json(TarnStore *store, sqlite3_stmt *row, int column)
{
    GVariant *value = tarn_json_parse(text(store, row, column), -1, NULL);
    if (!value)
        store_reject(store, _("a value is not JSON"));
    return value;
}

static GBytes *bytes(TarnStore *store, sqlite3_stmt *row, int column)
{
    const void *contents = sqlite3_column_blob(row, column);
    store_check_memory(store);
    return g_bytes_new(contents, contents ? (gsize)sqlite3_column_bytes(row, column) : 0);
}

static void read_world(TarnStore *store, TarnWorld *world)
{
    g_autoptr(sqlite3_stmt) row = store_prepare(
        store, "SELECT size_east_m, size_north_m, samples_east, samples_north, sea_level_m,"
               " crs, origin_x, origin_y, unit_m FROM world");
    if (!store_next_row(store, row)) {
        store_reject(store, _("it has no world"));
        return;
    }
    *world = (TarnWorld){{number(store, row, 0), number(store, row, 1)},
                         {sqlite3_column_int(row, 2), sqlite3_column_int(row, 3)},
                         number(store, row, 4),
                         {g_intern_string(optional_text(store, row, 5)),
                          {number(store, row, 6), number(store, row, 7)},
                          MAX(number(store, row, 8), 0)}};
    g_autoptr(GError) error = NULL;
    if (!tarn_world_check(world, &error))
        store_reject(store, error->message);
}

static void read_nodes(TarnStore *store, TarnGraph *graph)
{
    g_autoptr(sqlite3_stmt) row = store_prepare(
        store, "SELECT id, type, version, ordinal, name, parent, x, y, link_order, editor"
               " FROM node ORDER BY ordinal, id");
    while (store_next_row(store, row)) {
        TarnNode *node = tarn_node_new(text(store, row, 0), text(store, row, 1),
                                       MAX(sqlite3_column_int(row, 2), 1));
        node->ordinal = sqlite3_column_int(row, 3);
        node->name = g_strdup(optional_text(store, row, 4));
        node->parent = g_intern_string(optional_text(store, row, 5));
        node->placed = sqlite3_column_type(row, 6) != SQLITE_NULL;
        node->position[0] = number(store, row, 6);
        node->position[1] = number(store, row, 7);
        node->link_order = CLAMP(sqlite3_column_int(row, 8), 0, 1000000000);
        g_autoptr(GVariant) editor =
            sqlite3_column_type(row, 9) == SQLITE_NULL ? NULL : json(store, row, 9);
        if (tarn_value_is_object(editor)) {
            g_variant_unref(node->editor);
            node->editor = g_steal_pointer(&editor);
        }
        g_autoptr(GError) error = NULL;
        if (!tarn_graph_add(graph, node, &error))
            store_reject(store, error->message);
    }
}

static TarnNode *owner(TarnStore *store, sqlite3_stmt *row, TarnGraph *graph)
{
    TarnNode *node = tarn_graph_change(graph, text(store, row, 0));
    if (!node)
        store_reject(store, _("a parameter or a link belongs to no node"));
    return node;
}

static void read_details(TarnStore *store, TarnGraph *graph)
{
    g_autoptr(sqlite3_stmt) param = store_prepare(store, "SELECT node, key, value FROM param");
    while (store_next_row(store, param)) {
        TarnNode *node = owner(store, param, graph);
        g_autoptr(GVariant) value = json(store, param, 2);
        if (node)
            tarn_node_put_param(node, text(store, param, 1), value);
    }
    g_autoptr(sqlite3_stmt) link =
        store_prepare(store, "SELECT node, port, source, source_port FROM link");
    while (store_next_row(store, link)) {
        TarnNode *node = owner(store, link, graph);
        if (node)
            tarn_node_put_link(node, text(store, link, 1), text(store, link, 2),
                               optional_text(store, link, 3));
    }
    g_autoptr(sqlite3_stmt) file = store_prepare(store, "SELECT path, contents FROM file");
    while (store_next_row(store, file))
        g_hash_table_insert(graph->files, (char *)g_intern_string(text(store, file, 0)),
                            bytes(store, file, 1));
}

static void read_long_table(TarnStore *store, TarnNode *node, const char *key)
{
    g_autoptr(sqlite3_stmt) row =
        store_prepare(store, "SELECT previous, value FROM table_row WHERE node = ? AND key = ?");
    sqlite3_bind_text(row, 1, node->id, -1, NULL);
    sqlite3_bind_text(row, 2, key, -1, NULL);
    g_autoptr(GHashTable) following =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_variant_unref);
    size_t count = 0;
    for (GVariant *value = NULL; store_next_row(store, row) && (value = json(store, row, 1));
         count++) {
        const char *previous = optional_text(store, row, 0);
        g_hash_table_insert(following, g_strconcat(previous ? ">" : "", previous, NULL), value);
    }
    GVariantBuilder rows = TARN_LIST_BUILDER;
    GVariant *next = g_hash_table_lookup(following, "");
    for (; next && count > 0; count--) {
        tarn_list_add(&rows, next);
        g_autofree char *after = g_strconcat(">", tarn_object_text(next, "id"), NULL);
        next = g_hash_table_lookup(following, after);
    }
    if (next || count)
        store_reject(store, _("a table's rows are out of order"));
    tarn_node_put_param(node, key, g_variant_builder_end(&rows));
    if (tarn_value_length(node->params) > TARN_MOST_NODE_MEMBERS)
        store_reject(store, _("a node has too many tables"));
}

static void read_blobs(TarnStore *store, TarnNode *node)
{
    g_autoptr(sqlite3_stmt) row =
        store_prepare(store, "SELECT name, contents FROM data WHERE node = ?");
    sqlite3_bind_text(row, 1, node->id, -1, NULL);
    g_autoptr(GHashTable) changes = tarn_blob_changes_new();
    while (store_next_row(store, row))
        tarn_blob_changes_put(changes, text(store, row, 0), bytes(store, row, 1));
    tarn_node_put_blobs(node, changes);
}

static void read_version_2(TarnStore *store, TarnGraph *graph)
{
    g_autoptr(sqlite3_stmt) table =
        store_prepare(store, "SELECT DISTINCT node, key FROM table_row");
    for (TarnNode *node = NULL;
         store_next_row(store, table) && (node = owner(store, table, graph));)
        read_long_table(store, node, text(store, table, 1));
    g_autoptr(sqlite3_stmt) keeper = store_prepare(store, "SELECT DISTINCT node FROM data");
    for (TarnNode *node = NULL;
         store_next_row(store, keeper) && (node = owner(store, keeper, graph));)
        read_blobs(store, node);
}

/* Before any of them is made. */
static bool check_counts(TarnStore *store, GError **error)
{
    g_autofree char *nodes = store_ask(store, "SELECT count(*) FROM node");
    g_autoptr(sqlite3_stmt) row = store_prepare(
        store, "SELECT node, count(*) AS n FROM param GROUP BY node UNION ALL"
               " SELECT node, count(*) FROM link GROUP BY node ORDER BY n DESC LIMIT 1");
    return tarn_check_node_count(g_ascii_strtoull(nodes, NULL, 10), error) &&
           (!store_next_row(store, row) ||
            tarn_check_member_count(text(store, row, 0), (size_t)sqlite3_column_int64(row, 1),
                                    error));
}

TarnGraph *tarn_store_read(TarnStore *store, GError **error)
{
    if (!check_counts(store, error))
        return NULL;
    g_autoptr(TarnGraph) graph = tarn_graph_new();
    read_world(store, &graph->world);
    read_nodes(store, graph);
    read_details(store, graph);
    if (store->version != 1)
        read_version_2(store, graph);
    return store_check_read(store, error) && tarn_graph_check_size(graph, error)
               ? g_steal_pointer(&graph)
               : NULL;
}
