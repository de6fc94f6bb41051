/* A priority queue, for searches over the land: a binary heap. A zeroed one is empty. */
#pragma once

#include "core/base/base.h"

typedef struct {
    float key;
    uint32_t item;
    uint32_t cell; /* this and the next two are for a search that needs more than one number */
    uint16_t move, steps;
} TarnQueued;

typedef struct {
    TarnQueued *entries;
    guint count, room;
} TarnQueue;

static inline void tarn_queue_clear(TarnQueue *queue)
{
    g_free(queue->entries);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TarnQueue, tarn_queue_clear)

static inline void tarn_queue_push(TarnQueue *queue, TarnQueued entry)
{
    if (queue->count == queue->room) {
        queue->room = MAX(16, queue->room * 2);
        queue->entries = g_renew(TarnQueued, queue->entries, queue->room);
    }
    guint i = queue->count++;
    for (; i && queue->entries[(i - 1) / 2].key > entry.key; i = (i - 1) / 2)
        queue->entries[i] = queue->entries[(i - 1) / 2];
    queue->entries[i] = entry;
}

/* Takes the entry with the least key. There must be one. */
static inline TarnQueued tarn_queue_pop(TarnQueue *queue)
{
    TarnQueued least = queue->entries[0];
    TarnQueued last = queue->entries[--queue->count];
    guint i = 0;
    for (guint child = 1; child < queue->count; i = child, child = 2 * i + 1) {
        child +=
            child + 1 < queue->count && queue->entries[child + 1].key < queue->entries[child].key;
        if (queue->entries[child].key >= last.key)
            break;
        queue->entries[i] = queue->entries[child];
    }
    queue->entries[i] = last;
    return least;
}

/* The same for a search that queues plain numbers. key may be NULL. */
static inline void tarn_queue_add(TarnQueue *queue, double key, int item)
{
    tarn_queue_push(queue, (TarnQueued){(float)key, (uint32_t)item});
}

static inline int tarn_queue_take(TarnQueue *queue, float *key)
{
    TarnQueued least = tarn_queue_pop(queue);
    if (key)
        *key = least.key;
    return (int)least.item;
}
