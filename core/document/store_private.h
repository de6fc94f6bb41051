/* Private to the store: its connection. */
#pragma once

#include "core/document/store.h"

#include <math.h>
#include <sqlite3.h>

struct TarnStore {
    sqlite3 *db;
    int version;   /* of a file that was opened */
    char *failure; /* SQLite's words for the first thing that went wrong; later calls do nothing */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

sqlite3_stmt *store_prepare(TarnStore *store, const char *sql);
bool store_next_row(TarnStore *store, sqlite3_stmt *statement);
char *store_ask(TarnStore *store, const char *sql);

/* Each letter of kinds stands for an argument: text, int64_t, double (NaN is NULL) or GBytes. */
void store_run(TarnStore *store, const char *sql, const char *kinds, ...);

bool store_check_written(TarnStore *store, GError **error);
bool store_fail_as_damaged(const char *cause, GError **error);
