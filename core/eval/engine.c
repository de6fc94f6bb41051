/* A request that fits the budget runs as one plan. Any other first gets its global stages, each
 * from inputs that are pieced together if need be, and then runs in tiles. */
#include "core/eval/engine.h"

#include "core/eval/execute.h"
#include "gpu/budget.h"

#include <string.h>

enum { SMALLEST_TILE = 16 };

struct TarnEngine {
    char *device;
    uint64_t budget_bytes;
    TarnGpu *gpu;
    TarnCache *cache;
    GHashTable *history;
    uint64_t stages_run, bytes_moved;
    TarnListener listener;
    void *listener_data;
};

/* Planes over a rectangle, and where they go: to the host, into fields, or nowhere. */
typedef struct {
    const TarnPlane *planes;
    int count;
    TarnRect rect;
    float *const *host;
    size_t stride;
    const TarnField *fields;
    TarnResource **products;
    TarnRect part; /* that goes to the host */
} Order;

TarnEngine *tarn_engine_new(const TarnGpuOptions *options, GError **error)
{
    TarnGpu *gpu = tarn_gpu_new(options, error);
    if (!gpu)
        return NULL;
    TarnEngine *engine = g_new(TarnEngine, 1);
    *engine = (TarnEngine){g_strdup(options->device), options->budget_bytes, gpu, tarn_cache_new(),
                           patch_history_new()};
    return engine;
}

void tarn_engine_free(TarnEngine *engine)
{
    tarn_cache_free(engine->cache);
    g_hash_table_unref(engine->history);
    tarn_gpu_free(engine->gpu);
    g_free(engine->device);
    g_free(engine);
}

TarnGpu *tarn_engine_gpu(const TarnEngine *engine)
{
    return engine->gpu;
}

uint64_t tarn_engine_stages_run(const TarnEngine *engine)
{
    return engine->stages_run;
}

uint64_t tarn_engine_bytes_moved(const TarnEngine *engine)
{
    return engine->bytes_moved;
}

void tarn_engine_clear_cache(TarnEngine *engine)
{
    tarn_cache_free(engine->cache);
    engine->cache = tarn_cache_new();
    g_hash_table_remove_all(engine->history);
}

void tarn_engine_listen(TarnEngine *engine, TarnListener listener, void *data)
{
    engine->listener = listener;
    engine->listener_data = data;
}

static TarnPlan *plan_order(const Job *job, const Order *order, TarnRect rect)
{
    return tarn_plan_new(job->recipe, order->planes, order->count, rect, job_look_up, (Job *)job);
}

static bool fits(const Job *job, const TarnPlan *plan, uint64_t held_bytes)
{
    return plan->peak_bytes + held_bytes <= tarn_gpu_budget_bytes(job->gpu) &&
           plan->longest_side <= tarn_gpu_info(job->gpu)->max_image_side;
}

static void fail_for_memory(Job *job, uint64_t needed_bytes)
{
    g_set_error(&job->error, TARN_GPU_ERROR, TARN_GPU_ERROR_FAILED,
                _("This needs about %.0f MiB of GPU memory even in small tiles, but the budget is "
                  "%.0f MiB. Raise it in Preferences or with --memory, or lower the nodes' "
                  "“grid”."),
                (double)(needed_bytes >> 20) + 1, (double)(tarn_gpu_budget_bytes(job->gpu) >> 20));
}

static void deliver(Job *job, const Order *order, const TarnPlan *plan, TarnRect rect)
{
    g_autofree TarnField *made = g_new0(TarnField, (size_t)order->count);
    job_execute(job, plan, order->planes, order->count, rect, made);
    TarnRect read = tarn_rect_intersect(rect, order->part);
    for (int i = 0; i < order->count; i++) {
        if (made[i].product && order->products && !order->products[i])
            order->products[i] = tarn_resource_ref(made[i].product);
        if (!job->error && made[i].image && order->host && !tarn_rect_is_empty(read))
            tarn_image_download(made[i].image, field_part(made[i], read),
                                order->host[i] + (size_t)(read.y - order->part.y) * order->stride +
                                    (read.x - order->part.x),
                                order->stride);
        else if (!job->error && order->fields)
            tarn_image_copy(made[i].image, field_part(made[i], rect), order->fields[i].image,
                            rect.x - order->rect.x, rect.y - order->rect.y);
        field_clear(&made[i]);
    }
}

