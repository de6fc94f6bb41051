/* Named runs of bytes that a node keeps, such as paint tiles or a locked result. A set is
 * immutable and shares its members with the sets that are made from it. NULL is the empty set. */
#pragma once

#include "core/base/key.h"

typedef struct {
    char *name;
    GBytes *bytes;
    TarnKey digest; /* of the name and the bytes */
} TarnBlob;

typedef struct {
    GPtrArray *members; /* TarnBlob, sorted by name */
    TarnKey digest;
} TarnBlobs;

TarnBlobs *tarn_blobs_ref(const TarnBlobs *blobs);
void tarn_blobs_unref(TarnBlobs *blobs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnBlobs, tarn_blobs_unref)

static inline guint tarn_blobs_count(const TarnBlobs *blobs)
{
    return blobs ? blobs->members->len : 0;
}

static inline const TarnBlob *tarn_blobs_at(const TarnBlobs *blobs, guint index)
{
    return blobs->members->pdata[index];
}

const TarnBlob *tarn_blobs_find(const TarnBlobs *blobs, const char *name); /* or NULL */
/* The place of the first member, from low on, whose name is not before this one. */
guint tarn_blobs_seek(const TarnBlobs *blobs, const char *name, guint low);

bool tarn_blobs_equal(const TarnBlobs *a, const TarnBlobs *b);
bool tarn_blob_equal(const TarnBlob *a, const TarnBlob *b); /* either may be NULL */

/* Changes, to be made all at once: names, each with its new GBytes or NULL to remove it. */
GHashTable *tarn_blob_changes_new(void);
void tarn_blob_changes_put(GHashTable *changes, const char *name, GBytes *bytes); /* takes them */
TarnBlobs *tarn_blobs_with(const TarnBlobs *blobs, GHashTable *changes);

/* Calls visit for each name whose blob differs. One of the two may be NULL. */
typedef void (*TarnBlobVisit)(const TarnBlob *before, const TarnBlob *after, void *data);
void tarn_blobs_compare(const TarnBlobs *before, const TarnBlobs *after, TarnBlobVisit visit,
                        void *data);

/* Lossless, for floats that change smoothly from one to the next. Unpacking is false unless the
 * bytes hold exactly count of them. */
GBytes *tarn_floats_pack(const float *floats, size_t count);
bool tarn_floats_unpack(GBytes *packed, float *floats, size_t count);

GBytes *tarn_bytes_compress(const void *data, size_t size);
GBytes *tarn_bytes_expand(GBytes *compressed, size_t most_bytes); /* NULL if damaged or larger */
