/* Private to builds: the hidden folder in which unfinished work waits, and its lock.
 *
 * Each file there is named after the key of what it holds, and appears whole or not at all. Shards
 * share the lock while they work; whoever finishes the build has it alone. */
#pragma once

#include "core/base/new_file.h"

typedef struct {
    char *folder; /* the build's */
    char *path;
    int lock; /* a descriptor, or -1 */
    bool alone;
} Scratch;

Scratch *scratch_new(const char *folder, GError **error); /* creates the build's folder */
void scratch_free(Scratch *scratch); /* if it has the lock alone, removes an empty scratch */

/* Does not wait: scratch->lock says whether it was free. Lets go of an earlier lock first. */
bool scratch_try_lock(Scratch *scratch, bool alone, GError **error);

char *scratch_path(const Scratch *scratch, TarnKey key, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* A temporary file in scratch, whose errors speak of the build's file with this name. */
TarnNewFile *scratch_begin(const Scratch *scratch, const char *name, GError **error);
bool scratch_keep(TarnNewFile *file, const char *path, GError **error);
bool scratch_put(const Scratch *scratch, const char *path, const void *data, size_t size,
                 const char *name, GError **error);

/* Of processes that propose a number under one key, all get the first's. */
int scratch_agree(const Scratch *scratch, TarnKey key, int proposed);

int scratch_count(const Scratch *scratch, TarnKey key); /* of the files under it */
char *scratch_cache_path(const Scratch *scratch);       /* a folder for the global stages */

/* With the lock alone: removes the files under other keys than these; with NULL, everything. */
void scratch_sweep(const Scratch *scratch, GHashTable *keys);
