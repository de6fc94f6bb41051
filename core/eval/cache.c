#include "core/eval/cache.h"

/* Small results would otherwise pile up without end under a large budget. */
enum { MAX_ENTRIES = 16384 };

typedef struct Entry {
    TarnKey key;
    TarnField field;
    struct Entry *next; /* another rectangle of the same key */
    GList by_use;
} Entry;

struct TarnCache {
    GHashTable *first; /* key to its first Entry */
    GQueue by_use;     /* the most recent first */
};

TarnCache *tarn_cache_new(void)
{
    TarnCache *cache = g_new0(TarnCache, 1);
    cache->first = g_hash_table_new(tarn_key_hash, tarn_key_equal);
    return cache;
}

static void drop(TarnCache *cache, Entry *entry)
{
    Entry *first = g_hash_table_lookup(cache->first, &entry->key);
    Entry **link = &first;
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    if (first)
        g_hash_table_replace(cache->first, &first->key, first);
    else
        g_hash_table_remove(cache->first, &entry->key);
    g_queue_unlink(&cache->by_use, &entry->by_use);
    tarn_image_unref(entry->field.image);
    g_free(entry);
}

void tarn_cache_free(TarnCache *cache)
{
    while (cache->by_use.head)
        drop(cache, cache->by_use.head->data);
    g_hash_table_unref(cache->first);
    g_free(cache);
}

TarnField tarn_cache_find(TarnCache *cache, TarnKey key, TarnRect rect)
{
    for (Entry *entry = g_hash_table_lookup(cache->first, &key); entry; entry = entry->next) {
        if (tarn_rect_contains(entry->field.rect, rect)) {
            g_queue_unlink(&cache->by_use, &entry->by_use);
            g_queue_push_head_link(&cache->by_use, &entry->by_use);
            return entry->field;
        }
    }
    return (TarnField){0};
}

void tarn_cache_add(TarnCache *cache, TarnKey key, TarnField field)
{
    if (tarn_cache_find(cache, key, field.rect).image)
        return;
    for (Entry *old = g_hash_table_lookup(cache->first, &key), *next = NULL; old; old = next) {
        next = old->next;
        if (tarn_rect_contains(field.rect, old->field.rect))
            drop(cache, old);
    }
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){key, field, g_hash_table_lookup(cache->first, &key), {.data = entry}};
    tarn_image_ref(field.image);
    g_hash_table_replace(cache->first, &entry->key, entry);
    g_queue_push_head_link(&cache->by_use, &entry->by_use);
    if (cache->by_use.length > MAX_ENTRIES)
        tarn_cache_evict(cache);
}

bool tarn_cache_evict(TarnCache *cache)
{
    for (GList *link = cache->by_use.tail; link; link = link->prev) {
        Entry *entry = link->data;
        if (!tarn_image_is_shared(entry->field.image)) {
            drop(cache, entry);
            return true;
        }
    }
    return false;
}
