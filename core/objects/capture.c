#include "core/objects/capture.h"

#include "core/graph/structure.h"
#include "core/layers/edit.h"
#include "core/objects/relief.h"

enum { LEAST_SAMPLES = 96, MOST_SAMPLES = 1025, MOST_DOUBLINGS = 2 }; /* along the longer side */
static const double fade = 0.2;

typedef struct {
    const char *source; /* the node that it was read from */
    const char *name;
    bool is_height;
    GBytes *packed;
} Sheet;

static void clear_sheet(void *data)
{
    g_clear_pointer(&((Sheet *)data)->packed, g_bytes_unref);
}

void tarn_capture_free(TarnCapture *capture)
{
    g_array_unref(capture->sheets);
    g_free(capture);
}

/* The world's own grid, halved or doubled to suit the box. */
static TarnGrid grid_for(const TarnWorld *world, TarnBox box)
{
    int steps = tarn_grid_longer(world->samples) - 1;
    double share = MAX(box.high[0] - box.low[0], box.high[1] - box.low[1]) /
                   MAX(world->size_m[0], world->size_m[1]);
    for (int i = 0;
         i < MOST_DOUBLINGS && steps * share < LEAST_SAMPLES && 2 * steps < TARN_MAX_SAMPLES; i++)
        steps *= 2;
    while (steps * MIN(share, 1) > MOST_SAMPLES)
        steps /= 2;
    return tarn_world_sized(world, steps + 1);
}

static bool is_mask(const TarnNode *node)
{
    return (tarn_node_is_raster(node, TARN_RASTER_MATERIAL) ||
            tarn_node_is_raster(node, TARN_RASTER_MASK)) &&
           tarn_node_link(node, "in");
}

/* The raster whose chain of `in` wires holds the layer, or NULL. */
static const TarnNode *raster_above(const TarnGraph *graph, const char *layer)
{
    g_autoptr(TarnLayers) layers = tarn_layers_new(graph);
    const TarnNode *root = tarn_row_root(tarn_layers_row(layers, layer))->node;
    return tarn_node_has_role(root, TARN_ROLE_RASTER) ? root : NULL;
}

static GArray *list_sheets(const TarnGraph *graph, const char *layer)
{
    GArray *sheets = g_array_new(FALSE, FALSE, sizeof(Sheet));
    g_array_set_clear_func(sheets, clear_sheet);
    const TarnNode *home = raster_above(graph, layer);
    const TarnNode *height = tarn_graph_raster(graph, TARN_RASTER_HEIGHT);
    bool shapes_ground = !home || !is_mask(home);
    Sheet ground = {shapes_ground ? layer
                    : height      ? height->id
                                  : NULL,
                    g_intern_string(shapes_ground
                                        ? tarn_node_text(tarn_graph_find(graph, layer), "behaviour")
                                        : "height"),
                    true};
    g_array_append_vals(sheets, &ground, ground.source != NULL);
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        if (!is_mask(node))
            continue;
        Sheet mask = {node->id, g_intern_string(node->name ? node->name : node->id)};
        for (guint k = 0; k < sheets->len; k++)
            if (g_array_index(sheets, Sheet, k).name == mask.name)
                mask.name = g_intern_string(node->id);
        g_array_append_val(sheets, mask);
    }
    return sheets;
}

static double mean_of_edge(const float *values, TarnRect rect)
{
    double sum = 0;
    for (int x = 0; x < rect.width; x++)
        sum += values[x] + values[(rect.height - 1) * rect.width + x];
    for (size_t y = 0; y < (size_t)rect.height; y++)
        sum += values[y * (size_t)rect.width] + values[(y + 1) * (size_t)rect.width - 1];
    return round(sum / (2.0 * (rect.width + rect.height)) * 100) / 100;
}

