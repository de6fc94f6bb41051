#include "core/objects/edit.h"

#include <string.h>

GHashTable *tarn_object_selection_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static int compare_ids(const void *a, const void *b)
{
    return strcmp((*(TarnObject *const *)a)->id, (*(TarnObject *const *)b)->id);
}

GPtrArray *tarn_objects_selected(const TarnObjects *objects, GHashTable *selection)
{
    GPtrArray *found = g_ptr_array_new();
    GHashTableIter ids;
    g_hash_table_iter_init(&ids, selection);
    for (void *id = NULL; g_hash_table_iter_next(&ids, &id, NULL);) {
        const TarnObject *object = tarn_objects_find(objects, id);
        if (object)
            g_ptr_array_add(found, (void *)object);
    }
    g_ptr_array_sort(found, compare_ids);
    return found;
}

Vector tarn_objects_origin(const TarnNode *node)
{
    Vector origin = {0};
    if (tarn_node_is_asset(node) &&
        tarn_value_as_numbers(tarn_node_value(node, "center"), origin.v, 2))
        origin.z = tarn_node_number(node, "level_m");
    return origin;
}

void tarn_edit_show_asset_at(TarnGraph *graph, const char *id, Vector origin)
{
    tarn_edit_set_param(graph, id, "center", tarn_value_numbers(origin.v, 2), NULL);
    tarn_edit_set_param(graph, id, "level_m", tarn_value_number(origin.z), NULL);
}

Vector tarn_objects_pivot(const GPtrArray *objects)
{
    Extent extent = NO_EXTENT;
    for (guint i = 0; i < objects->len; i++) {
        Vector at = VECTOR(((TarnObject *)objects->pdata[i])->placed.at);
        extent = extent_union(extent, (Extent){at, at});
    }
    return vector((extent.low.x + extent.high.x) / 2, (extent.low.y + extent.high.y) / 2,
                  extent.low.z);
}

/* A table in the making. Rows that stay keep their addresses, which is what makes edits cheap. */
typedef struct {
    TarnObjects *objects;
    GPtrArray *chosen;
    GPtrArray *boxes; /* by row, and then the new ones; NULL for a row that goes */
} Draft;