/* Halves a rectangle until it fits. A plan holds on to whole cache entries, however little of them
 * it reads, so those that are not essential go before the tiles get very small. */
static void deliver_in_pieces(Job *job, const Order *order, TarnRect rect, uint64_t held_bytes)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(TarnRect));
    g_array_append_val(pieces, rect);
    while (pieces->len && !job->error) {
        TarnRect piece = g_array_index(pieces, TarnRect, pieces->len - 1);
        g_autoptr(TarnPlan) plan = plan_order(job, order, piece);
        int longer = MAX(piece.width, piece.height);
        if (fits(job, plan, held_bytes)) {
            g_array_set_size(pieces, pieces->len - 1);
            deliver(job, order, plan, piece);
        } else if (longer > 8 * SMALLEST_TILE ||
                   (!tarn_cache_evict(job->cache) && longer > SMALLEST_TILE)) {
            TarnGrid half = piece.width > piece.height ? (TarnGrid){(longer + 1) / 2, piece.height}
                                                       : (TarnGrid){piece.width, (longer + 1) / 2};
            TarnRect halves[] = {tarn_rect_tile(piece, half, 1), tarn_rect_tile(piece, half, 0)};
            g_array_append_vals(g_array_set_size(pieces, pieces->len - 1), halves, 2);
        } else if (longer <= SMALLEST_TILE && !tarn_cache_evict(job->cache)) {
            g_autoptr(TarnPlan) bare = plan_order(job, order, piece);
            if (!fits(job, bare, held_bytes))
                fail_for_memory(job, bare->peak_bytes + held_bytes);
        }
    }
}

/* Whole planes that are kept from eviction while a request is under way. */
typedef struct {
    GArray *fields;
    uint64_t bytes;
} Held;

static void hold(Held *held, TarnField field)
{
    g_array_append_val(held->fields, field);
    held->bytes += tarn_plan_field_bytes(field.rect);
}

static void piece_together(Job *job, TarnPlane plane, TarnRect rect, Held *held)
{
    TarnKey key = tarn_recipe_plane_key(job->recipe, plane);
    TarnField field = tarn_cache_find(job->cache, key, rect);
    if (field.image) {
        tarn_image_ref(field.image);
        g_array_append_val(held->fields, field);
        return;
    }
    if (!(field = job_new_field(job, rect, TARN_IMAGE_FLOAT)).image)
        return;
    hold(held, field);
    deliver_in_pieces(job, &(Order){&plane, 1, rect, .fields = &field}, rect, held->bytes);
    if (!job->error)
        tarn_cache_add(job->cache, key, field);
}

static GArray *new_field_list(void)
{
    GArray *fields = g_array_new(FALSE, TRUE, sizeof(TarnField));
    g_array_set_clear_func(fields, (GDestroyNotify)field_clear);
    return fields;
}

static void run_global_stage(Job *job, int index, GArray *outputs)
{
    const TarnStage *stage = tarn_recipe_stage(job->recipe, index);
    TarnPlane planes[TARN_MAX_STAGE_OUTPUTS];
    for (int i = 0; i < stage->spec.outputs; i++)
        planes[i] = (TarnPlane){index, i};
    Order order = {planes, stage->spec.outputs, tarn_grid_rect(stage->spec.grid)};
    g_autoptr(TarnPlan) plan = plan_order(job, &order, order.rect);
    g_autoptr(GArray) inputs = new_field_list();
    if (!fits(job, plan, 0)) {
        Held held = {inputs};
        for (int i = 0; i < stage->input_count && !job->error; i++) {
            const TarnStage *source =
                tarn_recipe_stage(job->recipe, stage->spec.inputs[i].plane.stage);
            if (!source->constant && !source->spec.products)
                piece_together(job, stage->spec.inputs[i].plane,
                               tarn_plan_input_rect(job->recipe, stage, i, order.rect), &held);
        }
        tarn_plan_free(plan);
        plan = plan_order(job, &order, order.rect);
    }
    if (!job->error && !fits(job, plan, 0))
        fail_for_memory(job, plan->peak_bytes);
    guint first = outputs->len;
    g_array_set_size(outputs, first + (guint)order.count);
    job_execute(job, plan, planes, order.count, order.rect,
                &g_array_index(outputs, TarnField, first));
}

