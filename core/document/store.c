#include "core/document/store.h"

#include "core/document/project.h"

#include <math.h>
#include <sqlite3.h>

enum { APPLICATION_ID = 0x5461726E }; /* "Tarn" */

static const char schema[] =
    "CREATE TABLE world (id INTEGER PRIMARY KEY CHECK (id = 1), size_east_m REAL NOT NULL,"
    " size_north_m REAL NOT NULL, samples_east INTEGER NOT NULL, samples_north INTEGER NOT NULL,"
    " sea_level_m REAL NOT NULL, crs TEXT, origin_x REAL, origin_y REAL, unit_m REAL);"
    "CREATE TABLE node (id TEXT PRIMARY KEY, type TEXT NOT NULL, version INTEGER NOT NULL,"
    " ordinal INTEGER NOT NULL, name TEXT, parent TEXT, x REAL, y REAL,"
    " link_order INTEGER NOT NULL, editor TEXT) WITHOUT ROWID;"
    "CREATE TABLE param (node TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (node, key))"
    " WITHOUT ROWID;"
    "CREATE TABLE link (node TEXT, port TEXT, source TEXT NOT NULL, source_port TEXT,"
    " PRIMARY KEY (node, port)) WITHOUT ROWID;"
    "CREATE TABLE file (path TEXT PRIMARY KEY, contents BLOB NOT NULL);";

struct TarnStore {
    sqlite3 *db;
    char *failure; /* SQLite's words for the first thing that went wrong; later calls do nothing */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

static bool check(TarnStore *store, int code)
{
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE && !store->failure) {
        int cause =
            code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(store->db) : 0;
        store->failure =
            g_strjoin(": ", sqlite3_errmsg(store->db), cause ? g_strerror(cause) : NULL, NULL);
    }
    return !store->failure;
}

static bool fail_as_damaged(const char *cause, GError **error)
{
    return tarn_fail(error, _("It is damaged (%s). Restore it from a copy."), cause);
}

static bool check_written(TarnStore *store, GError **error)
{
    g_autofree char *cause = g_steal_pointer(&store->failure);
    return !cause ||
           tarn_fail(error, _("SQLite says: %s. Check that the disk has room and can be written."),
                     cause);
}

static sqlite3_stmt *prepare(TarnStore *store, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    if (!store->failure)
        check(store, sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL));
    return statement;
}

static bool next_row(TarnStore *store, sqlite3_stmt *statement)
{
    int code = store->failure ? SQLITE_DONE : sqlite3_step(statement);
    return check(store, code) && code == SQLITE_ROW;
}

/* Each letter of kinds stands for an argument: text, int64_t, double (NaN is NULL) or GBytes. */
static void run(TarnStore *store, const char *sql, const char *kinds, ...)
{
    g_autoptr(sqlite3_stmt) statement = prepare(store, sql);
    va_list arguments;
    va_start(arguments, kinds);
    for (int i = 1; statement && kinds[i - 1]; i++) {
        int code = SQLITE_OK;
        if (kinds[i - 1] == 't') {
            code = sqlite3_bind_text(statement, i, va_arg(arguments, const char *), -1, NULL);
        } else if (kinds[i - 1] == 'i') {
            code = sqlite3_bind_int64(statement, i, va_arg(arguments, int64_t));
        } else if (kinds[i - 1] == 'd') {
            code = sqlite3_bind_double(statement, i, va_arg(arguments, double));
        } else {
            gsize size = 0;
            const void *data = g_bytes_get_data(va_arg(arguments, GBytes *), &size);
            code = sqlite3_bind_blob64(statement, i, data ? data : "", size, NULL);
        }
        check(store, code);
    }
    va_end(arguments);
    next_row(store, statement);
}

static TarnStore *connect_to(const char *path, int flags)
{
    TarnStore *store = g_new0(TarnStore, 1);
    /* An absolute path is never taken for a URI. */
    g_autofree char *absolute = path ? g_canonicalize_filename(path, NULL) : g_strdup(":memory:");
    if (check(store, sqlite3_open_v2(absolute, &store->db, flags, NULL))) {
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
        sqlite3_busy_timeout(store->db, 2000);
    }
    return store;
}

void tarn_store_free(TarnStore *store)
{
    sqlite3_close(store->db);
    g_free(store->failure);
    g_free(store);
}