static void draft_clear(Draft *draft)
{
    tarn_objects_unref(draft->objects);
    g_ptr_array_unref(draft->chosen);
    g_ptr_array_unref(draft->boxes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

static Draft draft_from(TarnObjects *objects, GHashTable *selection)
{
    Draft draft = {objects, tarn_objects_selected(objects, selection), g_ptr_array_new()};
    g_ptr_array_set_size(draft.boxes, (int)objects->count);
    for (guint i = 0; i < objects->count; i++)
        draft.boxes->pdata[i] = objects->rows[i].box;
    return draft;
}

static Draft draft_of(const TarnGraph *graph, const char *id, GHashTable *selection)
{
    return draft_from(tarn_objects_of(tarn_graph_find(graph, id)), selection);
}

static const TarnObject *chosen_at(const Draft *draft, guint index)
{
    return draft->chosen->pdata[index];
}

static void draft_replace(Draft *draft, const TarnObject *object, GVariant *cells)
{
    draft->boxes->pdata[object - draft->objects->rows] =
        cells ? g_variant_new_variant(cells) : NULL;
}

/* Later ids sort later, so what is placed last is drawn last, whoever places it. */
static void draft_add(Draft *draft, GVariant *cells, GHashTable *selection)
{
    static int64_t last_ms;
    last_ms = MAX(last_ms + 1, g_get_real_time() / 1000);
    char *id = g_strdup_printf("z%011" G_GINT64_MODIFIER "x%03x", (uint64_t)last_ms,
                               (unsigned)g_random_int_range(0, 4096));
    g_ptr_array_add(draft->boxes,
                    g_variant_new_variant(tarn_object_with(cells, "id", g_variant_new_string(id))));
    g_hash_table_add(selection, id);
}

static bool draft_finish(Draft *draft, TarnGraph *graph, const char *id, GError **error)
{
    GVariant **boxes = (GVariant **)draft->boxes->pdata;
    size_t count = 0;
    for (guint i = 0; i < draft->boxes->len; i++)
        if (boxes[i])
            boxes[count++] = boxes[i];
    g_autoptr(GVariant) table = tarn_objects_table_new(draft->objects, boxes, count);
    return tarn_edit_set_param(graph, id, "objects", table, error);
}

static void put(GVariant **cells, const char *key, GVariant *value)
{
    tarn_cells_put(cells, tarn_column_find(tarn_object_columns, key), value);
}

static void put_position(GVariant **cells, Vector at)
{
    for (int i = 0; i < 3; i++)
        at.v[i] = CLAMP(round(at.v[i] * 1000) / 1000, -1e9, 1e9);
    put(cells, "position", tarn_value_numbers(at.v, 3));
}

bool tarn_edit_add_object(TarnGraph *graph, const char *id, GVariant *cells, Vector at,
                          GHashTable *selection, GError **error)
{
    g_hash_table_remove_all(selection);
    g_auto(Draft) draft = draft_of(graph, id, selection);
    g_autoptr(GVariant) placed = g_variant_ref_sink(cells);
    put_position(&placed, at);
    draft_add(&draft, placed, selection);
    return draft_finish(&draft, graph, id, error);
}

bool tarn_edit_duplicate_objects(TarnGraph *graph, const char *id, GHashTable *selection,
                                 Vector shift, GError **error)
{
    g_auto(Draft) draft = draft_of(graph, id, selection);
    g_hash_table_remove_all(selection);
    for (guint i = 0; i < draft.chosen->len; i++) {
        g_autoptr(GVariant) cells = g_variant_ref(chosen_at(&draft, i)->cells);
        put_position(&cells, vector_step(VECTOR(chosen_at(&draft, i)->placed.at), shift, 1));
        draft_add(&draft, cells, selection);
    }
    return draft_finish(&draft, graph, id, error);
}

bool tarn_edit_delete_objects(TarnGraph *graph, const char *id, GHashTable *selection,
                              GError **error)
{
    g_auto(Draft) draft = draft_of(graph, id, selection);
    for (guint i = 0; i < draft.chosen->len; i++)
        draft_replace(&draft, chosen_at(&draft, i), NULL);
    return draft_finish(&draft, graph, id, error);
}

bool tarn_edit_set_objects_cell(TarnGraph *graph, const char *id, GHashTable *selection,
                                const char *key, GVariant *value, GError **error)
{
    g_autoptr(GVariant) held = value ? g_variant_ref_sink(value) : NULL;
    g_auto(Draft) draft = draft_of(graph, id, selection);
    for (guint i = 0; i < draft.chosen->len; i++) {
        g_autoptr(GVariant) cells = g_variant_ref(chosen_at(&draft, i)->cells);
        if (g_str_equal(key, "shape") || g_str_equal(key, "prefab") || g_str_equal(key, "asset")) {
            put(&cells, "asset", NULL);
            put(&cells, "prefab", NULL);
            put(&cells, "shape", NULL);
        }
        put(&cells, key, held);
        draft_replace(&draft, chosen_at(&draft, i), cells);
    }
    return draft_finish(&draft, graph, id, error);
}

/* To four figures, which is finer than a hand and keeps the file readable. */
static void multiply(GVariant **cells, const char *key, double by)
{
    if (by <= 0 || by == 1)
        return;
    const double *range = tarn_column_find(tarn_object_columns, key)->range;
    double value = tarn_cells_number((TarnCells){tarn_object_columns, *cells}, key) * by;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.4g", CLAMP(value, range[0], range[1]));
    put(cells, key, tarn_value_number(g_ascii_strtod(text, NULL)));
}

/* The mean height round an object's edge, were it at this place. What lies under its middle may be
 * the very ground that it was captured from. */
static double ground_round(const TarnObjectMove *move, const TarnObject *object, Extent extent,
                           Vector at)
{
    Affine to = affine_of_instance(&object->placed);
    to.origin = at;
    double sum_m = 0;
    for (int side = 0; side < 4; side++) {
        static const int corners[] = {0, 1, 3, 2, 0};
        Vector from = extent_corner(extent, corners[side]);
        Vector next = extent_corner(extent, corners[side + 1]);
        for (int step = 0; step < 4; step++) {
            Vector place = affine_apply(&to, vector_mix(from, next, step / 4.0));
            sum_m += tarn_ground_at(move->ground, place.x, place.y);
        }
    }
    return sum_m / 16;
}

static Vector moved_place(const TarnObjects *objects, const TarnObject *object,
                          const TarnObjectMove *move)
{
    Vector from = VECTOR(object->placed.at);
    Vector arm = vector_times(vector_minus(from, move->pivot), move->scale > 0 ? move->scale : 1);
    double angle = move->turn_deg * G_PI / 180;
    arm = vector(arm.x * cos(angle) + arm.y * sin(angle), arm.y * cos(angle) - arm.x * sin(angle),
                 arm.z);
    Vector to = vector_step(vector_step(move->pivot, arm, 1), move->shift, 1);
    const TarnAsset *asset =
        move->assets
            ? tarn_assets_find(move->assets, tarn_objects_use(objects, object->placed.kind))
            : NULL;
    Extent extent = asset ? asset->extent : UNIT_EXTENT;
    if (move->ground)
        to.z += ground_round(move, object, extent, to) -
                (move->drops ? to.z : ground_round(move, object, extent, from));
    return to;
}

bool tarn_edit_move_objects(TarnGraph *graph, const char *id, const TarnObjects *start,
                            GHashTable *selection, const TarnObjectMove *move, GError **error)
{
    static const char *const stretches[] = {"stretch_x", "stretch_y", "stretch_z"};
    g_auto(Draft) draft = draft_from(g_atomic_rc_box_acquire((TarnObjects *)start), selection);
    for (guint i = 0; i < draft.chosen->len; i++) {
        const TarnObject *object = chosen_at(&draft, i);
        g_autoptr(GVariant) cells = g_variant_ref(object->cells);
        put_position(&cells, moved_place(start, object, move));
        multiply(&cells, "scale", move->scale);
        for (int axis = 0; axis < 3; axis++)
            multiply(&cells, stretches[axis], move->stretch[axis]);
        double turn_deg = tarn_cells_number((TarnCells){tarn_object_columns, cells}, "turn_deg");
        if (move->turn_deg != 0)
            put(&cells, "turn_deg",
                tarn_value_number(round(remainder(turn_deg + move->turn_deg, 360) * 100) / 100));
        draft_replace(&draft, object, cells);
    }
    return draft_finish(&draft, graph, id, error);
}

static GVariant *parts_from(const Draft *draft, Vector origin)
{
    GVariantBuilder parts = TARN_LIST_BUILDER;
    for (guint i = 0; i < draft->chosen->len; i++) {
        g_autoptr(GVariant) cells = g_variant_ref(chosen_at(draft, i)->cells);
        put_position(&cells, vector_minus(VECTOR(chosen_at(draft, i)->placed.at), origin));
        tarn_list_add(&parts, cells);
    }
    return g_variant_builder_end(&parts);
}

const char *tarn_edit_make_prefab(TarnGraph *graph, const char *id, GHashTable *selection,
                                  const char *name, Vector origin, GError **error)
{
    g_auto(Draft) draft = draft_of(graph, id, selection);
    Vector shown = vector_step(origin, tarn_objects_origin(tarn_graph_find(graph, id)), 1);
    const char *asset =
        tarn_edit_add_node(graph, tarn_type_with_objects(tarn_part_columns), NULL, error);
    if (!asset)
        return NULL;
    tarn_edit_rename_node(graph, asset, name);
    TarnNode *node = tarn_graph_change(graph, asset);
    tarn_node_put_param(node, "objects", parts_from(&draft, origin));
    tarn_edit_show_asset_at(graph, asset, shown);
    tarn_node_put_param(node, "behaviours", g_variant_new_array(G_VARIANT_TYPE_VARIANT, NULL, 0));

    for (guint i = 0; i < draft.chosen->len; i++)
        draft_replace(&draft, chosen_at(&draft, i), NULL);
    g_autoptr(GVariant) cells =
        g_variant_ref_sink(tarn_object_with(NULL, "prefab", g_variant_new_string(asset)));
    put_position(&cells, origin);
    g_hash_table_remove_all(selection);
    draft_add(&draft, cells, selection);
    return draft_finish(&draft, graph, id, error) ? asset : NULL;
}

const char *tarn_edit_make_asset_of_mesh(TarnGraph *graph, const char *path, Vector shown,
                                         GError **error)
{
    const char *asset =
        tarn_edit_add_node(graph, tarn_type_with_objects(tarn_part_columns), NULL, error);
    if (!asset)
        return NULL;
    g_autofree char *name = tarn_path_stem(path);
    tarn_edit_rename_node(graph, asset, name);
    TarnNode *node = tarn_graph_change(graph, asset);
    tarn_node_put_param(node, "mesh", g_variant_new_string(path));
    tarn_edit_show_asset_at(graph, asset, shown);
    return asset;
}