/* Holds the global results that the rest of the request will read, and lets go of the others. */
static void hold_what_is_read(const Job *job, const Order *order, GArray **held)
{
    g_autoptr(TarnPlan) plan = plan_order(job, order, order->rect);
    GArray *read = new_field_list();
    for (int i = 1; i < plan->count; i++)
        for (int k = 0; k < TARN_MAX_STAGE_OUTPUTS; k++) {
            TarnField field = plan->steps[i].found[k];
            if (field.image && tarn_recipe_stage(job->recipe, i)->spec.whole) {
                tarn_image_ref(field.image);
                g_array_append_val(read, field);
            }
        }
    g_array_unref(*held);
    *held = read;
}

/* Returns the results that it holds. */
static GArray *run_global_stages(Job *job, const Order *order, const TarnPlan *whole)
{
    GArray *held = new_field_list();
    hold_what_is_read(job, order, &held);
    for (int i = 1; i < whole->count && !job->error; i++) {
        if (tarn_recipe_stage(job->recipe, i)->spec.whole &&
            !tarn_rect_is_empty(whole->steps[i].rect)) {
            run_global_stage(job, i, held);
            hold_what_is_read(job, order, &held);
        }
    }
    if (job->request->disk_cache && !job->error)
        job_save_globals(job, order->planes, order->count, order->rect);
    return held;
}

static void run_in_tiles(Job *job, const Order *order)
{
    int side = job->request->tile > 0 ? job->request->tile : TARN_MAX_SAMPLES;
    TarnGrid tile = {MIN(side, TARN_MAX_SAMPLES), MIN(side, TARN_MAX_SAMPLES)};
    for (size_t i = 0; i < tarn_rect_tile_count(order->rect, tile) && !job->error; i++)
        deliver_in_pieces(job, order, tarn_rect_tile(order->rect, tile, i), 0);
}

void job_fill(Job *job, const TarnPlane *planes, const TarnField *fields, int count, TarnRect rect)
{
    const TarnRequest *usual = job->request;
    TarnRequest uncached = *usual;
    uncached.one_off = true;
    job->request = &uncached;
    deliver_in_pieces(job, &(Order){planes, count, fields[0].rect, .fields = fields}, rect,
                      (uint64_t)count * tarn_plan_field_bytes(fields[0].rect));
    job->request = usual;
}

TarnResource *job_fetch(Job *job, TarnPlane plane)
{
    TarnResource *product = NULL;
    Order order = {&plane, 1, {0, 0, 1, 1}, .products = &product};
    g_autoptr(TarnPlan) plan = plan_order(job, &order, order.rect);
    G_GNUC_UNUSED g_autoptr(GArray) held =
        fits(job, plan, 0) ? NULL : run_global_stages(job, &order, plan);
    deliver_in_pieces(job, &order, order.rect, 0);
    return product;
}

static Order order_for(const TarnRecipe *recipe, const TarnRequest *request)
{
    TarnRect rect =
        tarn_rect_is_empty(request->rect) ? tarn_grid_rect(recipe->grid) : request->rect;
    TarnRect part = tarn_rect_is_empty(request->part) ? rect : request->part;
    return (Order){(const TarnPlane *)(void *)recipe->targets->data,
                   (int)recipe->targets->len,
                   rect,
                   request->results,
                   request->stride ? request->stride : (size_t)part.width,
                   .products = request->products,
                   .part = part};
}

static void tell(TarnEngine *engine, const TarnNode *node, const TarnResource *resource)
{
    for (guint i = 0; resource && i < resource->notes->len; i++)
        engine->listener(node, &g_array_index(resource->notes, TarnNote, i), engine->listener_data);
}

