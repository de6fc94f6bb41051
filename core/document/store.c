#include "core/document/store_private.h"

#include "core/document/project.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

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
    "CREATE TABLE file (path TEXT PRIMARY KEY, contents BLOB NOT NULL);"
    "CREATE TABLE table_row (node TEXT, key TEXT, id TEXT, previous TEXT, value TEXT NOT NULL,"
    " PRIMARY KEY (node, key, id)) WITHOUT ROWID;"
    "CREATE TABLE data (node TEXT, name TEXT, contents BLOB NOT NULL, PRIMARY KEY (node, name));";

static bool check(TarnStore *store, int code)
{
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE && !store->failure) {
        store->failure = g_strdup(sqlite3_errmsg(store->db));
        store->failure_code = code;
        store->failure_errno = code == SQLITE_FULL ? ENOSPC
                               : code == SQLITE_IOERR || code == SQLITE_CANTOPEN
                                   ? sqlite3_system_errno(store->db)
                                   : 0;
    }
    return !store->failure;
}

void store_check_memory(TarnStore *store)
{
    if (sqlite3_errcode(store->db) == SQLITE_NOMEM)
        check(store, SQLITE_NOMEM);
}

void store_reject(TarnStore *store, const char *cause)
{
    if (!store->failure)
        store->failure = g_strdup(cause);
}

/* Only a file that is damaged should be thrown away for a copy. */
bool store_check_read(const TarnStore *store, GError **error)
{
    switch (store->failure_code) {
    case SQLITE_BUSY:
        return tarn_fail(error, _("Another program is writing it. Try again when that is done."));
    case SQLITE_READONLY:
        return tarn_fail(error, _("Another program left a change to it unfinished, or its folder "
                                  "is read-only. Open it in that program first."));
    case SQLITE_CANTOPEN:
    case SQLITE_FULL:
    case SQLITE_IOERR:
    case SQLITE_NOMEM:
        return tarn_fail(error, _("It cannot be read: %s."),
                         store->failure_errno ? g_strerror(store->failure_errno) : store->failure);
    default:
        return !store->failure ||
               tarn_fail(error, _("It is damaged (%s). Restore it from a copy."), store->failure);
    }
}

bool store_check_written(TarnStore *store, const char *path, GError **error)
{
    g_autofree char *cause = g_steal_pointer(&store->failure);
    if (cause && path && store->failure_errno)
        return tarn_fail_to_write(error, path, store->failure_errno);
    if (cause && path)
        return tarn_fail(error, _("Cannot write %s. SQLite says: %s."), path, cause);
    return !cause || tarn_fail(error, _("SQLite says: %s."), cause);
}

sqlite3_stmt *store_prepare(TarnStore *store, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    if (!store->failure)
        check(store, sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL));
    return statement;
}

bool store_next_row(TarnStore *store, sqlite3_stmt *statement)
{
    int code = store->failure ? SQLITE_DONE : sqlite3_step(statement);
    return check(store, code) && code == SQLITE_ROW;
}

void store_run(TarnStore *store, const char *sql, const char *kinds, ...)
{
    g_autoptr(sqlite3_stmt) statement = store_prepare(store, sql);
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
    store_next_row(store, statement);
}

/* SQLite takes shorter paths than the system does, and then leaves errno as it happened to be. */
static void blame_a_long_path(TarnStore *store, const char *path)
{
    if (store->failure_code != SQLITE_CANTOPEN)
        return;
    char *real = realpath(path, NULL);
    if (strlen(real ? real : path) + strlen("-journal") >
        (size_t)sqlite3_vfs_find(NULL)->mxPathname)
        store->failure_errno = ENAMETOOLONG;
    free(real);
}

