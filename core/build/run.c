/* Blocks are evaluated in a fixed order, tile by tile, and each file is made on another thread as
 * soon as its blocks are there. A shard does a stretch of that order. Then, if scratch holds all
 * that is still needed, it takes the lock alone and finishes as a whole build would. */
#include "core/build/run.h"

#include "core/build/crew.h"
#include "core/build/delivery.h"

#include <string.h>

typedef struct {
    guint cut, block;
} Place;

/* The recipe that was last used on a cut, and for which of its maps. */
typedef struct {
    TarnKey key;
    TarnRecipe *recipe;
} Prepared;

struct BuildRun {
    TarnBuildOrder order;
    GVariant *seeds;
    Contents *contents;
    Scratch *scratch;
    char *cache;
    TarnKey key; /* of all its maps */
    bool waiting, finishing, over;
    GVariant *manifest;

    Crew *crew;
    Stock *stock; /* NULL until it has the lock */
    Prepared *prepared;
    GArray *places; /* its share */
    guint next;
    double samples_done, samples_due, file_samples_due;

    const TarnRequest *options; /* during a step, */
    double block_samples;       /* with the size of the block that is being evaluated */
};

void build_run_free(BuildRun *run)
{
    g_clear_pointer(&run->crew, crew_free);
    g_clear_pointer(&run->stock, stock_free);
    for (guint i = 0; i < run->contents->cuts->len; i++)
        g_clear_pointer(&run->prepared[i].recipe, tarn_recipe_free);
    g_free(run->prepared);
    g_array_unref(run->places);
    g_clear_pointer(&run->manifest, g_variant_unref);
    g_clear_pointer(&run->seeds, g_variant_unref);
    scratch_free(run->scratch);
    contents_free(run->contents);
    g_free(run->cache);
    g_free(run);
}

/* Better now than after hours of work. */
static bool check_files_may_be_replaced(const Contents *contents, const char *folder,
                                        GError **error)
{
    for (guint i = 0; i < contents->items->len; i++) {
        const Item *item = contents->items->pdata[i];
        g_autofree char *name = item_file_name(contents, item, 0, "", item->ending);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            continue;
        g_autoptr(TarnNewFile) trial = tarn_new_file_begin(path, error);
        if (!trial)
            return false;
    }
    return true;
}

BuildRun *build_run_new(const TarnSnapshot *snapshot, const TarnBuildOrder *order, GVariant *seeds,
                        GError **error)
{
    g_autoptr(Contents) contents = contents_new(snapshot, order->profile, error);
    if (!contents || !check_files_may_be_replaced(contents, order->folder, error))
        return NULL;
    Scratch *scratch = scratch_new(order->folder, error);
    if (!scratch)
        return NULL;
    BuildRun *run = g_new(BuildRun, 1);
    *run = (BuildRun){*order,
                      seeds ? g_variant_ref(seeds) : NULL,
                      contents,
                      scratch,
                      g_strdup(order->cache),
                      .finishing = order->shards <= 1 && !order->prepares,
                      .prepared = g_new0(Prepared, contents->cuts->len + 1),
                      .places = g_array_new(FALSE, FALSE, sizeof(Place))};
    if (!run->cache && (order->shards > 0 || order->prepares))
        run->cache = scratch_cache_path(scratch);
    for (guint i = 0; i < contents->maps->len; i++)
        run->key = tarn_key_add(run->key, &((Map *)contents->maps->pdata[i])->key, sizeof(TarnKey));
    contents = NULL;
    return run;
}

static bool report(double within_block, const TarnNode *node, void *data)
{
    static const double evaluating = 0.8; /* the share of the time that the device usually takes */
    const BuildRun *run = data;
    double blocks =
        (run->samples_done + within_block * run->block_samples) / MAX(run->samples_due, 1);
    double files = run->crew ? crew_samples_made(run->crew) / MAX(run->file_samples_due, 1) : 0;
    double fraction = evaluating * blocks + (1 - evaluating) * MIN(files, 1);
    return !run->options->progress ||
           run->options->progress(run->order.prepares ? within_block : fraction, node,
                                  run->options->progress_data);
}

