/* A long table's `param` is an empty list, and its rows stand in `table_row`, each naming the one
 * before it. So an edit of one row writes one row. */
#include "core/document/store_private.h"

enum { LONG_TABLE_ROWS = 256 };

static bool is_long_table(const TarnNode *node, const char *key, GVariant *value)
{
    const TarnParam *param = node && node->type ? tarn_type_param(node->type, key) : NULL;
    return param && param->type == TARN_PARAM_TABLE && tarn_value_is_list(value) &&
           tarn_value_length(value) >= LONG_TABLE_ROWS && tarn_param_check(param, value, NULL);
}

static const char *id_of(GVariant *row)
{
    return tarn_object_text(row, "id");
}

static void write_rows(TarnStore *store, const char *id, const char *key, GVariant *old,
                       GVariant *rows)
{
    g_autoptr(GHashTable) stale =
        g_hash_table_new(NULL, NULL); /* each stored row to its previous */
    GVariant *previous = NULL;
    for (size_t i = 0; i < tarn_value_length(old); i++) {
        GVariant *row = tarn_list_get(old, i);
        g_hash_table_insert(stale, row, previous);
        previous = row;
    }
    g_autoptr(GPtrArray) fresh = g_ptr_array_new(); /* pairs of a row and its previous */
    previous = NULL;
    for (size_t i = 0; i < tarn_value_length(rows); i++) {
        GVariant *row = tarn_list_get(rows, i);
        void *was_after = NULL;
        if (g_hash_table_lookup_extended(stale, row, NULL, &was_after) && was_after == previous) {
            g_hash_table_remove(stale, row);
        } else {
            g_ptr_array_add(fresh, row);
            g_ptr_array_add(fresh, previous);
        }
        previous = row;
    }
    g_autoptr(GList) gone = g_hash_table_get_keys(stale);
    for (GList *row = gone; row; row = row->next)
        store_run(store, "DELETE FROM table_row WHERE node = ? AND key = ? AND id = ?", "ttt", id,
                  key, id_of(row->data));
    for (guint i = 0; i < fresh->len; i += 2) {
        g_autofree char *json = tarn_json_print(fresh->pdata[i]);
        store_run(store, "INSERT INTO table_row VALUES (?, ?, ?, ?, ?)", "ttttt", id, key,
                  id_of(fresh->pdata[i]), id_of(fresh->pdata[i + 1]), json);
    }
}

static void write_param(TarnStore *store, const TarnNode *old, const TarnNode *node,
                        const char *key)
{
    const char *id = (node ? node : old)->id;
    GVariant *before = old ? tarn_object_get(old->params, key) : NULL;
    GVariant *value = node ? tarn_object_get(node->params, key) : NULL;
    if (before == value && old && node && old->type == node->type)
        return;
    bool long_table = is_long_table(node, key, value);
    if (long_table || is_long_table(old, key, before))
        write_rows(store, id, key, is_long_table(old, key, before) ? before : NULL,
                   long_table ? value : NULL);
    g_autofree char *json = long_table ? g_strdup("[]") : value ? tarn_json_print(value) : NULL;
    if (json)
        store_run(store, "INSERT OR REPLACE INTO param VALUES (?, ?, ?)", "ttt", id, key, json);
    else
        store_run(store, "DELETE FROM param WHERE node = ? AND key = ?", "tt", id, key);
}

typedef struct {
    TarnStore *store;
    const char *id;
} Owner;

static void write_blob(const TarnBlob *before, const TarnBlob *after, void *data)
{
    const Owner *owner = data;
    if (after)
        store_run(owner->store, "INSERT OR REPLACE INTO data VALUES (?, ?, ?)", "ttb", owner->id,
                  after->name, after->bytes);
    else
        store_run(owner->store, "DELETE FROM data WHERE node = ? AND name = ?", "tt", owner->id,
                  before->name);
}

