/* The blob "locked" describes the lock as JSON. "locked/PORT/CHANNEL" holds a plane or shapes. */
#include "core/eval/lock.h"

#include "core/eval/resample.h"
#include "core/geometry/stored.h"
#include "core/graph/analysis.h"
#include "core/graph/structure.h"

static const char summary_name[] = "locked";

enum { MOST_SAMPLES = 16385 };

static bool is_stored_as_shapes(TarnDataType type)
{
    return type == TARN_DATA_PATHS || type == TARN_DATA_AREAS;
}

bool tarn_type_locks_shapes(const TarnNodeType *type)
{
    for (int i = 0; i < type->output_count; i++)
        if (is_stored_as_shapes(type->outputs[i].type))
            return true;
    return false;
}

bool tarn_node_can_lock_result(const TarnNode *node)
{
    if (!node->type || tarn_type_locks_shapes(node->type))
        return node->type != NULL;
    for (int i = 0; i < node->type->output_count; i++)
        if (tarn_data_type_is_vector(node->type->outputs[i].type))
            return false;
    return tarn_node_is_layer(node) || tarn_node_structure(node) == TARN_STRUCTURE_GROUP_OUTPUT;
}

bool tarn_node_has_locked_result(const TarnNode *node)
{
    return tarn_blobs_find(node->blobs, summary_name) != NULL;
}

static bool is_of_lock(const TarnBlob *blob)
{
    return g_str_equal(blob->name, summary_name) || g_str_has_prefix(blob->name, "locked/");
}

static GVariant *read_summary(const TarnNode *node)
{
    gsize size = 0;
    const char *json = g_bytes_get_data(tarn_blobs_find(node->blobs, summary_name)->bytes, &size);
    return size ? tarn_json_parse(json, (gssize)size, NULL) : NULL;
}

void tarn_edit_lock_result(TarnGraph *graph, const char *id, const TarnBlobs *computed)
{
    TarnNode *node = tarn_graph_change(graph, id);
    g_autoptr(GHashTable) changes = tarn_blob_changes_new();
    for (int adding = 0; node && adding < 2; adding++) {
        const TarnBlobs *blobs = adding ? computed : node->blobs;
        for (guint i = 0; i < tarn_blobs_count(blobs); i++)
            if (is_of_lock(tarn_blobs_at(blobs, i)))
                tarn_blob_changes_put(changes, tarn_blobs_at(blobs, i)->name,
                                      adding ? g_bytes_ref(tarn_blobs_at(blobs, i)->bytes) : NULL);
    }
    if (node)
        tarn_node_put_blobs(node, changes);
}

/* Staleness. Unlike a recipe's key, a fingerprint holds from release to release: it knows nothing
 * of stages, nor of parameters that stand at their defaults. */

typedef struct {
    TarnKey own;   /* of what a lock would store */
    TarnKey given; /* of what its readers get */
} Fingerprint;

static bool only_blends(const TarnNode *node, const char *port)
{
    return node->type && tarn_node_is_layer(node) &&
           (g_str_equal(port, "mask") ||
            (g_str_equal(port, "in") && node->type->role != TARN_ROLE_FILTER));
}

static void add_part(TarnKey *sum, const char *name, TarnKey part)
{
    part = tarn_key_add_text(part, name);
    *sum = (TarnKey){sum->low + part.low, sum->high + part.high};
}

static Fingerprint fingerprint_of(const TarnSnapshot *snapshot, int index, const Fingerprint *known)
{
    const TarnGraph *graph = snapshot->graph;
    const TarnNode *node = tarn_graph_at(graph, index);
    const TarnWorld *world = &graph->world;
    double facts[] = {world->size_m[0], world->size_m[1], world->sea_level_m, node->version};
    TarnKey own =
        tarn_key_add(tarn_key_add_text((TarnKey){0}, node->type_key), facts, sizeof facts);
    TarnKey layer = {0};
    TarnKey locked = {0};
    TarnKey passed_on = {0};
    for (int i = 0; node->type && i < node->type->param_count; i++) {
        const TarnParam *param = &node->type->params[i];
        if (param->type != TARN_PARAM_FILE &&
            !tarn_value_equal(node->values[i], tarn_param_default(param)))
            add_part(i < node->type->own_param_count ? &own : &layer, param->key,
                     tarn_param_digest(param, node->values[i]));
    }
    for (guint i = 0; i < node->links->len; i++) {
        TarnLink link = *tarn_node_link_at(node, i);
        int source = tarn_graph_index(graph, link.from);
        bool main = source < 0 || tarn_graph_reads_main(graph, &link);
        TarnKey read = source < 0 ? (TarnKey){0} : known[source].given;
        read = main ? read : tarn_key_add_text(read, link.from_port);
        add_part(only_blends(node, link.port) ? &layer : &own, link.port, read);
        passed_on = read;
    }
    if (snapshot->states[index].resource)
        add_part(&own, "file", snapshot->states[index].resource->digest);
    for (guint i = 0; i < tarn_blobs_count(node->blobs); i++)
        add_part(is_of_lock(tarn_blobs_at(node->blobs, i)) ? &locked : &own, "",
                 tarn_blobs_at(node->blobs, i)->digest);
    /* A lock hides the changes beneath it, unless the node goes on shaping the ground. */
    bool hides =
        tarn_node_has_locked_result(node) && node->type && !tarn_type_locks_shapes(node->type);
    add_part(&layer, "locked", locked);
    add_part(&layer, "own", hides ? locked : own);
    return (Fingerprint){own, tarn_node_only_passes_on(node) && !hides ? passed_on : layer};
}

