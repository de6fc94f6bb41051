/* Private to the store: its connection. */
#pragma once

#include "core/document/store.h"

#include <math.h>
#include <sqlite3.h>

struct TarnStore {
    sqlite3 *db;
    char *path;    /* or NULL, in memory */
    int version;   /* of a file that was opened */
    char *failure; /* SQLite's words for the first thing that went wrong; later calls do nothing */
    int failure_code, failure_errno; /* SQLite's and the system's, or 0 */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

sqlite3_stmt *store_prepare(TarnStore *store, const char *sql);
bool store_next_row(TarnStore *store, sqlite3_stmt *statement);
char *store_ask(TarnStore *store, const char *sql);

/* Each letter of kinds stands for an argument: text, int64_t, double (NaN is NULL) or GBytes. */
void store_run(TarnStore *store, const char *sql, const char *kinds, ...);

void store_reject(TarnStore *store, const char *cause); /* as damaged */

/* Call it right after reading a column, which is NULL if memory ran out. */
void store_check_memory(TarnStore *store);

/* These turn a failure into an error. After one in writing, the store can be used again. */
bool store_check_read(const TarnStore *store, GError **error);
bool store_check_written(TarnStore *store, const char *path, GError **error);
