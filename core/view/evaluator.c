#include "core/view/worker.h"

#include "core/build/build.h"

typedef struct {
    TarnGraph *graph;
    char *folder;
    const TarnNode *profile;
    TarnBuild *build;
} BuildOrder;

typedef struct {
    TarnEvent event;
    int era; /* of the wish that it answers, or 0 */
} Letter;

struct TarnEvaluator {
    char *device;
    uint64_t budget_bytes;
    TarnEventHandler handler;
    void *data;
    GThread *thread;
    GAsyncQueue *events;
    GSource *wake;
    int era; /* the main thread's */

    GMutex lock; /* guards the rest */
    GCond posted;
    Posting posting; /* its graph is NULL once the thread has taken it */
    BuildOrder *order;
    TarnErrand errand;
    GTask *errand_task;
    bool quitting, preview_cancelled, build_cancelled;
    TarnEvaluatorStatus status;
};

static void free_letter(void *letter)
{
    TarnEvent *event = &((Letter *)letter)->event;
    g_free(event->text);
    g_clear_pointer(&event->table, g_hash_table_unref);
    g_clear_pointer(&event->scene, tarn_scene_unref);
    g_clear_pointer(&event->picture, tarn_picture_unref);
    g_clear_pointer(&event->manifest, g_variant_unref);
    tarn_blobs_unref(event->blobs);
    g_free(letter);
}

void worker_send(Worker *worker, TarnEvent event)
{
    Letter letter = {event, event.kind == TARN_EVENT_BUILT ? 0 : worker->era};
    g_async_queue_push(worker->evaluator->events, g_memdup2(&letter, sizeof letter));
    g_source_set_ready_time(worker->evaluator->wake, 0);
}

static gboolean deliver_events(GSource *source, GSourceFunc callback, void *data)
{
    TarnEvaluator *self = data;
    g_source_set_ready_time(source, -1);
    for (Letter *letter = NULL; (letter = g_async_queue_try_pop(self->events));) {
        if (!letter->era || letter->era == self->era)
            self->handler(&letter->event, self->data);
        free_letter(letter);
    }
    return G_SOURCE_CONTINUE;
}

bool worker_is_overtaken(Worker *worker, double ms)
{
    TarnEvaluator *self = worker->evaluator;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    int64_t until = g_get_monotonic_time() + (int64_t)(ms * 1000);
    while (ms > 0 && !self->posting.graph && !self->quitting &&
           g_cond_wait_until(&self->posted, &self->lock, until)) {
    }
    return self->posting.graph || self->quitting || self->preview_cancelled;
}

static void note_memory(Worker *worker)
{
    TarnGpu *gpu = tarn_engine_gpu(worker->engine);
    worker->evaluator->status.used_bytes = tarn_gpu_used_bytes(gpu);
    worker->evaluator->status.budget_bytes = tarn_gpu_budget_bytes(gpu);
}

static bool preview_progress(double fraction, const TarnNode *node, void *data)
{
    Worker *worker = data;
    TarnEvaluator *self = worker->evaluator;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    self->status.fraction = fraction;
    self->status.node = node->id;
    note_memory(worker);
    bool overtaken = self->posting.graph && tarn_now_ms() > worker->patient_until_ms;
    return !(overtaken || self->quitting || self->preview_cancelled);
}

TarnRequest worker_request(Worker *worker)
{
    return (TarnRequest){.progress = preview_progress, .progress_data = worker};
}

static bool build_progress(double fraction, const TarnNode *node, void *data)
{
    Worker *worker = data;
    TarnEvaluator *self = worker->evaluator;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    self->status.build_fraction = fraction;
    note_memory(worker);
    return !(self->posting.graph || self->quitting || self->build_cancelled);
}

static void free_order(BuildOrder *order)
{
    g_clear_pointer(&order->build, tarn_build_free);
    tarn_graph_unref(order->graph);
    g_free(order->folder);
    g_free(order);
}