static Fingerprint *take_fingerprints(const TarnSnapshot *snapshot)
{
    Fingerprint *prints = g_new0(Fingerprint, (size_t)tarn_graph_count(snapshot->graph));
    for (int i = 0; i < tarn_graph_count(snapshot->graph); i++) {
        int index = snapshot->graph->analysis->order[i];
        prints[index] = fingerprint_of(snapshot, index, prints);
    }
    return prints;
}

void tarn_snapshot_check_locks(TarnSnapshot *snapshot)
{
    g_autofree Fingerprint *prints = NULL;
    for (int i = 0; i < tarn_graph_count(snapshot->graph); i++) {
        const TarnNode *node = tarn_graph_at(snapshot->graph, i);
        if (!tarn_node_has_locked_result(node) || tarn_node_is_bypassed(node))
            continue;
        prints = prints ? prints : take_fingerprints(snapshot);
        g_autoptr(GVariant) summary = read_summary(node);
        TarnKey then = tarn_key_from_text(tarn_object_text(summary, "inputs"));
        snapshot->states[i].stale = !tarn_key_equal(&then, &prints[i].own);
    }
}

/* Storing. */

static char *name_of(const TarnPort *port, int channel)
{
    return g_strdup_printf("locked/%s/%d", port->key, channel);
}

typedef struct {
    const TarnSnapshot *snapshot;
    const TarnNode *node;
    TarnGrid grid;
    TarnEngine *engine;
    const TarnRequest *options;
    GHashTable *changes;
} Locking;

static bool store_shapes(const Locking *self, const TarnPort *port, GError **error)
{
    g_autoptr(TarnResource) product =
        tarn_engine_fetch(self->engine, self->snapshot, (TarnPortName){self->node->id, port->key},
                          self->options, error);
    if (!product)
        return false;
    g_autoptr(GVariant) stored = g_variant_ref_sink(tarn_shapes_store(product->data));
    g_autofree char *json = tarn_json_print(stored);
    g_autofree char *name = name_of(port, 0);
    tarn_blob_changes_put(self->changes, name, tarn_bytes_compress(json, strlen(json)));
    return true;
}

static bool store_planes(const Locking *self, const TarnPort *port, GError **error)
{
    if (tarn_data_type_is_vector(
            tarn_graph_output_type(self->snapshot->graph, self->node->id, port->key)))
        return tarn_fail(error, _("%s only passes shapes on. Lock the node that makes them."),
                         self->node->id);
    g_autoptr(TarnRecipe) recipe = tarn_recipe_new(
        self->snapshot, &(TarnPortName){self->node->id, port->key}, 1, self->grid, error);
    if (!recipe)
        return false;
    g_autoptr(GPtrArray) planes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < recipe->targets->len; i++)
        g_ptr_array_add(planes, g_new(float, tarn_grid_count(self->grid)));
    TarnRequest request = *self->options;
    request.results = (float **)planes->pdata;
    if (!tarn_engine_run(self->engine, recipe, &request, error))
        return false;
    for (guint i = 0; i < planes->len; i++) {
        g_autofree char *name = name_of(port, (int)i);
        tarn_blob_changes_put(self->changes, name,
                              tarn_floats_pack(planes->pdata[i], tarn_grid_count(self->grid)));
    }
    return true;
}

static bool store_outputs(const Locking *self, GError **error)
{
    const TarnNodeType *type = self->node->type;
    bool shapes = tarn_type_locks_shapes(type);
    if (!shapes && tarn_grid_longer(self->grid) > MOST_SAMPLES)
        return tarn_fail(
            error, _("A result can be locked at up to %d samples a side. Choose a smaller size."),
            MOST_SAMPLES);
    for (const TarnPort *port = type->outputs; port->key; port++)
        if (shapes ? is_stored_as_shapes(port->type) && !store_shapes(self, port, error)
                   : !store_planes(self, port, error))
            return false;
    return true;
}

