#include "core/build/crew.h"

typedef struct {
    float *samples;
    size_t count;
} Buffer;

typedef struct {
    /* Either a block, */
    Buffer *buffer;
    GPtrArray *maps;
    guint block;
    size_t plane_samples;
    float *extremes_m; /* two for each map */

    /* or a task. */
    Task *task;
    TarnResource *shapes;
    GVariant *receipt;

    GError *error;
} Chore;

struct Crew {
    const Contents *contents;
    const Scratch *scratch;
    GThreadPool *storers, *makers; /* apart, so that a block never queues behind whole files */
    GAsyncQueue *done;
    GQueue buffers; /* those that are free */
    int under_way;
    int stopping, samples_done; /* atomic */
};

static void free_buffer(void *data)
{
    g_free(((Buffer *)data)->samples);
    g_free(data);
}

static void free_chore(void *data)
{
    Chore *chore = data;
    g_clear_pointer(&chore->buffer, free_buffer);
    g_clear_pointer(&chore->maps, g_ptr_array_unref);
    g_clear_pointer(&chore->shapes, tarn_resource_unref);
    g_clear_pointer(&chore->receipt, g_variant_unref);
    g_clear_error(&chore->error);
    g_free(chore->extremes_m);
    g_free(chore);
}

static void store(void *data, void *user)
{
    Chore *chore = data;
    const Crew *crew = user;
    float *next = chore->buffer->samples;
    for (guint i = 0; i < chore->maps->len && !chore->error; i++) {
        const Map *map = chore->maps->pdata[i];
        g_autofree float **planes = g_new(float *, (size_t)map->planes + 1);
        for (int c = 0; c < map->planes; c++, next += chore->plane_samples)
            planes[c] = next;
        block_store(crew->scratch, crew->contents, map, cut_block(map->cut, chore->block), planes,
                    chore->extremes_m + (size_t)2 * i, &chore->error);
    }
    g_async_queue_push(crew->done, chore);
}

static bool make_files(const Making *making, GError **error)
{
    switch (making->task->item->kind) {
    case ITEM_MESH:
        return make_mesh(making, error);
    case ITEM_BACKDROP:
        return make_backdrop(making, error);
    case ITEM_SHAPES:
        return make_shapes(making, error);
    default:
        return make_raster(making, error);
    }
}

static void make(void *data, void *user)
{
    Chore *chore = data;
    Crew *crew = user;
    Delivery *delivery = delivery_new(crew->scratch);
    Making making = {crew->contents,     crew->scratch,
                     chore->task,        chore->shapes ? chore->shapes->data : NULL,
                     delivery,           &crew->stopping,
                     &crew->samples_done};
    if (!g_atomic_int_get(&crew->stopping) && make_files(&making, &chore->error))
        chore->receipt =
            delivery_seal(delivery, chore->task->key, chore->task->item->stem, &chore->error);
    delivery_free(delivery);
    g_async_queue_push(crew->done, chore);
}

Crew *crew_new(const Contents *contents, const Scratch *scratch, const Allowance *allowance)
{
    Crew *crew = g_new(Crew, 1);
    *crew =
        (Crew){contents, scratch, g_thread_pool_new(store, crew, allowance->buffers, FALSE, NULL),
               g_thread_pool_new(make, crew, allowance->threads, FALSE, NULL),
               g_async_queue_new_full(free_chore)};
    for (int i = 0; i < allowance->buffers; i++)
        g_queue_push_head(&crew->buffers, g_new0(Buffer, 1));
    return crew;
}

void crew_free(Crew *crew)
{
    g_atomic_int_set(&crew->stopping, 1);
    g_thread_pool_free(crew->storers, FALSE, TRUE);
    g_thread_pool_free(crew->makers, FALSE, TRUE);
    g_async_queue_unref(crew->done);
    g_queue_clear_full(&crew->buffers, free_buffer);
    g_free(crew);
}

/* Buffers are reused, since fresh pages cost more than reading a block back from a GPU. */
float *crew_buffer(Crew *crew, size_t samples)
{
    Buffer *buffer = g_queue_peek_head(&crew->buffers);
    if (buffer && (!buffer->samples || buffer->count < samples)) {
        g_free(buffer->samples);
        buffer->count = samples + samples / 64 + 1; /* blocks differ by a few rows */
        buffer->samples = g_new(float, buffer->count);
    }
    return buffer ? buffer->samples : NULL;
}

void crew_store(Crew *crew, GPtrArray *maps, guint block, size_t samples)
{
    Chore *chore = g_new(Chore, 1);
    *chore = (Chore){g_queue_pop_head(&crew->buffers), g_ptr_array_ref(maps), block, samples,
                     g_new0(float, (size_t)2 * maps->len)};
    crew->under_way++;
    g_thread_pool_push(crew->storers, chore, NULL);
}

void crew_make(Crew *crew, Task *task, TarnResource *shapes)
{
    Chore *chore = g_new(Chore, 1);
    *chore = (Chore){.task = task, .shapes = shapes ? tarn_resource_ref(shapes) : NULL};
    task->running = true;
    crew->under_way++;
    g_thread_pool_push(crew->makers, chore, NULL);
}

static void enter(Crew *crew, Stock *stock, Chore *chore)
{
    if (chore->task) {
        stock_add_receipt(stock, chore->task, g_steal_pointer(&chore->receipt));
        return;
    }
    g_queue_push_head(&crew->buffers, g_steal_pointer(&chore->buffer));
    for (guint i = 0; i < chore->maps->len; i++)
        stock_add_block(stock, chore->maps->pdata[i], chore->block,
                        chore->extremes_m + (size_t)2 * i);
}

bool crew_collect(Crew *crew, Stock *stock, bool wait, GError **error)
{
    enum { MOMENT_US = 20000 };
    Chore *chore = g_async_queue_timeout_pop(crew->done, wait ? MOMENT_US : 0);
    for (; chore; chore = g_async_queue_try_pop(crew->done)) {
        crew->under_way--;
        GError *failure = g_steal_pointer(&chore->error);
        if (!failure)
            enter(crew, stock, chore);
        free_chore(chore);
        if (failure) {
            g_propagate_error(error, failure);
            return false;
        }
    }
    return true;
}

bool crew_is_idle(const Crew *crew)
{
    return crew->under_way == 0;
}

double crew_samples_made(const Crew *crew)
{
    return (double)g_atomic_int_get(&crew->samples_done) * TASK_PROGRESS_UNIT;
}
