/* After a local edit, a cached field is brought up to date where the change reaches, in place.
 *
 * A site is where a stage reads a product with a limited reach. A stage's lineage is its key
 * without the products at the sites upstream, so fields of one lineage differ only near what
 * differs in those. Its family is the same, but also looks through global stages. */
#include "core/eval/execute.h"

enum { REGION_RECTS = 4, MOST_RECORDS = 20000 };

/* The last result of a lineage or a family. */
typedef struct {
    TarnKey name, key;
    GHashTable *products; /* each site to the key of the product that it read then */
} Record;

typedef struct {
    TarnRect rects[REGION_RECTS];
    int count;
} Region;

static void free_record(void *data)
{
    g_hash_table_unref(((Record *)data)->products);
    g_free(data);
}

GHashTable *patch_history_new(void)
{
    return g_hash_table_new_full(tarn_key_hash, tarn_key_equal, NULL, free_record);
}

static TarnKey name_of(const TarnStage *stage, int output)
{
    TarnKey name = stage->spec.whole ? stage->family : stage->lineage;
    return (TarnKey){name.low + (uint64_t)output, name.high};
}

static TarnKey site_of(const TarnStage *stage, int input)
{
    return (TarnKey){stage->lineage.low + (uint64_t)input, stage->lineage.high};
}

static bool is_cached(TarnCache *cache, const TarnStage *stage, TarnKey key)
{
    return stage->spec.products ? tarn_cache_find_product(cache, key) != NULL
                                : tarn_cache_holds(cache, key);
}

static GHashTable *products_at_sites(const TarnRecipe *recipe)
{
    GHashTable *products = g_hash_table_new_full(tarn_key_hash, tarn_key_equal, g_free, NULL);
    for (int i = 1; i < (int)recipe->stages->len; i++) {
        const TarnStage *stage = tarn_recipe_stage(recipe, i);
        for (int k = 0; k < stage->input_count; k++) {
            if (!tarn_stage_is_site(stage, k))
                continue;
            TarnKey pair[] = {site_of(stage, k),
                              tarn_recipe_plane_key(recipe, stage->spec.inputs[k].plane)};
            /* Of two sites with one name, neither can say what it read. */
            if (g_hash_table_contains(products, pair))
                pair[1] = (TarnKey){0};
            TarnKey *kept = g_memdup2(pair, sizeof pair);
            g_hash_table_replace(products, kept, kept + 1);
        }
    }
    return products;
}

void job_record_results(Job *job)
{
    g_autoptr(GHashTable) products = NULL;
    if (g_hash_table_size(job->history) > MOST_RECORDS)
        g_hash_table_remove_all(job->history);
    for (int i = 1; i < (int)job->recipe->stages->len; i++) {
        const TarnStage *stage = tarn_recipe_stage(job->recipe, i);
        bool recorded =
            stage->spec.whole ? stage->follows_sites : stage->patchable && stage->result;
        for (int k = 0; recorded && k < stage->spec.outputs; k++) {
            TarnKey key = tarn_stage_output_key(stage, k);
            if (!is_cached(job->cache, stage, key))
                continue;
            products = products ? products : products_at_sites(job->recipe);
            Record *record = g_new(Record, 1);
            *record = (Record){name_of(stage, k), key, g_hash_table_ref(products)};
            g_hash_table_replace(job->history, &record->name, record);
        }
    }
}

/* Joins the rectangle to the one that it enlarges least, if that costs little or there is no room.
 */
static void region_add(Region *region, TarnRect rect)
{
    enum { SAMPLES_OF_A_PASS = 256 }; /* what a pass of its own is worth */
    if (tarn_rect_is_empty(rect))
        return;
    int best = 0;
    double least = INFINITY;
    for (int i = 0; i < region->count; i++) {
        double waste = (double)tarn_rect_count(tarn_rect_union(region->rects[i], rect)) -
                       (double)tarn_rect_count(region->rects[i]) - (double)tarn_rect_count(rect);
        best = waste < least ? i : best;
        least = MIN(waste, least);
    }
    if (least > SAMPLES_OF_A_PASS && region->count < REGION_RECTS) {
        region->rects[region->count++] = rect;
        return;
    }
    rect = tarn_rect_union(region->rects[best], rect);
    region->rects[best] = region->rects[--region->count];
    region_add(region, rect);
}

