#include "core/objects/objects.h"

#include <string.h>

enum { REMEMBERED = 24, LEAST_REMEMBERED_ROWS = 32 };

static void clear_objects(void *data)
{
    TarnObjects *self = data;
    g_variant_unref(self->table);
    g_array_unref(self->by_id);
    g_array_unref(self->uses);
    g_free(self->rows);
    g_free(self->users);
}

void tarn_objects_unref(TarnObjects *objects)
{
    g_atomic_rc_box_release_full(objects, clear_objects);
}

static const char *interned(GVariant *text)
{
    const char *letters = tarn_value_is_text(text) ? g_variant_get_string(text, NULL) : "";
    return *letters ? g_intern_string(letters) : NULL;
}

static int choice_of(const char *key, GVariant *value, int usual)
{
    int index = tarn_value_is_text(value)
                    ? tarn_param_choice_index(tarn_column_find(tarn_object_columns, key),
                                              g_variant_get_string(value, NULL))
                    : -1;
    return index < 0 ? usual : index;
}

static TarnUse read_use(GVariant *cells, TarnShape usual)
{
    TarnUse use = {.shape = usual};
    for (size_t i = 0, count = tarn_value_length(cells); i < count; i++) {
        const char *key = NULL;
        GVariant *cell = tarn_object_entry(cells, i, &key);
        if (g_str_equal(key, "asset"))
            use.file = interned(cell);
        else if (g_str_equal(key, "prefab"))
            use.prefab = interned(cell);
        else if (g_str_equal(key, "shape"))
            use.shape = (TarnShape)choice_of(key, cell, (int)usual);
        else if (g_str_equal(key, "combine"))
            use.combine = (TarnCombine)choice_of(key, cell, TARN_COMBINE_USUAL);
        else if (g_str_equal(key, "falloff_m") && tarn_value_is_number(cell))
            use.falloff_m = CLAMP(tarn_value_as_number(cell), 0, 1e5);
    }
    use.prefab = use.file ? NULL : use.prefab;
    use.shape = use.file || use.prefab ? TARN_SHAPE_OWN : use.shape;
    return use;
}

TarnUse tarn_use_of_attributes(GVariant *attributes)
{
    return read_use(attributes, TARN_SHAPE_OWN);
}

GVariant *tarn_use_attributes(const TarnUse *use)
{
    GVariantBuilder cells = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&cells, "asset", use->file);
    tarn_object_add_text(&cells, "prefab", use->prefab);
    if (use->shape < TARN_SHAPE_COUNT)
        tarn_object_add_text(&cells, "shape", tarn_shapes[use->shape].key);
    if (use->combine)
        tarn_object_add_text(&cells, "combine", tarn_combinations[use->combine].key);
    if (use->falloff_m > 0)
        tarn_object_add_number(&cells, "falloff_m", use->falloff_m);
    return g_variant_builder_end(&cells);
}

static guint hash_use(const void *data)
{
    const TarnUse *use = data;
    return g_direct_hash(use->file) + g_direct_hash(use->prefab) + use->shape * 8 + use->combine +
           (guint)(use->falloff_m * 1000) * 127;
}

static gboolean same_use(const void *first, const void *second)
{
    const TarnUse *a = first;
    const TarnUse *b = second;
    return a->file == b->file && a->prefab == b->prefab && a->shape == b->shape &&
           a->combine == b->combine && a->falloff_m == b->falloff_m;
}

/* places has each known use's index, plus one. */
static guint index_of_use(TarnObjects *self, GHashTable *places, const TarnUse *use)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, use));
    if (!place) {
        place = g_array_append_vals(self->uses, use, 1)->len;
        g_hash_table_insert(places, g_memdup2(use, sizeof *use), GUINT_TO_POINTER(place));
    }
    return place - 1;
}

static int compare_ids(const void *a, const void *b, void *rows)
{
    return strcmp(((TarnObject *)rows)[*(const guint *)a].id,
                  ((TarnObject *)rows)[*(const guint *)b].id);
}

static GArray *sort_by_id(const TarnObjects *self)
{
    GArray *order = g_array_sized_new(FALSE, FALSE, sizeof(guint), self->count);
    for (guint i = 0; i < self->count; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, compare_ids, self->rows);
    return order;
}

static GVariant *box_at(GVariant *table, guint index)
{
    GVariant *box = g_variant_get_child_value(table, index);
    g_variant_unref(box);
    return box;
}

