/* A graph in SQLite, a small row for each node, parameter and link: the .tarn file, and the
 * working copy that outlives a crash. */
#pragma once

#include "core/base/new_file.h"
#include "core/graph/graph.h"

typedef struct TarnStore TarnStore;

/* Opens a file that may be damaged or not ours, to read only. */
TarnStore *tarn_store_open(const char *path, GError **error);

/* An empty store at path, made to be written often; or in memory if path is NULL. */
TarnStore *tarn_store_create(const char *path, GError **error);

void tarn_store_free(TarnStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnStore, tarn_store_free)

TarnGraph *tarn_store_read(TarnStore *store, GError **error); /* not sealed */

/* In one transaction, writes only what differs from stored, which is NULL for an empty store. */
bool tarn_store_write(TarnStore *store, const TarnGraph *stored, const TarnGraph *graph,
                      GError **error);

/* Writes a compact copy to a file that has just been begun, and commits it. */
bool tarn_store_export(TarnStore *store, TarnNewFile *file, GError **error);