static TarnRequest request_of(BuildRun *run)
{
    return (TarnRequest){.tile = run->options->tile,
                         .one_off = true,
                         .progress = report,
                         .progress_data = run,
                         .disk_cache = run->cache};
}

static const Block *block_at(const BuildRun *run, Place place)
{
    return cut_block(run->contents->cuts->pdata[place.cut], place.block);
}

/* A block belongs to the shard whose share of all samples its middle lies in. */
static void list_places(BuildRun *run)
{
    const GPtrArray *cuts = run->contents->cuts;
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Place));
    uint64_t total = 0;
    for (int tile = 0; tile < tarn_sheet_tile_count(&run->contents->sheet); tile++)
        for (guint i = 0; i < cuts->len; i++) {
            const Cut *cut = cuts->pdata[i];
            if (tile >= tarn_sheet_tile_count(&cut->sheet))
                continue;
            for (Place place = {i, cut->first[tile]}; place.block < cut->first[tile + 1];
                 place.block++) {
                g_array_append_val(all, place);
                total += tarn_rect_count(block_at(run, place)->rect);
            }
        }
    g_array_set_size(run->places, 0);
    run->next = 0;
    run->samples_done = run->samples_due = 0;
    uint64_t before = 0;
    for (guint i = 0; i < all->len; i++) {
        Place place = g_array_index(all, Place, i);
        uint64_t count = tarn_rect_count(block_at(run, place)->rect);
        uint64_t shard = (before + count / 2) * (uint64_t)run->order.shards / MAX(total, 1);
        before += count;
        if (run->finishing || shard == (uint64_t)run->order.shard) {
            g_array_append_val(run->places, place);
            run->samples_due += (double)count;
        }
    }
}

static void take_stock(BuildRun *run)
{
    g_clear_pointer(&run->stock, stock_free);
    run->stock = stock_take(run->contents, run->scratch, run->order.recalls_range);
}

static void start_work(BuildRun *run, TarnEngine *engine)
{
    Contents *contents = run->contents;
    if (!run->crew) {
        int shards = MAX(run->order.shards, 1);
        Allowance allowance =
            blocks_allow(contents, tarn_gpu_budget_bytes(tarn_engine_gpu(engine)), shards);
        if (shards > 1) /* machines with other budgets must still cut the same blocks */
            allowance.side = scratch_agree(
                run->scratch, tarn_key_add(run->key, &shards, sizeof shards), allowance.side);
        blocks_cut(contents, allowance.side);
        run->crew = crew_new(contents, run->scratch, &allowance);
    }
    take_stock(run);
    list_places(run);
    if (run->order.shards <= 1)
        stock_sweep(run->stock, run->key);
    run->file_samples_due = 0;
    for (guint i = 0; i < contents->items->len; i++) {
        const Item *item = contents->items->pdata[i];
        if (item->maps[READS_MAIN])
            run->file_samples_due += (double)tarn_grid_count(item_sheet(item)->samples);
    }
}

static const TarnRecipe *recipe_for(BuildRun *run, guint cut, const GPtrArray *maps, GError **error)
{
    Prepared *prepared = &run->prepared[cut];
    TarnKey key = tarn_key_add((TarnKey){0}, maps->pdata, maps->len * sizeof *maps->pdata);
    if (!prepared->recipe || !tarn_key_equal(&key, &prepared->key)) {
        g_clear_pointer(&prepared->recipe, tarn_recipe_free);
        *prepared = (Prepared){key, contents_recipe(run->contents, maps, error)};
    }
    return prepared->recipe;
}

/* Leaves a mark for each kind of device that has had a part in the build. */
static void sign(const BuildRun *run, TarnEngine *engine)
{
    const TarnGpuInfo *info = tarn_gpu_info(tarn_engine_gpu(engine));
    g_autofree char *device = tarn_key_to_text(
        tarn_key_add_text(tarn_key_add_text((TarnKey){0}, info->name), info->driver));
    g_autofree char *path = scratch_path(run->scratch, run->key, "%s", device);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        scratch_put(run->scratch, path, "", 0, "", NULL);
}

