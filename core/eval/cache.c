#include "core/eval/cache.h"

/* Small results would otherwise pile up without end under a large budget. */
enum { MAX_ENTRIES = 16384 };

static const size_t most_product_bytes = (size_t)512 << 20;

typedef struct Entry {
    TarnKey key;
    TarnField field;
    struct Entry *next; /* another rectangle of the same key */
    GList by_use;
} Entry;

struct TarnCache {
    GHashTable *first;    /* key to its first Entry */
    GQueue by_use;        /* the most recent first */
    GHashTable *products; /* digest to its link in products_by_use */
    GQueue products_by_use;
    size_t product_bytes;
};

TarnCache *tarn_cache_new(void)
{
    TarnCache *cache = g_new0(TarnCache, 1);
    cache->first = g_hash_table_new(tarn_key_hash, tarn_key_equal);
    cache->products = g_hash_table_new(tarn_key_hash, tarn_key_equal);
    return cache;
}

TarnResource *tarn_cache_find_product(TarnCache *cache, TarnKey digest)
{
    GList *link = g_hash_table_lookup(cache->products, &digest);
    if (!link)
        return NULL;
    g_queue_unlink(&cache->products_by_use, link);
    g_queue_push_head_link(&cache->products_by_use, link);
    return link->data;
}

static size_t weight_of(const TarnResource *product)
{
    return product->bytes + 256;
}

static void add_product(TarnCache *cache, TarnResource *product)
{
    enum { ALWAYS_KEPT = 16 };
    if (tarn_cache_find_product(cache, product->digest))
        return;
    g_queue_push_head(&cache->products_by_use, tarn_resource_ref(product));
    g_hash_table_insert(cache->products, &product->digest, cache->products_by_use.head);
    cache->product_bytes += weight_of(product);
    while (cache->product_bytes > most_product_bytes &&
           cache->products_by_use.length > ALWAYS_KEPT) {
        g_autoptr(TarnResource) oldest = g_queue_pop_tail(&cache->products_by_use);
        g_hash_table_remove(cache->products, &oldest->digest);
        cache->product_bytes -= weight_of(oldest);
    }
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
    g_hash_table_unref(cache->products);
    g_queue_clear_full(&cache->products_by_use, (GDestroyNotify)tarn_resource_unref);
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

bool tarn_cache_holds(const TarnCache *cache, TarnKey key)
{
    return g_hash_table_contains(cache->first, &key);
}

TarnField tarn_cache_take(TarnCache *cache, TarnKey key, TarnRect rect)
{
    TarnField field = tarn_cache_find(cache, key, rect);
    tarn_image_ref(field.image);
    drop(cache, cache->by_use.head->data);
    return field;
}

void tarn_cache_add(TarnCache *cache, TarnKey key, TarnField field)
{
    if (field.product)
        add_product(cache, field.product);
    if (field.product || tarn_cache_find(cache, key, field.rect).image)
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