/* Returns the event to send if the build is over, else one of another kind. */
static TarnEvent step_build(Worker *worker, BuildOrder *order)
{
    g_autoptr(GError) error = NULL;
    if (!order->build) {
        order->build = tarn_build_begin(order->graph, worker->shelf,
                                        &(TarnBuildOrder){order->profile, order->folder}, &error);
    } else {
        tarn_build_step(order->build, worker->engine,
                        &(TarnRequest){.progress = build_progress, .progress_data = worker},
                        &error);
    }
    if (error && !g_error_matches(error, TARN_ERROR, TARN_ERROR_CANCELLED))
        return (TarnEvent){TARN_EVENT_BUILT, g_strdup(error->message)};
    GVariant *manifest = tarn_build_manifest(order->build);
    return manifest ? (TarnEvent){TARN_EVENT_BUILT, .manifest = g_variant_ref(manifest)}
                    : (TarnEvent){0};
}

static bool errand_progress(double fraction, const TarnNode *node, void *worker)
{
    return !worker_is_overtaken(worker, 0);
}

static void drop_errand(GTask *task)
{
    g_task_return_new_error(task, G_IO_ERROR, G_IO_ERROR_CANCELLED, "%s", _("Cancelled."));
    g_object_unref(task);
}

/* These are called with the lock held, and let go of it while they work. */

static void take_posting(Worker *worker)
{
    TarnEvaluator *self = worker->evaluator;
    Posting posting = self->posting;
    self->posting.graph = NULL;
    g_mutex_unlock(&self->lock);
    if (worker->era != posting.era)
        g_hash_table_remove_all(worker->thumbnail_keys);
    worker->era = posting.era;
    if (worker->engine)
        worker_preview(worker, &posting);
    tarn_graph_unref(posting.graph);
    g_mutex_lock(&self->lock);
    self->status.previewing = self->posting.graph != NULL;
    self->status.node = NULL;
    if (worker->engine)
        note_memory(worker);
}

static void run_errand(Worker *worker)
{
    TarnEvaluator *self = worker->evaluator;
    TarnErrand errand = self->errand;
    g_autoptr(GTask) task = g_steal_pointer(&self->errand_task);
    self->preview_cancelled = false;
    g_mutex_unlock(&self->lock);
    errand(task, worker->engine, worker->shelf,
           &(TarnRequest){.progress = errand_progress, .progress_data = worker});
    g_mutex_lock(&self->lock);
}

static void go_on_building(Worker *worker, const GError *no_engine)
{
    TarnEvaluator *self = worker->evaluator;
    TarnEvent event = {TARN_EVENT_BUILT, no_engine ? g_strdup(no_engine->message) : NULL};
    if (!no_engine && !self->build_cancelled) {
        BuildOrder *order = self->order;
        g_mutex_unlock(&self->lock);
        event = step_build(worker, order);
        g_mutex_lock(&self->lock);
        self->status.build_waits = order->build && tarn_build_is_waiting(order->build);
    }
    if (event.kind != TARN_EVENT_BUILT)
        return;
    BuildOrder *done = g_steal_pointer(&self->order);
    self->status.building = self->status.build_waits = false;
    g_mutex_unlock(&self->lock);
    free_order(done);
    worker_send(worker, event);
    g_mutex_lock(&self->lock);
}

static void *work(void *data)
{
    TarnEvaluator *self = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnEngine) engine =
        tarn_engine_new(&(TarnGpuOptions){self->device, self->budget_bytes}, &error);
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(GHashTable) keys = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Worker worker = {self, engine, shelf, .thumbnail_keys = keys};
    const TarnGpuInfo *info = engine ? tarn_gpu_info(tarn_engine_gpu(engine)) : NULL;
    worker.work_per_ms = info && !info->software ? 2e7 : 3e5;
    worker_send(&worker, (TarnEvent){info ? TARN_EVENT_DEVICE : TARN_EVENT_FAILURE,
                                     g_strdup(info ? info->name : error->message)});

    g_mutex_lock(&self->lock);
    while (!self->quitting) {
        if (self->posting.graph)
            take_posting(&worker);
        else if (self->errand_task && engine)
            run_errand(&worker);
        else if (self->order)
            go_on_building(&worker, error);
        else
            g_cond_wait(&self->posted, &self->lock);
    }
    g_clear_pointer(&self->order, free_order);
    g_mutex_unlock(&self->lock);
    g_clear_pointer(&worker.scene, tarn_scene_unref);
    g_clear_pointer(&worker.detail, tarn_scene_unref);
    return NULL;
}