static void pack_sheet(TarnCapture *capture, Sheet *sheet, float *values, TarnRect rect)
{
    bool kept = sheet->is_height;
    if (sheet->is_height)
        capture->origin_m = mean_of_edge(values, rect);
    for (size_t i = 0; i < tarn_rect_count(rect); i++) {
        values[i] -= sheet->is_height ? (float)capture->origin_m : 0;
        kept |= fabsf(values[i]) > 1.0F / 512;
    }
    sheet->packed = kept ? tarn_relief_pack(values, (TarnGrid){rect.width, rect.height}) : NULL;
}

TarnCapture *tarn_capture_take(TarnEngine *engine, TarnShelf *shelf, const TarnGraph *sealed,
                               const char *layer, TarnBox box, const TarnRequest *options,
                               GError **error)
{
    const TarnWorld *world = &sealed->world;
    TarnGrid grid = grid_for(world, box);
    TarnRect rect = tarn_rect_of_box(world, grid, box);
    if (rect.width < 3 || rect.height < 3) {
        tarn_fail(error, _("The box holds too little ground to capture. Draw a larger one."));
        return NULL;
    }
    g_autoptr(TarnCapture) capture = g_new(TarnCapture, 1);
    *capture = (TarnCapture){g_intern_string(layer), tarn_box_of_rect(world, grid, rect),
                             .sheets = list_sheets(sealed, layer)};
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(sealed, shelf);
    g_autofree float *values = g_new(float, tarn_rect_count(rect));
    TarnRequest request = {rect, &values, .progress = options->progress, options->progress_data};
    for (guint i = 0; i < capture->sheets->len; i++) {
        Sheet *sheet = &g_array_index(capture->sheets, Sheet, i);
        g_autoptr(TarnRecipe) recipe =
            tarn_recipe_new(snapshot, &(TarnPortName){sheet->source}, 1, grid, error);
        if (recipe && recipe->targets->len > 1)
            continue; /* a colour */
        if (!recipe || !tarn_engine_run(engine, recipe, &request, error))
            return NULL;
        pack_sheet(capture, sheet, values, rect);
    }
    return g_steal_pointer(&capture);
}

static GVariant *behaviour_for(const TarnCapture *capture, const Sheet *sheet)
{
    GVariantBuilder row = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&row, "id", sheet->source);
    tarn_object_add_text(&row, "name", sheet->name);
    tarn_object_add_text(&row, "shape", "captured");
    tarn_object_add_text(&row, "writes", sheet->is_height ? NULL : "pattern");
    tarn_object_add_text(&row, "combine", "replace");
    tarn_object_add_number(&row, "fade", fade);
    tarn_object_add_number(&row, "stretch_x", capture->box.high[0] - capture->box.low[0]);
    tarn_object_add_number(&row, "stretch_y", capture->box.high[1] - capture->box.low[1]);
    return g_variant_builder_end(&row);
}

static bool draws(const TarnNode *node, const char *layer, const char *name)
{
    if (!tarn_node_is_stamp(node) || !g_str_equal(tarn_node_text(node, "behaviour"), name))
        return false;
    for (guint i = 0; i < node->links->len; i++)
        if (tarn_node_link_at(node, i)->from == layer &&
            g_strcmp0(tarn_node_link_at(node, i)->from_port, "points") == 0)
            return true;
    return node->id == layer;
}

/* A raster that the layer itself reads cannot take its objects: that would be a cycle. */
static bool subscribe(TarnGraph *graph, const TarnGraph *before, const char *layer,
                      const Sheet *sheet, GError **error)
{
    const TarnNode *node = tarn_graph_find(before, sheet->source);
    if (!node || tarn_graph_depends_on(before, layer, sheet->source))
        return true;
    for (const TarnLink *link = NULL; node;
         node = link ? tarn_graph_find(before, link->from) : NULL) {
        if (draws(node, layer, sheet->name))
            return true;
        link = tarn_node_link(node, "in");
    }
    const char *added =
        tarn_edit_add_node(graph, tarn_type_with_objects(tarn_object_columns), NULL, error);
    if (!added || !tarn_edit_insert_on_wire(graph, added, sheet->source, "in", error) ||
        !tarn_edit_connect(graph, layer, "points", added, "points", error))
        return false;
    tarn_edit_rename_node(graph, added, _("Captured ground"));
    return tarn_edit_set_param(graph, added, "behaviour", g_variant_new_string(sheet->name), error);
}