static char *ask(TarnStore *store, const char *sql)
{
    g_autoptr(sqlite3_stmt) statement = prepare(store, sql);
    const unsigned char *text =
        next_row(store, statement) ? sqlite3_column_text(statement, 0) : NULL;
    return g_strdup(text ? (const char *)text : "");
}

TarnStore *tarn_store_open(const char *path, GError **error)
{
    g_autoptr(TarnStore) store = connect_to(path, SQLITE_OPEN_READONLY);
    g_autofree char *id = ask(store, "PRAGMA application_id");
    g_autofree char *version = ask(store, "PRAGMA user_version");
    if (!store->failure && g_ascii_strtoll(id, NULL, 10) != APPLICATION_ID) {
        tarn_fail(error, _("It is another program's database, not a Tarn project."));
        return NULL;
    }
    if (!store->failure && !tarn_project_check_version(g_ascii_strtoll(version, NULL, 10), error))
        return NULL;
    g_autofree char *health = ask(store, "PRAGMA quick_check(1)");
    if (!g_str_equal(health, "ok")) {
        fail_as_damaged(store->failure ? store->failure : g_strdelimit(health, "\n", ' '), error);
        return NULL;
    }
    return g_steal_pointer(&store);
}

TarnStore *tarn_store_create(const char *path, GError **error)
{
    g_autoptr(TarnStore) store = connect_to(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    /* With a write-ahead log, a commit survives a kill without waiting for the disk. */
    g_autofree char *sql =
        g_strdup_printf("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN;"
                        "PRAGMA application_id = %d; PRAGMA user_version = %d; %s COMMIT;",
                        APPLICATION_ID, TARN_FORMAT_VERSION, schema);
    if (!store->failure)
        check(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL));
    return check_written(store, error) ? g_steal_pointer(&store) : NULL;
}

bool tarn_store_export(TarnStore *store, const char *path, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    run(store, "VACUUM INTO ?", "t", absolute);
    return check_written(store, error);
}

/* Writing. */

static void delete_node(TarnStore *store, const char *id)
{
    run(store, "DELETE FROM node WHERE id = ?", "t", id);
    run(store, "DELETE FROM param WHERE node = ?", "t", id);
    run(store, "DELETE FROM link WHERE node = ?", "t", id);
}

static void insert_node(TarnStore *store, const TarnNode *node)
{
    g_autofree char *editor =
        tarn_value_length(node->editor) ? tarn_json_print(node->editor) : NULL;
    run(store, "INSERT INTO node VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", "ttiittddit", node->id,
        node->type_key, (int64_t)node->version, node->ordinal, node->name, node->parent,
        node->placed ? node->position[0] : NAN, node->placed ? node->position[1] : NAN,
        (int64_t)node->link_order, editor);
    for (size_t i = 0; i < tarn_value_length(node->params); i++) {
        const char *key = NULL;
        g_autofree char *json = tarn_json_print(tarn_object_entry(node->params, i, &key));
        run(store, "INSERT OR REPLACE INTO param VALUES (?, ?, ?)", "ttt", node->id, key, json);
    }
    for (guint i = 0; i < node->links->len; i++) {
        const TarnLink *link = tarn_node_link_at(node, i);
        run(store, "INSERT INTO link VALUES (?, ?, ?, ?)", "tttt", node->id, link->port, link->from,
            link->from_port);
    }
}

static void write_files(TarnStore *store, GHashTable *stored, GHashTable *files)
{
    g_autoptr(GList) old_paths = stored ? g_hash_table_get_keys(stored) : NULL;
    for (GList *path = old_paths; path; path = path->next)
        if (!g_hash_table_contains(files, path->data))
            run(store, "DELETE FROM file WHERE path = ?", "t", path->data);
    g_autoptr(GList) paths = g_hash_table_get_keys(files);
    for (GList *path = paths; path; path = path->next) {
        GBytes *contents = g_hash_table_lookup(files, path->data);
        if (!stored || g_hash_table_lookup(stored, path->data) != contents)
            run(store, "INSERT OR REPLACE INTO file VALUES (?, ?)", "tb", path->data, contents);
    }
}