TarnBlobs *tarn_lock_compute(const TarnGraph *sealed, const char *id, TarnGrid grid,
                             TarnEngine *engine, TarnShelf *shelf, const TarnRequest *options,
                             GError **error)
{
    const TarnNode *node = tarn_graph_require(sealed, id, error);
    if (!node || (!tarn_node_can_lock_result(node) &&
                  !tarn_fail(error, _("%s has no result that can be locked."), id)))
        return NULL;
    /* Its blend stays live, so the result is taken from before that. */
    g_autoptr(TarnGraph) bare = tarn_graph_copy(sealed);
    tarn_edit_lock_result(bare, id, NULL);
    for (int i = node->type->own_param_count; i < node->type->param_count; i++)
        tarn_node_put_param(tarn_graph_change(bare, id), node->type->params[i].key, NULL);
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(tarn_graph_seal(bare), shelf);
    int index = tarn_graph_index(snapshot->graph, id);
    snapshot->states[index].unblended = true;

    g_autoptr(GHashTable) changes = tarn_blob_changes_new();
    if (!store_outputs(&(Locking){snapshot, node, grid, engine, options, changes}, error))
        return NULL;
    g_autofree Fingerprint *prints = take_fingerprints(snapshot);
    g_autofree char *inputs = tarn_key_to_text(prints[index].own);
    char *summary = g_strdup_printf(JSON({"inputs": "%s", "samples": [%d, %d]}), inputs, grid.width,
                                          grid.height);
    tarn_blob_changes_put(changes, summary_name, g_bytes_new_take(summary, strlen(summary)));
    return tarn_blobs_with(NULL, changes);
}

/* Reading. */

typedef struct {
    TarnKey digest;
    TarnGrid grid; /* zero for shapes */
    int32_t output, channel;
} Stored;

static void run_unpack(TarnRun *run)
{
    const Stored *stored = run->args;
    const TarnPort *port = &run->node->type->outputs[stored->output];
    g_autofree char *name = name_of(port, stored->channel);
    GBytes *bytes = tarn_blobs_find(run->node->blobs, name)->bytes;
    size_t count = tarn_grid_count(stored->grid);
    g_autofree float *samples = g_try_new(float, count);
    g_autoptr(GBytes) json = count ? NULL : tarn_bytes_expand(bytes, (size_t)1 << 30);
    g_autoptr(GVariant) value =
        json && g_bytes_get_size(json)
            ? tarn_json_parse(g_bytes_get_data(json, NULL), (gssize)g_bytes_get_size(json), NULL)
            : NULL;
    g_autoptr(TarnShapes) shapes = tarn_shapes_restore(value);
    if (shapes && shapes->type == port->type)
        tarn_run_yield_shapes(run, 0, g_steal_pointer(&shapes));
    else if (samples && tarn_floats_unpack(bytes, samples, count))
        tarn_run_yield(run, 0, g_steal_pointer(&samples), count * sizeof(float), g_free);
    else
        tarn_run_fail(run, _("Its locked result is damaged. Unlock it, or lock it again."));
}

static void run_upload(TarnRun *run)
{
    const float *samples = run->inputs[0].product->data;
    size_t stride = (size_t)run->grid.width;
    tarn_run_write(run, run->outputs[0], run->rect,
                   samples + (size_t)run->rect.y * stride + run->rect.x, stride);
}

static TarnGrid stored_grid(const TarnNode *node)
{
    g_autoptr(GVariant) summary = read_summary(node);
    double sides[2] = {0};
    tarn_value_as_numbers(tarn_object_get(summary, "samples"), sides, 2);
    return (TarnGrid){(int)CLAMP(sides[0], TARN_MIN_SAMPLES, MOST_SAMPLES),
                      (int)CLAMP(sides[1], TARN_MIN_SAMPLES, MOST_SAMPLES)};
}

TarnPlane tarn_expand_locked(TarnExpansion *expansion, const TarnPort *port, int channel)
{
    const TarnNode *node = expansion->node;
    g_autofree char *name = name_of(port, channel);
    const TarnBlob *blob = tarn_blobs_find(node->blobs, name);
    if (!blob)
        return (TarnPlane){0};
    bool shapes = tarn_data_type_is_vector(port->type);
    Stored stored = {blob->digest, shapes ? (TarnGrid){0} : stored_grid(node),
                     (int32_t)(port - node->type->outputs), channel};
    TarnPlane unpacked = tarn_expand_stage(
        expansion, &(TarnStageSpec){"unpack", run_unpack, .args = TARN_ARGS(stored),
                                    .products = true, .params = ""});
    if (shapes)
        return unpacked;
    TarnPlane plane = tarn_expand_stage(
        expansion,
        &(TarnStageSpec){"upload", run_upload, stored.grid, {{unpacked}}, .generic = true});
    bool height = port->type != TARN_DATA_COLOUR && port->meaning == TARN_MEANS_HEIGHT;
    bool ground = port == node->type->outputs && port->type == TARN_DATA_FIELD && !port->meaning;
    return tarn_expand_resample(expansion, plane, expansion->grid,
                                height || ground ? TARN_RESAMPLE_CUBIC : TARN_RESAMPLE_LINEAR);
}
