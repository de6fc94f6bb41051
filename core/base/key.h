/* A 128-bit digest: of a file's contents, or of the recipe for a result. */
#pragma once

#include "core/base/base.h"

typedef struct {
    uint64_t low, high;
} TarnKey;

/* Returns the digest of key followed by the data. */
TarnKey tarn_key_add(TarnKey key, const void *data, size_t size);
TarnKey tarn_key_add_text(TarnKey key, const char *text);
char *tarn_key_to_text(TarnKey key);
TarnKey tarn_key_from_text(const char *text); /* zero for NULL, or a text of another length */

/* For hash tables keyed by a TarnKey pointer. */
guint tarn_key_hash(const void *key);
gboolean tarn_key_equal(const void *a, const void *b);