static void add_changes_at_site(Job *job, const TarnStage *stage, int input, GHashTable *then,
                                Region *region)
{
    TarnPlane plane = stage->spec.inputs[input].plane;
    TarnKey site = site_of(stage, input);
    TarnKey key = tarn_recipe_plane_key(job->recipe, plane);
    const TarnKey *old_key = g_hash_table_lookup(then, &site);
    if (old_key && tarn_key_equal(old_key, &key))
        return;
    TarnResource *found = old_key ? tarn_cache_find_product(job->cache, *old_key) : NULL;
    g_autoptr(TarnResource) old = found ? tarn_resource_ref(found) : NULL;
    g_autoptr(TarnResource) now = old ? job_fetch(job, plane) : NULL;
    g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(TarnBox));
    if (!now || !now->compare || now->compare != old->compare ||
        !now->compare(old->data, now->data, boxes))
        region_add(region, tarn_grid_rect(stage->spec.grid));
    for (guint i = 0; i < boxes->len; i++)
        region_add(region, tarn_rect_of_box(&job->recipe->snapshot->graph->world, stage->spec.grid,
                                            tarn_box_grow(g_array_index(boxes, TarnBox, i),
                                                          stage->spec.inputs[input].reach_m)));
}

/* What has changed in each stage since the sites held other products. */
typedef struct {
    Region *regions;
    int known; /* the stages before this one are worked out */
} Changes;

static void free_changes(void *data)
{
    g_free(((Changes *)data)->regions);
    g_free(data);
}

static Region changed_since(Job *job, GHashTable *memo, GHashTable *then, int last)
{
    Changes *changes = g_hash_table_lookup(memo, then);
    if (!changes) {
        changes =
            g_memdup2(&(Changes){g_new0(Region, job->recipe->stages->len), 1}, sizeof *changes);
        g_hash_table_insert(memo, then, changes);
    }
    for (; changes->known <= last; changes->known++) {
        const TarnStage *stage = tarn_recipe_stage(job->recipe, changes->known);
        Region *region = &changes->regions[changes->known];
        for (int k = 0; stage->patchable && k < stage->input_count; k++) {
            const TarnStageInput *input = &stage->spec.inputs[k];
            const Region *read = &changes->regions[input->plane.stage];
            TarnGrid grid = tarn_recipe_stage(job->recipe, input->plane.stage)->spec.grid;
            if (tarn_stage_is_site(stage, k))
                add_changes_at_site(job, stage, k, then, region);
            for (int i = 0; i < read->count; i++)
                region_add(region, tarn_footprint_spreads(&input->footprint, read->rects[i],
                                                          stage->spec.grid, grid));
        }
    }
    return changes->regions[last];
}

static const Record *predecessor_of(const Job *job, const TarnStage *stage, int output,
                                    TarnRect rect)
{
    TarnKey name = name_of(stage, output);
    const Record *record = stage->patchable ? g_hash_table_lookup(job->history, &name) : NULL;
    return record && tarn_cache_find(job->cache, record->key, rect).image ? record : NULL;
}

/* Patches together those of a stage's outputs that are wanted and were last made together. */
static void patch_stage(Job *job, GHashTable *memo, int index, const TarnStep *step)
{
    const TarnStage *stage = tarn_recipe_stage(job->recipe, index);
    const Record *records[TARN_MAX_STAGE_OUTPUTS];
    TarnPlane planes[TARN_MAX_STAGE_OUTPUTS];
    int count = 0;
    for (int k = 0; k < stage->spec.outputs; k++) {
        const Record *record = predecessor_of(job, stage, k, step->rect);
        if (!record || (count && record->products != records[0]->products))
            continue;
        records[count] = record;
        planes[count++] = (TarnPlane){index, k};
    }
    if (!count)
        return;
    Region region = changed_since(job, memo, records[0]->products, index);
    size_t samples = 0;
    for (int i = 0; i < region.count; i++)
        samples += tarn_rect_count(tarn_rect_intersect(region.rects[i], step->rect));
    if (job->error || samples > tarn_rect_count(step->rect) / 4 * 3)
        return;

    /* Out of the cache meanwhile, so that a cancel leaves nothing half done in it. */
    TarnField fields[TARN_MAX_STAGE_OUTPUTS];
    int taken = 0;
    for (int k = 0; k < count; k++) {
        TarnField old = tarn_cache_find(job->cache, records[k]->key, step->rect);
        if (!old.image || (taken && memcmp(&old.rect, &fields[0].rect, sizeof old.rect) != 0))
            continue;
        fields[taken] = tarn_cache_take(job->cache, records[k]->key, step->rect);
        planes[taken++] = planes[k];
    }
    for (int i = 0; taken && i < region.count; i++) {
        TarnRect rect = tarn_rect_intersect(region.rects[i], fields[0].rect);
        if (tarn_rect_is_empty(rect))
            continue;
        job_fill(job, planes, fields, taken, rect);
        TarnBox box =
            tarn_box_of_rect(&job->recipe->snapshot->graph->world, stage->spec.grid, rect);
        if (job->request->patched)
            g_array_append_val(job->request->patched, box);
    }
    for (int k = 0; k < taken; k++) {
        if (!job->error)
            tarn_cache_add(job->cache, tarn_recipe_plane_key(job->recipe, planes[k]), fields[k]);
        field_clear(&fields[k]);
    }
}