static void insert_node(TarnStore *store, const TarnNode *node)
{
    g_autofree char *editor =
        tarn_value_length(node->editor) ? tarn_json_print(node->editor) : NULL;
    store_run(store, "INSERT INTO node VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", "ttiittddit",
              node->id, node->type_key, (int64_t)node->version, node->ordinal, node->name,
              node->parent, node->placed ? node->position[0] : NAN,
              node->placed ? node->position[1] : NAN, (int64_t)node->link_order, editor);
    for (guint i = 0; i < node->links->len; i++) {
        const TarnLink *link = tarn_node_link_at(node, i);
        store_run(store, "INSERT INTO link VALUES (?, ?, ?, ?)", "tttt", node->id, link->port,
                  link->from, link->from_port);
    }
}

/* Either may be NULL. */
static void write_node(TarnStore *store, const TarnNode *old, const TarnNode *node)
{
    if (old == node)
        return;
    const char *id = (node ? node : old)->id;
    store_run(store, "DELETE FROM node WHERE id = ?", "t", id);
    store_run(store, "DELETE FROM link WHERE node = ?", "t", id);
    if (node)
        insert_node(store, node);
    const char *key = NULL;
    for (size_t i = 0; node && i < tarn_value_length(node->params); i++) {
        tarn_object_entry(node->params, i, &key);
        write_param(store, old, node, key);
    }
    for (size_t i = 0; old && i < tarn_value_length(old->params); i++) {
        tarn_object_entry(old->params, i, &key);
        if (!node || !tarn_object_get(node->params, key))
            write_param(store, old, node, key);
    }
    tarn_blobs_compare(old ? old->blobs : NULL, node ? node->blobs : NULL, write_blob,
                       &(Owner){store, id});
}

static void write_version(TarnStore *store)
{
    g_autofree char *newer =
        store_ask(store, "SELECT EXISTS (SELECT 1 FROM data) OR EXISTS (SELECT 1 FROM table_row)");
    store_run(store,
              g_str_equal(newer, "1") ? "PRAGMA user_version = 2" : "PRAGMA user_version = 1", "");
}

static void write_files(TarnStore *store, GHashTable *stored, GHashTable *files)
{
    g_autoptr(GList) old_paths = stored ? g_hash_table_get_keys(stored) : NULL;
    for (GList *path = old_paths; path; path = path->next)
        if (!g_hash_table_contains(files, path->data))
            store_run(store, "DELETE FROM file WHERE path = ?", "t", path->data);
    g_autoptr(GList) paths = g_hash_table_get_keys(files);
    for (GList *path = paths; path; path = path->next) {
        GBytes *contents = g_hash_table_lookup(files, path->data);
        if (!stored || g_hash_table_lookup(stored, path->data) != contents)
            store_run(store, "INSERT OR REPLACE INTO file VALUES (?, ?)", "tb", path->data,
                      contents);
    }
}

bool tarn_store_write(TarnStore *store, const TarnGraph *stored, const TarnGraph *graph,
                      GError **error)
{
    const TarnWorld *world = &graph->world;
    const TarnGeoreference *place = &world->georeference;
    store_run(store, "BEGIN", "");
    store_run(store, "INSERT OR REPLACE INTO world VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
              "ddiidtddd", world->size_m[0], world->size_m[1], (int64_t)world->samples.width,
              (int64_t)world->samples.height, world->sea_level_m, place->crs, place->origin[0],
              place->origin[1], place->unit_m);
    for (int i = 0; stored && i < tarn_graph_count(stored); i++)
        if (!tarn_graph_find(graph, tarn_graph_at(stored, i)->id))
            write_node(store, tarn_graph_at(stored, i), NULL);
    for (int i = 0; i < tarn_graph_count(graph); i++)
        write_node(store, stored ? tarn_graph_find(stored, tarn_graph_at(graph, i)->id) : NULL,
                   tarn_graph_at(graph, i));
    write_version(store);
    write_files(store, stored ? stored->files : NULL, graph->files);
    store_run(store, "COMMIT", "");
    if (store->failure)
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    return store_check_written(store, store->path, error);
}