static TarnStore *connect_to(const char *path, int flags)
{
    TarnStore *store = g_new0(TarnStore, 1);
    store->path = g_strdup(path);
    /* An absolute path is never taken for a URI. */
    g_autofree char *absolute = path ? g_canonicalize_filename(path, NULL) : g_strdup(":memory:");
    if (check(store, sqlite3_open_v2(absolute, &store->db, flags, NULL))) {
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
        sqlite3_busy_timeout(store->db, 2000);
    }
    blame_a_long_path(store, absolute);
    return store;
}

void tarn_store_free(TarnStore *store)
{
    sqlite3_close(store->db);
    g_free(store->failure);
    g_free(store->path);
    g_free(store);
}

char *store_ask(TarnStore *store, const char *sql)
{
    g_autoptr(sqlite3_stmt) statement = store_prepare(store, sql);
    const unsigned char *text =
        store_next_row(store, statement) ? sqlite3_column_text(statement, 0) : NULL;
    return g_strdup(text ? (const char *)text : "");
}

static int64_t ask_number(TarnStore *store, const char *sql)
{
    g_autofree char *text = store_ask(store, sql);
    return g_ascii_strtoll(text, NULL, 10);
}

/* A virtual table, a generated column or a check could make gigabytes of a few bytes. */
static void reject_computed_tables(TarnStore *store)
{
    store_run(store, "PRAGMA ignore_check_constraints = ON", "");
    if (ask_number(store, "SELECT 1 FROM sqlite_master AS t WHERE type = 'table' AND (rootpage = 0"
                          " OR EXISTS (SELECT 1 FROM pragma_table_xinfo(t.name) WHERE hidden))"))
        store_reject(store, _("it has a table or a column that is computed"));
}

TarnStore *tarn_store_open(const char *path, GError **error)
{
    g_autoptr(TarnStore) store = connect_to(path, SQLITE_OPEN_READONLY);
    store_run(store, "PRAGMA cell_size_check = ON", "");
    store_run(store, "BEGIN", ""); /* all is read from one state of the file */
    int64_t id = ask_number(store, "PRAGMA application_id");
    store->version = (int)ask_number(store, "PRAGMA user_version");
    if (!store->failure && id != APPLICATION_ID) {
        tarn_fail(error, _("It is another program's database, not a Tarn project."));
        return NULL;
    }
    if (!store->failure && !tarn_project_check_version(store->version, error))
        return NULL;
    reject_computed_tables(store);
    g_autofree char *health = store_ask(store, "PRAGMA quick_check(1)");
    if (!g_str_equal(health, "ok"))
        store_reject(store, g_strdelimit(health, "\n", ' '));
    return store_check_read(store, error) ? g_steal_pointer(&store) : NULL;
}

TarnStore *tarn_store_create(const char *path, GError **error)
{
    enum { KEPT_LOG_BYTES = 16 << 20 }; /* or it stays as large as the largest edit */
    g_autoptr(TarnStore) store = connect_to(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    /* With a write-ahead log, a commit survives a kill without waiting for the disk. */
    g_autofree char *sql = g_strdup_printf(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = %d;"
        "BEGIN; PRAGMA application_id = %d; PRAGMA user_version = 1; %s COMMIT;",
        KEPT_LOG_BYTES, APPLICATION_ID, schema);
    if (!store->failure)
        check(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL));
    return store_check_written(store, path, error) ? g_steal_pointer(&store) : NULL;
}

/* SQLite pairs a journal with its file by name alone, so it would apply to the new file what
 * another program left of a change to the old one. */
static void remove_journals(const char *path)
{
    static const char *const endings[] = {"-wal", "-shm", "-journal"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *journal = g_strconcat(path, endings[i], NULL);
        g_unlink(journal);
    }
}

bool tarn_store_export(TarnStore *store, TarnNewFile *file, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(file->temporary, NULL);
    store_run(store, "VACUUM INTO ?", "t", absolute);
    blame_a_long_path(store, absolute);
    if (!store_check_written(store, file->path, error) || !tarn_new_file_commit(file, error))
        return false;
    remove_journals(file->path);
    return true;
}
