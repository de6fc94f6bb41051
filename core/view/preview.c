/* What the evaluator's thread does for one wish. */
#include "core/view/worker.h"

#include "core/eval/lock.h"

enum { COARSEST_STEPS = 128 };

/* How long the first picture of an edit may take, how long a drag's pause is, and how long a drag
 * waits for a picture before it gives that one up. */
static const double drag_frame_ms = 50, click_frame_ms = 250, pause_ms = 250, patience_ms = 3000;

/* Thumbnails do not wait behind a refinement that takes longer than this. */
static const double long_wait_ms = 700;

static bool give_up(Worker *worker, const GError *error)
{
    if (!g_error_matches(error, TARN_ERROR, TARN_ERROR_CANCELLED))
        worker_send(worker, (TarnEvent){TARN_EVENT_FAILURE, g_strdup(error->message)});
    return false;
}

static void send_problems(Worker *worker, const TarnSnapshot *snapshot)
{
    GHashTable *problems = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (int i = 0; i < tarn_graph_count(snapshot->graph); i++) {
        const TarnNodeState *state = &snapshot->states[i];
        if (state->blocker >= 0 || state->set_aside)
            g_hash_table_insert(problems, (char *)tarn_graph_at(snapshot->graph, i)->id,
                                g_strdup(state->problem ? state->problem : ""));
    }
    worker_send(worker, (TarnEvent){TARN_EVENT_PROBLEMS, .table = problems});
}

static void send_resources(Worker *worker, const TarnSnapshot *snapshot)
{
    GHashTable *loaded =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tarn_resource_unref);
    for (int i = 0; i < tarn_graph_count(snapshot->graph); i++)
        if (snapshot->states[i].resource)
            g_hash_table_insert(loaded, (char *)tarn_graph_at(snapshot->graph, i)->id,
                                tarn_resource_ref(snapshot->states[i].resource));
    worker_send(worker, (TarnEvent){TARN_EVENT_LOADED, .table = loaded});
}

static void keep_note(const TarnNode *node, const TarnNote *note, void *data)
{
    Worker *worker = data;
    GArray *notes = g_hash_table_lookup(worker->notes, node->id);
    if (!notes)
        g_hash_table_insert(worker->notes, (char *)node->id, notes = tarn_notes_new());
    tarn_notes_add(notes, note);
}

/* A node that fails is set aside, so that the terrain still shows and its handles can be moved. */
static TarnScene *make_scene(Worker *worker, TarnStaging *staging, TarnGrid grid,
                             TarnRequest request, GError **error)
{
    const TarnSnapshot *snapshot = tarn_staging_snapshot(staging);
    g_autoptr(GHashTable) notes = worker->notes =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (int i = 0; i < tarn_graph_count(snapshot->graph); i++)
        tarn_snapshot_tell(snapshot, i, keep_note, worker);
    tarn_engine_listen(worker->engine, keep_note, worker);
    TarnScene *scene = NULL;
    for (;;) {
        TarnFault fault = {0};
        request.fault = &fault;
        scene =
            tarn_staging_make_scene(staging, worker->engine, grid, &request, worker->scene, error);
        if (!fault.text)
            break;
        tarn_staging_set_aside(staging, &fault);
        send_problems(worker, snapshot);
        g_clear_error(error);
        g_free(fault.text);
    }
    tarn_engine_listen(worker->engine, NULL, NULL);
    worker->notes = NULL;
    if (scene)
        worker_send(worker, (TarnEvent){TARN_EVENT_NOTES, .table = g_steal_pointer(&notes)});
    return scene;
}

static GHashTable *times_by_node(const TarnGraph *graph, const double *node_ms)
{
    GHashTable *times = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (node_ms[i] > 0)
            g_hash_table_insert(times, (char *)tarn_graph_at(graph, i)->id,
                                g_memdup2(&node_ms[i], sizeof *node_ms));
    return times;
}

/* The finest size after shown that is ready within limit_ms, or else simply the next. */
static int next_size(Worker *worker, TarnStaging *staging, int shown, int finest, double limit_ms)
{
    const TarnWorld *world = &tarn_staging_snapshot(staging)->graph->world;
    int size = finest;
    for (;;) {
        int steps = COARSEST_STEPS;
        while (2 * steps + 1 < size * 0.7)
            steps *= 2;
        if (steps + 1 <= shown || steps + 1 >= size ||
            tarn_staging_estimate(staging, worker->engine, tarn_world_sized(world, size),
                                  (TarnRect){0}, worker->scene) <= limit_ms * worker->work_per_ms)
            return size;
        size = steps + 1;
    }
}

/* The part of the world's own grid that is on screen, or an empty one. */
static TarnRect detail_of(const Posting *posting)
{
    TarnRect rect =
        tarn_rect_intersect(posting->wish.detail, tarn_grid_rect(posting->graph->world.samples));
    return MIN(rect.width, rect.height) < 2 ? (TarnRect){0} : rect;
}

static bool show_detail(Worker *worker, const Posting *posting, TarnStaging *staging,
                        GError **error)
{
    TarnRequest request = worker_request(worker);
    request.rect = detail_of(posting);
    TarnScene *scene = tarn_staging_make_scene(
        staging, worker->engine, posting->graph->world.samples, &request, worker->detail, error);
    if (!scene)
        return false;
    g_clear_pointer(&worker->detail, tarn_scene_unref);
    worker->detail = tarn_scene_ref(scene);
    worker_send(worker, (TarnEvent){TARN_EVENT_DETAIL, .scene = scene});
    return true;
}

