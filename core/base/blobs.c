#include "core/base/blobs.h"

#include <string.h>
#include <zstd.h>

static void clear_blob(void *data)
{
    TarnBlob *blob = data;
    g_free(blob->name);
    g_bytes_unref(blob->bytes);
}

static void release_blob(void *blob)
{
    g_atomic_rc_box_release_full(blob, clear_blob);
}

static void clear_blobs(void *data)
{
    g_ptr_array_unref(((TarnBlobs *)data)->members);
}

TarnBlobs *tarn_blobs_ref(const TarnBlobs *blobs)
{
    return blobs ? g_atomic_rc_box_acquire((TarnBlobs *)blobs) : NULL;
}

void tarn_blobs_unref(TarnBlobs *blobs)
{
    if (blobs)
        g_atomic_rc_box_release_full(blobs, clear_blobs);
}

guint tarn_blobs_seek(const TarnBlobs *blobs, const char *name, guint low)
{
    for (guint high = tarn_blobs_count(blobs); low < high;) {
        guint middle = low + (high - low) / 2;
        if (strcmp(tarn_blobs_at(blobs, middle)->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const TarnBlob *tarn_blobs_find(const TarnBlobs *blobs, const char *name)
{
    guint place = tarn_blobs_seek(blobs, name, 0);
    return place < tarn_blobs_count(blobs) && g_str_equal(tarn_blobs_at(blobs, place)->name, name)
               ? tarn_blobs_at(blobs, place)
               : NULL;
}

bool tarn_blobs_equal(const TarnBlobs *a, const TarnBlobs *b)
{
    return a == b || (a && b && tarn_key_equal(&a->digest, &b->digest));
}

bool tarn_blob_equal(const TarnBlob *a, const TarnBlob *b)
{
    return a == b || (a && b && tarn_key_equal(&a->digest, &b->digest));
}

GHashTable *tarn_blob_changes_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

void tarn_blob_changes_put(GHashTable *changes, const char *name, GBytes *bytes)
{
    g_hash_table_insert(changes, g_strdup(name), bytes);
}

/* The set's digest is a sum, so that it costs nothing to keep. */
static void add_member(TarnBlobs *blobs, TarnBlob *blob)
{
    g_ptr_array_add(blobs->members, blob);
    blobs->digest.low += blob->digest.low;
    blobs->digest.high += blob->digest.high;
}

static void copy_members(TarnBlobs *to, const TarnBlobs *from, guint first, guint end)
{
    for (guint i = first; i < end; i++)
        add_member(to, g_atomic_rc_box_acquire(from->members->pdata[i]));
}

TarnBlobs *tarn_blobs_with(const TarnBlobs *blobs, GHashTable *changes)
{
    g_autoptr(TarnBlobs) made = g_atomic_rc_box_new0(TarnBlobs);
    made->members = g_ptr_array_new_full(tarn_blobs_count(blobs) + 8, release_blob);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(changes), (GCompareFunc)strcmp);
    guint next = 0;
    for (GList *name = names; name; name = name->next) {
        guint place = tarn_blobs_seek(blobs, name->data, next);
        copy_members(made, blobs, next, place);
        next = place + (tarn_blobs_find(blobs, name->data) != NULL);
        GBytes *bytes = g_hash_table_lookup(changes, name->data);
        if (!bytes)
            continue;
        TarnBlob *blob = g_atomic_rc_box_new(TarnBlob);
        *blob = (TarnBlob){g_strdup(name->data), g_bytes_ref(bytes),
                           tarn_key_add(tarn_key_add_text((TarnKey){0}, name->data),
                                        g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))};
        add_member(made, blob);
    }
    copy_members(made, blobs, next, tarn_blobs_count(blobs));
    return made->members->len ? g_steal_pointer(&made) : NULL;
}

void tarn_blobs_compare(const TarnBlobs *before, const TarnBlobs *after, TarnBlobVisit visit,
                        void *data)
{
    for (guint i = 0, k = 0; i < tarn_blobs_count(before) || k < tarn_blobs_count(after);) {
        const TarnBlob *old = i < tarn_blobs_count(before) ? tarn_blobs_at(before, i) : NULL;
        const TarnBlob *now = k < tarn_blobs_count(after) ? tarn_blobs_at(after, k) : NULL;
        int order = old == now ? 0 : !old ? 1 : !now ? -1 : strcmp(old->name, now->name);
        if (order || !tarn_blob_equal(old, now))
            visit(order <= 0 ? old : NULL, order >= 0 ? now : NULL, data);
        i += order <= 0;
        k += order >= 0;
    }
}

GBytes *tarn_bytes_compress(const void *data, size_t size)
{
    size_t room = ZSTD_compressBound(size);
    void *compressed = g_malloc(room);
    size_t used = ZSTD_compress(compressed, room, data, size, 1);
    g_assert(!ZSTD_isError(used));
    return g_bytes_new_take(g_realloc(compressed, used), used);
}

GBytes *tarn_bytes_expand(GBytes *compressed, size_t most_bytes)
{
    gsize size = 0;
    const void *data = g_bytes_get_data(compressed, &size);
    unsigned long long expanded = ZSTD_getFrameContentSize(data, size);
    g_autofree void *plain = expanded <= most_bytes ? g_try_malloc(expanded + 1) : NULL;
    return plain && ZSTD_decompress(plain, expanded, data, size) == expanded
               ? g_bytes_new_take(g_steal_pointer(&plain), expanded)
               : NULL;
}

/* Each float's bits less the last one's, with the sign in the lowest bit, a plane for each byte. */
GBytes *tarn_floats_pack(const float *floats, size_t count)
{
    g_autofree uint8_t *planes = g_malloc(4 * count + 1);
    uint32_t last = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, &floats[i], sizeof bits);
        uint32_t step = (bits - last) << 1 ^ (0 - ((bits - last) >> 31));
        for (size_t byte = 0; byte < 4; byte++)
            planes[byte * count + i] = (uint8_t)(step >> 8 * byte);
        last = bits;
    }
    return tarn_bytes_compress(planes, 4 * count);
}

bool tarn_floats_unpack(GBytes *packed, float *floats, size_t count)
{
    g_autoptr(GBytes) plain = tarn_bytes_expand(packed, 4 * count);
    if (!plain || g_bytes_get_size(plain) != 4 * count)
        return false;
    const uint8_t *planes = g_bytes_get_data(plain, NULL);
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t step = 0;
        for (size_t byte = 0; byte < 4; byte++)
            step |= (uint32_t)planes[byte * count + i] << 8 * byte;
        bits += step >> 1 ^ (0 - (step & 1));
        memcpy(&floats[i], &bits, sizeof bits);
    }
    return true;
}