static void tell_notes(TarnEngine *engine, const TarnRecipe *recipe)
{
    const TarnSnapshot *snapshot = recipe->snapshot;
    for (int i = 1, last_node = -1; i < (int)recipe->stages->len; i++) {
        const TarnStage *stage = tarn_recipe_stage(recipe, i);
        const TarnNode *node = tarn_graph_at(snapshot->graph, stage->node);
        if (stage->node != last_node)
            tarn_snapshot_tell(snapshot, last_node = stage->node, engine->listener,
                               engine->listener_data);
        for (int k = 0; stage->spec.products && k < stage->spec.outputs; k++)
            tell(engine, node,
                 tarn_cache_find_product(engine->cache, tarn_stage_output_key(stage, k)));
    }
}

static bool attempt(TarnEngine *engine, const TarnRecipe *recipe, const TarnRequest *request,
                    bool only_globals, GError **error)
{
    Job job = {engine->gpu, engine->cache, recipe, request, engine->history};
    Order order = order_for(recipe, request);
    if (request->disk_cache)
        job_load_globals(&job, order.planes, order.count, order.rect);
    g_autoptr(TarnPlan) plan = plan_order(&job, &order, order.rect);
    job.work_total = plan->work;
    if (!request->one_off && g_hash_table_size(job.history)) {
        job_patch(&job, plan);
        tarn_plan_free(plan);
        plan = plan_order(&job, &order, order.rect);
    }
    if (request->tile <= 0 && !request->disk_cache && !only_globals && fits(&job, plan, 0)) {
        deliver(&job, &order, plan, order.rect);
    } else {
        G_GNUC_UNUSED g_autoptr(GArray) held = run_global_stages(&job, &order, plan);
        if (!only_globals)
            run_in_tiles(&job, &order);
    }
    if (!request->one_off)
        job_record_results(&job);
    if (engine->listener && !job.error)
        tell_notes(engine, recipe);
    engine->stages_run += job.stages_run;
    engine->bytes_moved += job.bytes_moved;

    /* Even after a failure, since recorded downloads and meters point into the caller's memory. */
    if (!tarn_gpu_wait(engine->gpu, error)) {
        g_clear_error(&job.error);
        return false;
    }
    if (job.error)
        g_propagate_error(error, job.error);
    return !job.error;
}

static void give_memory_back(TarnEngine *engine)
{
    tarn_engine_clear_cache(engine);
    tarn_gpu_trim(engine->gpu);
}

static bool reopen_device(TarnEngine *engine)
{
    give_memory_back(engine);
    TarnGpu *gpu = tarn_gpu_new(&(TarnGpuOptions){engine->device, engine->budget_bytes}, NULL);
    if (!gpu)
        return false;
    tarn_gpu_free(engine->gpu);
    engine->gpu = gpu;
    return true;
}

/* What has gone wrong so far in one request. */
typedef struct {
    bool reopened;
    GError *shortage; /* the driver's, if it has refused memory */
} Setbacks;

/* Whether another attempt is worth making. If not, *failure is what to report. */
static bool recover(TarnEngine *engine, Setbacks *setbacks, GError **failure)
{
    if (tarn_gpu_has_failed(engine->gpu))
        return !setbacks->reopened && (setbacks->reopened = reopen_device(engine));
    if (g_error_matches(*failure, TARN_GPU_ERROR, TARN_GPU_ERROR_MEMORY)) {
        give_memory_back(engine);
        if (!setbacks->shortage)
            setbacks->shortage = g_error_copy(*failure);
        if (tarn_gpu_lower_budget(engine->gpu))
            return true;
    }
    /* A budget that an earlier request lowered may be out of date. */
    if ((*failure)->domain != TARN_GPU_ERROR || !tarn_gpu_restore_budget(engine->gpu))
        return false;
    if (!setbacks->shortage)
        return true;
    g_error_free(*failure);
    *failure = g_error_copy(setbacks->shortage);
    return false;
}