TarnEvaluator *tarn_evaluator_new(const TarnGpuOptions *options, TarnEventHandler handler,
                                  void *data)
{
    tarn_keep_pictures_in_heap();
    static GSourceFuncs when_woken = {.dispatch = deliver_events};
    TarnEvaluator *self = g_new(TarnEvaluator, 1);
    *self = (TarnEvaluator){g_strdup(options->device),
                            options->budget_bytes,
                            handler,
                            data,
                            .events = g_async_queue_new_full(free_letter),
                            .wake = g_source_new(&when_woken, sizeof(GSource)),
                            .era = 1};
    g_mutex_init(&self->lock);
    g_cond_init(&self->posted);
    g_source_set_callback(self->wake, NULL, self, NULL);
    g_source_attach(self->wake, NULL);
    self->thread = g_thread_new("evaluator", work, self);
    return self;
}

void tarn_evaluator_free(TarnEvaluator *evaluator)
{
    g_mutex_lock(&evaluator->lock);
    evaluator->quitting = true;
    g_cond_signal(&evaluator->posted);
    g_mutex_unlock(&evaluator->lock);
    g_thread_join(evaluator->thread);
    g_clear_pointer(&evaluator->errand_task, drop_errand);
    g_source_destroy(evaluator->wake);
    g_source_unref(evaluator->wake);
    g_async_queue_unref(evaluator->events);
    g_clear_pointer(&evaluator->posting.graph, tarn_graph_unref);
    g_mutex_clear(&evaluator->lock);
    g_cond_clear(&evaluator->posted);
    g_free(evaluator->device);
    g_free(evaluator);
}

void tarn_evaluator_show(TarnEvaluator *evaluator, const TarnGraph *sealed, const TarnWish *wish)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&evaluator->lock);
    g_clear_pointer(&evaluator->posting.graph, tarn_graph_unref);
    evaluator->posting = (Posting){tarn_graph_ref(sealed), *wish, tarn_now_ms(), evaluator->era};
    evaluator->preview_cancelled = false;
    evaluator->status.previewing = true;
    g_cond_signal(&evaluator->posted);
}

void tarn_evaluator_forget(TarnEvaluator *evaluator)
{
    evaluator->era++;
}

void tarn_evaluator_run_errand(TarnEvaluator *evaluator, TarnErrand errand, GTask *task)
{
    g_mutex_lock(&evaluator->lock);
    GTask *older = evaluator->errand_task;
    evaluator->errand = errand;
    evaluator->errand_task = g_object_ref(task);
    g_cond_signal(&evaluator->posted);
    g_mutex_unlock(&evaluator->lock);
    g_clear_pointer(&older, drop_errand);
}

void tarn_evaluator_build(TarnEvaluator *evaluator, const TarnGraph *sealed, const char *profile,
                          const char *folder)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&evaluator->lock);
    g_return_if_fail(!evaluator->order);
    evaluator->order = g_new(BuildOrder, 1);
    *evaluator->order =
        (BuildOrder){tarn_graph_ref(sealed), g_strdup(folder), tarn_graph_find(sealed, profile)};
    evaluator->build_cancelled = false;
    evaluator->status.building = true;
    evaluator->status.build_fraction = 0;
    g_cond_signal(&evaluator->posted);
}

void tarn_evaluator_cancel(TarnEvaluator *evaluator)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&evaluator->lock);
    *(evaluator->order ? &evaluator->build_cancelled : &evaluator->preview_cancelled) = true;
}

TarnEvaluatorStatus tarn_evaluator_status(TarnEvaluator *evaluator)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&evaluator->lock);
    return evaluator->status;
}
