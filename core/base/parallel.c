#include "core/base/parallel.h"

#include <stdatomic.h>

typedef struct {
    size_t count;
    void (*work)(size_t, void *);
    void *data;
    atomic_size_t next;
} Loop;

static bool take_one(Loop *loop)
{
    size_t index = atomic_fetch_add(&loop->next, 1);
    if (index < loop->count)
        loop->work(index, loop->data);
    return index < loop->count;
}

static void *take_all(void *loop)
{
    while (take_one(loop)) {
    }
    return NULL;
}

bool tarn_parallel_for(size_t count, void (*work)(size_t index, void *data), void *data,
                       bool (*goes_on)(void *), void *goes_on_data)
{
    Loop loop = {count, work, data};
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (size_t i = 1; i < MIN(count, g_get_num_processors()); i++)
        g_ptr_array_add(threads, g_thread_new("worker", take_all, &loop));
    bool wanted = true;
    while (wanted && take_one(&loop))
        wanted = !goes_on || goes_on(goes_on_data);
    atomic_store(&loop.next, count);
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
    return wanted;
}
