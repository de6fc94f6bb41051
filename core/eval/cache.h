/* Results on the device, found by their recipe's key and a rectangle. */
#pragma once

#include "core/eval/stage.h"

typedef struct TarnCache TarnCache;

TarnCache *tarn_cache_new(void);
void tarn_cache_free(TarnCache *cache);

/* A borrowed field that holds at least rect. Its image is NULL if there is none. */
TarnField tarn_cache_find(TarnCache *cache, TarnKey key, TarnRect rect);
bool tarn_cache_holds(const TarnCache *cache, TarnKey key);              /* any rectangle */
TarnField tarn_cache_take(TarnCache *cache, TarnKey key, TarnRect rect); /* one that it holds */
void tarn_cache_add(TarnCache *cache, TarnKey key, TarnField field);

/* Products have a budget of their own, since they take no room on the device. Borrowed. */
TarnResource *tarn_cache_find_product(TarnCache *cache, TarnKey digest);

/* Drops the least recently used image that nothing else holds. False if there is none. */
bool tarn_cache_evict(TarnCache *cache);