static GHashTable *rows_by_address(const TarnObjects *objects)
{
    GHashTable *rows = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < objects->count; i++)
        g_hash_table_insert(rows, objects->rows[i].box, &objects->rows[i]);
    return rows;
}

static TarnObject read_row(TarnObjects *self, GHashTable *places, guint index)
{
    GVariant *cells = tarn_list_get(self->table, index);
    TarnObject row = {box_at(self->table, index), cells, tarn_object_text(cells, "id"),
                      tarn_cells_placement((TarnCells){tarn_object_columns, cells})};
    TarnUse use = read_use(cells, TARN_SHAPE_BOX);
    row.placed.id = (uint32_t)tarn_key_add_text((TarnKey){0}, row.id).low;
    row.placed.kind = index_of_use(self, places, &use);
    return row;
}

/* boxes, if not NULL, are the table's own: asking it for each would miss the processor's cache. */
static TarnObjects *read_table(GVariant *table, GVariant *const *boxes, const TarnObjects *like)
{
    TarnObjects *self = g_atomic_rc_box_new(TarnObjects);
    guint count = (guint)tarn_value_length(table);
    *self =
        (TarnObjects){g_variant_ref(table), count, g_new(TarnObject, count + 1),
                      .uses = g_array_new(FALSE, FALSE, sizeof(TarnUse)), g_new0(guint, count + 1)};
    bool same_ids = like && like->count == count;
    g_autoptr(GHashTable) moved = like && !same_ids ? rows_by_address(like) : NULL;
    g_autoptr(GHashTable) places = g_hash_table_new_full(hash_use, same_use, g_free, NULL);
    g_autofree guint *carried = g_new0(guint, like ? like->uses->len : 1); /* each plus one */
    for (guint i = 0; i < count; i++) {
        GVariant *box = boxes ? boxes[i] : box_at(table, i);
        const TarnObject *old = moved  ? g_hash_table_lookup(moved, box)
                                : like ? &like->rows[i]
                                       : NULL;
        if (old && old->box == box) {
            guint *use = &carried[old->placed.kind];
            if (!*use)
                *use = index_of_use(self, places, tarn_objects_use(like, old->placed.kind)) + 1;
            self->rows[i] = *old;
            self->rows[i].placed.kind = *use - 1;
        } else {
            self->rows[i] = read_row(self, places, i);
            same_ids = same_ids && old && g_str_equal(old->id, self->rows[i].id);
        }
        self->users[self->rows[i].placed.kind]++;
    }
    self->by_id = same_ids ? g_array_ref(like->by_id) : sort_by_id(self);
    return self;
}

static GMutex lock;
static GQueue latest = G_QUEUE_INIT;

static void remember(TarnObjects *objects)
{
    g_queue_push_head(&latest, objects);
    if (latest.length > REMEMBERED)
        tarn_objects_unref(g_queue_pop_tail(&latest));
}

GVariant *tarn_objects_table_new(const TarnObjects *like, GVariant *const *boxes, size_t count)
{
    GVariant *table = tarn_table_new(boxes, count);
    if (count < LEAST_REMEMBERED_ROWS)
        return table;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    remember(read_table(table, boxes, like));
    return table;
}

TarnObjects *tarn_objects_of(const TarnNode *node)
{
    GVariant *table = tarn_node_value(node, "objects");
    guint count = (guint)tarn_value_length(table);
    if (count < LEAST_REMEMBERED_ROWS)
        return read_table(table, NULL, NULL);

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    const TarnObjects *like = NULL;
    TarnObjects *found = NULL;
    for (GList *link = latest.head; link && !found; link = link->next) {
        TarnObjects *known = link->data;
        found = known->table == table ? known : NULL;
        if (!like && (known->rows[0].box == box_at(table, 0) ||
                      known->rows[known->count - 1].box == box_at(table, count - 1)))
            like = known;
    }
    if (!g_queue_remove(&latest, found))
        found = read_table(table, NULL, like);
    remember(found);
    return g_atomic_rc_box_acquire(found);
}

const TarnObject *tarn_objects_find(const TarnObjects *objects, const char *id)
{
    for (guint low = 0, high = objects->count; low < high;) {
        guint middle = (low + high) / 2;
        int order = strcmp(id, tarn_objects_in_order(objects, middle)->id);
        if (order == 0)
            return tarn_objects_in_order(objects, middle);
        low = order > 0 ? middle + 1 : low;
        high = order < 0 ? middle : high;
    }
    return NULL;
}