bool tarn_store_write(TarnStore *store, const TarnGraph *stored, const TarnGraph *graph,
                      GError **error)
{
    const TarnWorld *world = &graph->world;
    const TarnGeoreference *place = &world->georeference;
    run(store, "BEGIN", "");
    run(store, "INSERT OR REPLACE INTO world VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?, ?)", "ddiidtddd",
        world->size_m[0], world->size_m[1], (int64_t)world->samples.width,
        (int64_t)world->samples.height, world->sea_level_m, place->crs, place->origin[0],
        place->origin[1], place->unit_m);
    for (int i = 0; stored && i < tarn_graph_count(stored); i++)
        if (tarn_graph_find(graph, tarn_graph_at(stored, i)->id) != tarn_graph_at(stored, i))
            delete_node(store, tarn_graph_at(stored, i)->id);
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (!stored ||
            tarn_graph_find(stored, tarn_graph_at(graph, i)->id) != tarn_graph_at(graph, i))
            insert_node(store, tarn_graph_at(graph, i));
    write_files(store, stored ? stored->files : NULL, graph->files);
    run(store, "COMMIT", "");
    if (store->failure)
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    return check_written(store, error);
}

/* Reading. */

static void reject(TarnStore *store, const char *cause)
{
    if (!store->failure)
        store->failure = g_strdup(cause);
}

static const char *optional_text(TarnStore *store, sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    if (text && !g_utf8_validate(text, -1, NULL)) {
        reject(store, _("it holds text that is not UTF-8"));
        return NULL;
    }
    return text;
}

static const char *text(TarnStore *store, sqlite3_stmt *row, int column)
{
    const char *found = optional_text(store, row, column);
    if (!found)
        reject(store, _("a value is missing"));
    return found ? found : "";
}

static double number(TarnStore *store, sqlite3_stmt *row, int column)
{
    double found = sqlite3_column_double(row, column);
    if (!isfinite(found))
        reject(store, _("a number is infinite"));
    return found;
}

static GVariant *json(TarnStore *store, sqlite3_stmt *row, int column)
{
    GVariant *value = tarn_json_parse(text(store, row, column), -1, NULL);
    if (!value)
        reject(store, _("a value is not JSON"));
    return value;
}

static void read_world(TarnStore *store, TarnWorld *world)
{
    g_autoptr(sqlite3_stmt) row =
        prepare(store, "SELECT size_east_m, size_north_m, samples_east, samples_north, sea_level_m,"
                       " crs, origin_x, origin_y, unit_m FROM world");
    if (!next_row(store, row)) {
        reject(store, _("it has no world"));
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
        reject(store, error->message);
}

static void read_nodes(TarnStore *store, TarnGraph *graph)
{
    g_autoptr(sqlite3_stmt) row =
        prepare(store, "SELECT id, type, version, ordinal, name, parent, x, y, link_order, editor"
                       " FROM node ORDER BY ordinal, id");
    while (next_row(store, row)) {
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
            reject(store, error->message);
    }
}

static TarnNode *owner(TarnStore *store, sqlite3_stmt *row, TarnGraph *graph)
{
    TarnNode *node = tarn_graph_change(graph, text(store, row, 0));
    if (!node)
        reject(store, _("a parameter or a link belongs to no node"));
    return node;
}

static void read_details(TarnStore *store, TarnGraph *graph)
{
    g_autoptr(sqlite3_stmt) param = prepare(store, "SELECT node, key, value FROM param");
    while (next_row(store, param)) {
        TarnNode *node = owner(store, param, graph);
        g_autoptr(GVariant) value = json(store, param, 2);
        if (node)
            tarn_node_put_param(node, text(store, param, 1), value);
    }
    g_autoptr(sqlite3_stmt) link =
        prepare(store, "SELECT node, port, source, source_port FROM link");
    while (next_row(store, link)) {
        TarnNode *node = owner(store, link, graph);
        if (node)
            tarn_node_put_link(node, text(store, link, 1), text(store, link, 2),
                               optional_text(store, link, 3));
    }
    g_autoptr(sqlite3_stmt) file = prepare(store, "SELECT path, contents FROM file");
    while (next_row(store, file)) {
        const void *contents = sqlite3_column_blob(file, 1);
        g_hash_table_insert(graph->files, (char *)g_intern_string(text(store, file, 0)),
                            g_bytes_new(contents, (gsize)sqlite3_column_bytes(file, 1)));
    }
}

TarnGraph *tarn_store_read(TarnStore *store, GError **error)
{
    g_autoptr(TarnGraph) graph = tarn_graph_new();
    read_world(store, &graph->world);
    read_nodes(store, graph);
    read_details(store, graph);
    if (store->failure) {
        fail_as_damaged(store->failure, error);
        return NULL;
    }
    return g_steal_pointer(&graph);
}