/* What is on screen goes ahead of everything if it is quick, as it is after a local edit. A fault
 * is left for the whole scene to find. */
static bool show_quick_detail(Worker *worker, const Posting *posting, TarnStaging *staging,
                              double limit_ms)
{
    TarnRect rect = detail_of(posting);
    return !tarn_rect_is_empty(rect) &&
           tarn_staging_estimate(staging, worker->engine, posting->graph->world.samples, rect,
                                 worker->detail) <= limit_ms * worker->work_per_ms &&
           show_detail(worker, posting, staging, NULL);
}

static void learn_pace(Worker *worker, double work, double took_ms)
{
    /* Slowly, since a kernel's first run also compiles it. */
    if (took_ms > 5 && work > 0)
        worker->work_per_ms =
            CLAMP(work / took_ms, worker->work_per_ms * 0.8, worker->work_per_ms * 1.5);
}

/* A first picture of the whole; then what is on screen, in full; then the whole, finer and finer.
 */
static bool show_scenes(Worker *worker, const Posting *posting, TarnStaging *staging,
                        const TarnLayers *layers)
{
    const TarnGraph *graph = tarn_staging_snapshot(staging)->graph;
    g_autofree double *node_ms = g_new0(double, (size_t)tarn_graph_count(graph));
    g_autoptr(GError) error = NULL;
    TarnRequest request = worker_request(worker);
    request.node_ms = node_ms;
    bool dragging = posting->wish.dragging;
    double limit_ms = dragging ? drag_frame_ms : click_frame_ms;
    worker->patient_until_ms = dragging ? tarn_now_ms() + patience_ms : 0;
    tarn_staging_hurry(staging, dragging);
    bool detailed = show_quick_detail(worker, posting, staging, limit_ms);
    for (int size = 0; size < posting->wish.size;) {
        bool refining = size > 0;
        size = next_size(worker, staging, size, posting->wish.size,
                         refining ? click_frame_ms : limit_ms);
        tarn_staging_rough(staging, size < posting->wish.size);
        TarnGrid grid = tarn_world_sized(&graph->world, size);
        double work =
            tarn_staging_estimate(staging, worker->engine, grid, (TarnRect){0}, worker->scene);
        if (refining && work > long_wait_ms * worker->work_per_ms)
            worker_show_thumbnails(worker, posting, tarn_staging_snapshot(staging), layers);
        double start_ms = tarn_now_ms();
        TarnScene *scene = make_scene(worker, staging, grid, request, &error);
        if (!scene)
            return give_up(worker, error);
        learn_pace(worker, work, tarn_now_ms() - start_ms);
        g_clear_pointer(&worker->scene, tarn_scene_unref);
        worker->scene = tarn_scene_ref(scene);
        worker_send(worker,
                    (TarnEvent){TARN_EVENT_SCENE, .scene = scene,
                                .table = times_by_node(graph, node_ms),
                                .ms = tarn_now_ms() - posting->posted_ms, .detailed = detailed});
        if (worker_is_overtaken(worker, worker->patient_until_ms > 0 ? pause_ms : 0))
            return false;
        worker->patient_until_ms = 0;
        tarn_staging_hurry(staging, false);
        if (!tarn_rect_is_empty(detail_of(posting)) && (!detailed || worker->detail->stale) &&
            !(detailed = show_detail(worker, posting, staging, &error)))
            return give_up(worker, error);
        if (worker->scene->stale) /* the same size again, with time to catch up */
            size--;
    }
    return true;
}

static void compute_lock(Worker *worker, const Posting *posting)
{
    enum { MOST_SAMPLES = 4097 }; /* a larger one would make the project unwieldy */
    const TarnWorld *world = &posting->graph->world;
    TarnRequest request = worker_request(worker);
    g_autoptr(GError) error = NULL;
    worker->patient_until_ms = 0;
    TarnBlobs *blobs = tarn_lock_compute(
        posting->graph, posting->wish.lock,
        tarn_world_sized(world, MIN(tarn_grid_longer(world->samples), MOST_SAMPLES)),
        worker->engine, worker->shelf, &request, &error);
    if (!g_error_matches(error, TARN_ERROR, TARN_ERROR_CANCELLED))
        worker_send(worker, (TarnEvent){TARN_EVENT_LOCKED, error ? g_strdup(error->message) : NULL,
                                        .node = posting->wish.lock, .blobs = blobs});
}

void worker_preview(Worker *worker, const Posting *posting)
{
    if (posting->wish.lock)
        compute_lock(worker, posting);
    const TarnGraph *graph = posting->graph;
    g_autoptr(TarnLayers) layers = tarn_layers_new(graph);
    g_autoptr(TarnStaging) staging = tarn_staging_new(layers, &posting->wish.view, worker->shelf);
    const TarnSnapshot *snapshot = tarn_staging_snapshot(staging);
    send_problems(worker, snapshot);
    send_resources(worker, snapshot);
    if (show_scenes(worker, posting, staging, layers))
        worker_show_thumbnails(worker, posting, snapshot, layers);
}