static bool persist(TarnEngine *engine, const TarnRecipe *recipe, const TarnRequest *request,
                    bool only_globals, GError **error)
{
    Setbacks setbacks = {0};
    GError *failure = NULL;
    while (!attempt(engine, recipe, request, only_globals, &failure) &&
           recover(engine, &setbacks, &failure)) {
        g_clear_error(&failure);
        if (request->fault) /* the next attempt meets it again */
            g_clear_pointer(&request->fault->text, g_free);
    }
    if (!failure && setbacks.reopened)
        g_message(_("The GPU failed, and was opened again. The work goes on, on %s."),
                  tarn_gpu_info(engine->gpu)->name);
    if (!failure && setbacks.shortage)
        g_message(_("The GPU is short of memory. The work goes on in smaller tiles, in %.0f MiB."),
                  (double)(tarn_gpu_budget_bytes(engine->gpu) >> 20));
    g_clear_error(&setbacks.shortage);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

bool tarn_engine_run(TarnEngine *engine, const TarnRecipe *recipe, const TarnRequest *request,
                     GError **error)
{
    return persist(engine, recipe, request, false, error);
}

bool tarn_engine_prepare(TarnEngine *engine, const TarnRecipe *recipe, const TarnRequest *request,
                         GError **error)
{
    return persist(engine, recipe, request, true, error);
}

TarnResource *tarn_engine_fetch(TarnEngine *engine, const TarnSnapshot *snapshot, TarnPortName port,
                                const TarnRequest *options, GError **error)
{
    g_autoptr(TarnRecipe) recipe =
        tarn_recipe_new(snapshot, &port, 1, snapshot->graph->world.samples, error);
    if (!recipe)
        return NULL;
    if (!tarn_recipe_stage(recipe, tarn_recipe_target(recipe, 0).stage)->spec.products) {
        tarn_fail(error, _("%s gives a raster there, not paths, areas or points."), port.node);
        return NULL;
    }
    g_autoptr(TarnResource) product = NULL;
    TarnRequest request = *options;
    request.rect = (TarnRect){0};
    request.tile = 0;
    request.results = NULL;
    request.products = &product;
    return tarn_engine_run(engine, recipe, &request, error) ? g_steal_pointer(&product) : NULL;
}

TarnRect tarn_engine_changed_since(TarnEngine *engine, const TarnRecipe *recipe,
                                   const TarnEdition *edition, const TarnRequest *options)
{
    if (!tarn_edition_is_near(edition, recipe))
        return tarn_grid_rect(recipe->grid);
    TarnRequest request = *options;
    request.fault = NULL; /* the request that follows meets it again */
    Job job = {engine->gpu, engine->cache, recipe, &request, engine->history};
    TarnRect changed = job_changed_since(&job, edition);
    engine->stages_run += job.stages_run;
    g_autoptr(GError) error = job.error;
    return tarn_gpu_wait(engine->gpu, NULL) && !error ? changed : tarn_grid_rect(recipe->grid);
}

static TarnPlan *plan_ahead(TarnEngine *engine, const TarnRecipe *recipe, TarnRect rect,
                            TarnLookup lookup)
{
    Order order = order_for(recipe, &(TarnRequest){rect});
    return tarn_plan_new(recipe, order.planes, order.count, order.rect, lookup,
                         &(Job){.cache = engine->cache, .history = engine->history});
}

TarnRecipe *tarn_engine_hasty_recipe(TarnEngine *engine, const TarnSnapshot *snapshot,
                                     const TarnPortName *ports, int count, TarnGrid grid,
                                     bool *stale)
{
    g_autoptr(TarnRecipe) recipe = tarn_recipe_new(snapshot, ports, count, grid, NULL);
    if (!recipe || !patch_make_stale(recipe, engine->cache, engine->history))
        return g_steal_pointer(&recipe);
    g_autoptr(TarnPlan) plan = plan_ahead(engine, recipe, (TarnRect){0}, job_look_up);
    for (int i = 1; i < plan->count; i++)
        if (tarn_recipe_stage(recipe, i)->stale && !tarn_rect_is_empty(plan->steps[i].rect))
            return tarn_recipe_new(snapshot, ports, count, grid, NULL);
    *stale = true;
    return g_steal_pointer(&recipe);
}

double tarn_engine_estimate_rect(TarnEngine *engine, const TarnRecipe *recipe, TarnRect rect)
{
    g_autoptr(TarnPlan) plan = plan_ahead(engine, recipe, rect, job_look_up_or_patch);
    return plan->work;
}

double tarn_engine_estimate(TarnEngine *engine, const TarnRecipe *recipe)
{
    return tarn_engine_estimate_rect(engine, recipe, (TarnRect){0});
}
