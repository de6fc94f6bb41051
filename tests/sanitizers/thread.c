/* Tells the thread sanitizer how GLib orders threads, which it cannot see: GLib is not built for
 * it, and its locks are futexes. */
#include "wrap.h"

#include <glib.h>
#include <sanitizer/tsan_interface.h>
#include <stdlib.h>

/* What GLib itself does to memory is not checked, so Tarn's own freeing goes round it. */
WRAP(void, g_free, void *memory)
{
    free(memory);
}

/* Locks. */

static void note_locked(GMutex *mutex)
{
    __tsan_mutex_pre_lock(mutex, 0);
    __tsan_mutex_post_lock(mutex, 0, 0);
}

static void note_unlocking(GMutex *mutex)
{
    __tsan_mutex_pre_unlock(mutex, 0);
    __tsan_mutex_post_unlock(mutex, 0);
}

WRAP(void, g_mutex_lock, GMutex *mutex)
{
    real_g_mutex_lock(mutex);
    note_locked(mutex);
}

WRAP(void, g_mutex_unlock, GMutex *mutex)
{
    note_unlocking(mutex);
    real_g_mutex_unlock(mutex);
}

WRAP(void, g_cond_wait, GCond *condition, GMutex *mutex)
{
    note_unlocking(mutex);
    real_g_cond_wait(condition, mutex);
    note_locked(mutex);
}

WRAP(gboolean, g_cond_wait_until, GCond *condition, GMutex *mutex, gint64 until_us)
{
    note_unlocking(mutex);
    gboolean signalled = real_g_cond_wait_until(condition, mutex, until_us);
    note_locked(mutex);
    return signalled;
}

/* Doing something once. The quick ways of these are macros, which the sanitizer does see. */

typedef struct {
    GOnce *once;
    GThreadFunc function;
    void *argument;
} Once;

static void *run_once(void *data)
{
    const Once *call = data;
    void *result = call->function(call->argument);
    __tsan_release((void *)&call->once->status);
    return result;
}

WRAP(void *, g_once_impl, GOnce *once, GThreadFunc function, void *argument)
{
    void *result = real_g_once_impl(once, run_once, &(Once){once, function, argument});
    __tsan_acquire((void *)&once->status);
    return result;
}

WRAP(gboolean, g_once_init_enter, void *location)
{
    gboolean first = real_g_once_init_enter(location);
    __tsan_acquire(location);
    return first;
}

WRAP(void, g_once_init_leave, void *location, gsize result)
{
    __tsan_release(location);
    real_g_once_init_leave(location, result);
}

/* Handing things over. Each item orders only its own sender and receiver. */

static void *received(void *item)
{
    if (item)
        __tsan_acquire(item);
    return item;
}

WRAP(void, g_async_queue_push, GAsyncQueue *queue, void *item)
{
    __tsan_release(item);
    real_g_async_queue_push(queue, item);
}

WRAP(void *, g_async_queue_pop, GAsyncQueue *queue)
{
    return received(real_g_async_queue_pop(queue));
}

WRAP(void *, g_async_queue_try_pop, GAsyncQueue *queue)
{
    return received(real_g_async_queue_try_pop(queue));
}

WRAP(void *, g_async_queue_timeout_pop, GAsyncQueue *queue, guint64 timeout_us)
{
    return received(real_g_async_queue_timeout_pop(queue, timeout_us));
}

typedef struct {
    GFunc function;
    void *data;
} Pool;

static void run_in_pool(void *item, void *data)
{
    const Pool *pool = data;
    pool->function(received(item), pool->data);
    __tsan_release(data);
}

WRAP(GThreadPool *, g_thread_pool_new, GFunc function, void *data, int threads, gboolean exclusive,
     GError **error)
{
    return real_g_thread_pool_new(run_in_pool, g_memdup2(&(Pool){function, data}, sizeof(Pool)),
                                  threads, exclusive, error);
}

WRAP(gboolean, g_thread_pool_push, GThreadPool *pool, void *item, GError **error)
{
    __tsan_release(item);
    return real_g_thread_pool_push(pool, item, error);
}

WRAP(void, g_thread_pool_free, GThreadPool *pool, gboolean immediate, gboolean waits)
{
    void *own = pool->user_data;
    real_g_thread_pool_free(pool, immediate, waits);
    if (waits)
        free(received(own));
}

/* References. Whoever drops the last one comes after all who dropped theirs. */

static _Thread_local GDestroyNotify clear_box;

static void clear_last(void *box)
{
    clear_box(received(box));
}

WRAP(void, g_atomic_rc_box_release_full, void *box, GDestroyNotify clear)
{
    __tsan_release(box);
    clear_box = clear;
    real_g_atomic_rc_box_release_full(box, clear ? clear_last : NULL);
}

#define WRAP_UNREF(name)                                                                           \
    WRAP(void, name, void *container)                                                              \
    {                                                                                              \
        __tsan_release(container);                                                                 \
        real_##name(received(container));                                                          \
    }

WRAP_UNREF(g_array_unref)
WRAP_UNREF(g_ptr_array_unref)
WRAP_UNREF(g_hash_table_unref)