static char *free_name(const TarnGraph *graph)
{
    for (int number = 1;; number++) {
        g_autofree char *name = g_strdup_printf(_("Ground %d"), number);
        bool taken = false;
        for (int i = 0; i < tarn_graph_count(graph); i++)
            taken |= g_strcmp0(tarn_graph_at(graph, i)->name, name) == 0;
        if (!taken)
            return g_steal_pointer(&name);
    }
}

const char *tarn_edit_add_capture(TarnGraph *graph, const TarnCapture *capture,
                                  GHashTable *selection, GError **error)
{
    if (!tarn_graph_require(graph, capture->layer, error))
        return NULL;
    g_autoptr(TarnGraph) before = tarn_graph_seal(tarn_graph_copy(graph));
    g_autoptr(TarnLayers) homes = tarn_layers_new(before);
    const TarnBox *box = &capture->box;
    g_autofree char *name = free_name(graph);
    const char *asset =
        tarn_edit_make_prefab(graph, capture->layer, selection, name,
                              vector((box->low[0] + box->high[0]) / 2,
                                     (box->low[1] + box->high[1]) / 2, capture->origin_m),
                              error);
    g_auto(GVariantBuilder) rows = TARN_LIST_BUILDER;
    g_autoptr(GHashTable) blobs = tarn_blob_changes_new();
    for (guint i = 0; asset && i < capture->sheets->len; i++) {
        const Sheet *sheet = &g_array_index(capture->sheets, Sheet, i);
        if (!sheet->packed)
            continue;
        g_autofree char *blob = tarn_relief_blob_name(sheet->source);
        tarn_blob_changes_put(blobs, blob, g_bytes_ref(sheet->packed));
        tarn_list_add(&rows, behaviour_for(capture, sheet));
        if (!subscribe(graph, before, capture->layer, sheet, error))
            return NULL;
    }
    if (!asset ||
        !tarn_edit_set_param(graph, asset, "behaviours", g_variant_builder_end(&rows), error))
        return NULL;
    tarn_node_put_blobs(tarn_graph_change(graph, asset), blobs);
    tarn_layers_keep_homes(graph, homes, NULL);
    tarn_edit_route_through_ports(graph);
    return asset;
}

static const TarnBlob *ground_of(const TarnNode *node, const TarnParam *table, const char *row_id)
{
    g_autofree char *name = tarn_relief_blob_name(row_id);
    return g_str_equal(table->key, "behaviours") ? tarn_blobs_find(node->blobs, name) : NULL;
}

static void put_ground(TarnGraph *graph, const char *id, const char *row_id, GBytes *taken)
{
    g_autofree char *name = tarn_relief_blob_name(row_id);
    g_autoptr(GHashTable) changes = tarn_blob_changes_new();
    tarn_blob_changes_put(changes, name, taken);
    tarn_node_put_blobs(tarn_graph_change(graph, id), changes);
}

void tarn_edit_copy_ground(TarnGraph *graph, const char *id, const TarnParam *table,
                           const char *row_id, const char *copy_id)
{
    const TarnBlob *ground = ground_of(tarn_graph_find(graph, id), table, row_id);
    if (ground)
        put_ground(graph, id, copy_id, g_bytes_ref(ground->bytes));
}

void tarn_edit_drop_ground(TarnGraph *graph, const char *id, const TarnParam *table,
                           const char *row_id)
{
    if (ground_of(tarn_graph_find(graph, id), table, row_id))
        put_ground(graph, id, row_id, NULL);
}
