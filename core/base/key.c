#include "core/base/key.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

TarnKey tarn_key_add(TarnKey key, const void *data, size_t size)
{
    XXH128_hash_t part = XXH3_128bits(data, size);
    uint64_t both[] = {key.low, key.high, part.low64, part.high64};
    XXH128_hash_t whole = XXH3_128bits(both, sizeof both);
    return (TarnKey){whole.low64, whole.high64};
}

TarnKey tarn_key_add_text(TarnKey key, const char *text)
{
    return tarn_key_add(key, text, text ? strlen(text) + 1 : 0);
}

char *tarn_key_to_text(TarnKey key)
{
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", key.high,
                           key.low);
}

TarnKey tarn_key_from_text(const char *text)
{
    enum { DIGITS = 16 };
    if (!text || strlen(text) != (size_t)2 * DIGITS)
        return (TarnKey){0};
    g_autofree char *high = g_strndup(text, DIGITS);
    return (TarnKey){g_ascii_strtoull(text + DIGITS, NULL, 16), g_ascii_strtoull(high, NULL, 16)};
}

guint tarn_key_hash(const void *key)
{
    return (guint)((const TarnKey *)key)->low;
}

gboolean tarn_key_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(TarnKey)) == 0;
}
