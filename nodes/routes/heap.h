/* A priority queue for the searches. A zeroed one is empty. */
#pragma once

#include "core/base/base.h"

typedef struct {
    float key;
    uint32_t item;
    uint32_t cell; /* these two are the user's */
    uint16_t move, steps;
} TarnQueued;

typedef struct {
    TarnQueued *entries;
    guint count, room;
} TarnHeap;

static inline void tarn_heap_push(TarnHeap *heap, TarnQueued entry)
{
    if (heap->count == heap->room) {
        heap->room = MAX(16, heap->room * 2);
        heap->entries = g_renew(TarnQueued, heap->entries, heap->room);
    }
    guint i = heap->count++;
    for (; i && heap->entries[(i - 1) / 2].key > entry.key; i = (i - 1) / 2)
        heap->entries[i] = heap->entries[(i - 1) / 2];
    heap->entries[i] = entry;
}

/* Takes the entry with the least key. There must be one. */
static inline TarnQueued tarn_heap_pop(TarnHeap *heap)
{
    TarnQueued least = heap->entries[0];
    TarnQueued last = heap->entries[--heap->count];
    guint i = 0;
    for (guint child = 1; child < heap->count; i = child, child = 2 * i + 1) {
        child += child + 1 < heap->count && heap->entries[child + 1].key < heap->entries[child].key;
        if (heap->entries[child].key >= last.key)
            break;
        heap->entries[i] = heap->entries[child];
    }
    heap->entries[i] = last;
    return least;
}