void job_patch(Job *job, const TarnPlan *plan)
{
    g_autoptr(GHashTable) memo = g_hash_table_new_full(NULL, NULL, NULL, free_changes);
    for (int i = 1; i < plan->count && !job->error; i++)
        if (tarn_recipe_stage(job->recipe, i)->patchable &&
            !tarn_rect_is_empty(plan->steps[i].rect))
            patch_stage(job, memo, i, &plan->steps[i]);
}

struct TarnEdition {
    GHashTable *products; /* as in a record */
    guint count;
    TarnKey lineages[]; /* of the targets */
};

static TarnKey lineage_of_target(const TarnRecipe *recipe, guint index)
{
    TarnPlane plane = tarn_recipe_target(recipe, index);
    TarnKey lineage = tarn_recipe_stage(recipe, plane.stage)->lineage;
    return (TarnKey){lineage.low + (uint64_t)plane.output, lineage.high};
}

TarnEdition *tarn_edition_new(const TarnRecipe *recipe)
{
    guint count = recipe->targets->len;
    TarnEdition *edition = g_malloc(sizeof *edition + count * sizeof(TarnKey));
    edition->products = products_at_sites(recipe);
    edition->count = count;
    for (guint i = 0; i < count; i++)
        edition->lineages[i] = lineage_of_target(recipe, i);
    return edition;
}

void tarn_edition_free(TarnEdition *edition)
{
    g_hash_table_unref(edition->products);
    g_free(edition);
}

bool tarn_edition_is_near(const TarnEdition *edition, const TarnRecipe *recipe)
{
    bool near = edition->count == recipe->targets->len;
    for (guint i = 0; near && i < edition->count; i++) {
        TarnKey lineage = lineage_of_target(recipe, i);
        near = tarn_key_equal(&lineage, &edition->lineages[i]);
    }
    return near;
}

TarnRect job_changed_since(Job *job, const TarnEdition *edition)
{
    g_autoptr(GHashTable) memo = g_hash_table_new_full(NULL, NULL, NULL, free_changes);
    TarnRect changed = {0};
    for (guint i = 0; i < edition->count; i++) {
        Region region =
            changed_since(job, memo, edition->products, tarn_recipe_target(job->recipe, i).stage);
        for (int k = 0; k < region.count; k++)
            changed = tarn_rect_union(changed, region.rects[k]);
    }
    return changed;
}

TarnField job_look_up_or_patch(void *data, const TarnStage *stage, TarnKey key, TarnRect rect)
{
    const Job *job = data;
    TarnField field = job_look_up(data, stage, key, rect);
    const Record *record = field_exists(field)
                               ? NULL
                               : predecessor_of(job, stage, (int)(key.low - stage->key.low), rect);
    return record ? tarn_cache_find(job->cache, record->key, rect) : field;
}

/* A stale stage takes its old key, so all that follows from it is cached as what it really is. */
bool patch_make_stale(TarnRecipe *recipe, TarnCache *cache, GHashTable *history)
{
    bool any = false;
    for (int i = 1; i < (int)recipe->stages->len; i++) {
        TarnStage *stage = &g_array_index(recipe->stages, TarnStage, i);
        if (any && stage->follows_sites)
            tarn_recipe_rekey(recipe, stage);
        TarnKey name = name_of(stage, 0);
        const Record *record =
            stage->spec.whole && stage->follows_sites ? g_hash_table_lookup(history, &name) : NULL;
        if (!record || tarn_key_equal(&record->key, &stage->key) ||
            is_cached(cache, stage, stage->key))
            continue;
        stage->key = stage->lineage = record->key;
        any = stage->stale = true;
    }
    return any;
}