static bool evaluate(BuildRun *run, TarnEngine *engine, Place place, GPtrArray *maps,
                     GError **error)
{
    const TarnRecipe *recipe = recipe_for(run, place.cut, maps, error);
    if (!recipe)
        return false;
    const Cut *cut = run->contents->cuts->pdata[place.cut];
    TarnRequest request = request_of(run);
    request.rect = tarn_sheet_to_grid(&cut->sheet, block_at(run, place)->held);
    size_t count = tarn_rect_count(request.rect);
    float *samples = crew_buffer(run->crew, count * recipe->targets->len);
    g_autofree float **planes = g_new(float *, recipe->targets->len + 1);
    for (guint i = 0; i < recipe->targets->len; i++)
        planes[i] = samples + i * count;
    request.results = planes;
    if (recipe->targets->len && !tarn_engine_run(engine, recipe, &request, error))
        return false;
    crew_store(run->crew, maps, place.block, count);
    return true;
}

static bool do_next_block(BuildRun *run, TarnEngine *engine, GError **error)
{
    Place place = g_array_index(run->places, Place, run->next);
    g_autoptr(GPtrArray) maps =
        contents_maps_of(run->contents, run->contents->cuts->pdata[place.cut]);
    for (guint i = maps->len; i-- > 0;)
        if (!stock_lacks_block(run->stock, maps->pdata[i], place.block))
            g_ptr_array_remove_index(maps, i);
    run->block_samples = (double)tarn_rect_count(block_at(run, place)->rect);
    if (maps->len && !evaluate(run, engine, place, maps, error))
        return false;
    if (maps->len && run->places->len > 1)
        sign(run, engine);
    run->samples_done += run->block_samples;
    run->next++;
    return true;
}

static TarnResource *fetch_shapes(BuildRun *run, TarnEngine *engine, const Item *item,
                                  GError **error)
{
    TarnRequest request = request_of(run);
    return tarn_engine_fetch(engine, run->contents->snapshot, (TarnPortName){item->node->id},
                             &request, error);
}

/* Shapes belong to no tile, so they fall to the first shard. */
static bool start_ready_tasks(BuildRun *run, TarnEngine *engine, GError **error)
{
    run->block_samples = 0;
    for (guint i = 0; i < run->contents->items->len; i++) {
        Item *item = run->contents->items->pdata[i];
        bool shaped = item->kind == ITEM_SHAPES;
        for (int k = 0;
             k < item->task_count && (!shaped || run->finishing || run->order.shard == 0); k++) {
            if (!stock_is_ready(run->stock, &item->tasks[k]))
                continue;
            g_autoptr(TarnResource) shapes = shaped ? fetch_shapes(run, engine, item, error) : NULL;
            if (shaped && !shapes)
                return false;
            crew_make(run->crew, &item->tasks[k], shapes);
        }
    }
    return true;
}

static bool prepare(BuildRun *run, TarnEngine *engine, GError **error)
{
    for (guint i = 0; i < run->contents->cuts->len; i++) {
        const Cut *cut = run->contents->cuts->pdata[i];
        g_autoptr(GPtrArray) maps = contents_maps_of(run->contents, cut);
        const TarnRecipe *recipe = recipe_for(run, i, maps, error);
        TarnRequest request = request_of(run);
        request.rect = tarn_sheet_to_grid(&cut->sheet, tarn_grid_rect(cut->sheet.samples));
        if (!recipe ||
            (recipe->targets->len && !tarn_engine_prepare(engine, recipe, &request, error)))
            return false;
    }
    for (guint i = 0; i < run->contents->items->len; i++) {
        const Item *item = run->contents->items->pdata[i];
        g_autoptr(TarnResource) shapes =
            item->kind == ITEM_SHAPES ? fetch_shapes(run, engine, item, error) : NULL;
        if (item->kind == ITEM_SHAPES && !shapes)
            return false;
    }
    run->over = true;
    return true;
}

static const Map *clipped_heights(const Contents *contents)
{
    const Item *item = contents->heights;
    const Map *map = item && item_needs_range(item) ? item->maps[READS_MAIN] : NULL;
    return map && map->measured &&
                   (map->measured_m[0] < map->range_m[0] || map->measured_m[1] > map->range_m[1])
               ? map
               : NULL;
}

static bool check_range(Contents *contents, GError **error)
{
    const Map *map = clipped_heights(contents);
    if (!map)
        return true;
    g_autofree char *facts =
        g_strdup_printf(_("%s runs from %.2f to %.2f m, beyond the range of %.2f to %.2f m."),
                        tarn_node_title(map->node), map->measured_m[0], map->measured_m[1],
                        map->range_m[0], map->range_m[1]);
    if (tarn_node_number(contents->profile, "clip") == 0)
        return tarn_fail(error,
                         _("%s No file was replaced. Widen the range, or allow clipping (--clip)."),
                         facts);
    contents_warn(contents, _("%s It is clipped."), facts);
    return true;
}

static bool finish(BuildRun *run, GError **error)
{
    Contents *contents = run->contents;
    if (!check_range(contents, error))
        return false;
    if (scratch_count(run->scratch, run->key) > 1)
        contents_warn(contents,
                      _("Parts were made on different devices or drivers, so there may be "
                        "fine seams between them."));
    g_autoptr(GVariant) manifest = manifest_new(contents, run->seeds);
    g_autofree char *json = tarn_json_print_lines(manifest, 2);
    g_autofree char *note = note_print(manifest);
    g_autoptr(Delivery) delivery = delivery_new(run->scratch);
    if (!delivery_add_text(delivery, g_strdup(note_file_name), "", note, error) ||
        !delivery_add_text(delivery, g_strdup("manifest.json"), "", json, error))
        return false;
    TarnKey key = tarn_key_add_text((TarnKey){0}, json);
    g_autoptr(GVariant) receipt = delivery_seal(delivery, key, "", error);
    Task papers = {&(Item){.node = contents->profile}, 0, key, receipt};
    if (!receipt || !ledger_publish(stock_ledger(run->stock), contents, &papers, error))
        return false;
    scratch_sweep(run->scratch, NULL);
    run->manifest = g_steal_pointer(&manifest);
    run->over = true;
    return true;
}

static void end_share(BuildRun *run)
{
    take_stock(run);
    run->finishing = stock_looks_complete(run->stock);
    run->over = !run->finishing;
    g_clear_pointer(&run->stock, stock_free);
}

static bool wait_for_lock(BuildRun *run, TarnEngine *engine, GError **error)
{
    enum { MOMENT_US = 20000 };
    if (!scratch_try_lock(run->scratch, run->finishing, error))
        return false;
    run->waiting = run->scratch->lock < 0;
    if (run->waiting)
        g_usleep(MOMENT_US);
    else if (run->order.prepares)
        return prepare(run, engine, error);
    else
        start_work(run, engine);
    return true;
}

bool build_run_step(BuildRun *run, TarnEngine *engine, const TarnRequest *options, GError **error)
{
    run->options = options;
    if (!report(0, ((Item *)run->contents->items->pdata[0])->node, run)) {
        g_set_error_literal(error, TARN_ERROR, TARN_ERROR_CANCELLED, _("Cancelled."));
        return false;
    }
    if (!run->stock)
        return wait_for_lock(run, engine, error);
    if (!crew_collect(run->crew, run->stock, false, error) ||
        !start_ready_tasks(run, engine, error))
        return false;
    if (run->next < run->places->len && crew_buffer(run->crew, 0))
        return do_next_block(run, engine, error);
    if (!crew_is_idle(run->crew))
        return crew_collect(run->crew, run->stock, true, error);
    if (run->finishing)
        return finish(run, error);
    end_share(run);
    return true;
}

bool build_run_is_over(const BuildRun *run)
{
    return run->over;
}

bool build_run_is_waiting(const BuildRun *run)
{
    return run->waiting;
}

GVariant *build_run_manifest(const BuildRun *run)
{
    return run->manifest;
}
