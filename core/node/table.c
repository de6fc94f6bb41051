/* Checking and hashing tables. A drag makes a new value of a large table for every frame, so the
 * latest few are remembered row by row, and only the rows at new addresses are looked at. */
#include "core/node/param.h"

#include "core/base/limits.h"

enum { REMEMBERED = 6, LEAST_REMEMBERED_ROWS = 64 };

typedef struct {
    GVariant *box, *value;
    const char *id;
    TarnKey digest;
} Row;

typedef struct {
    const TarnParam *table;
    GVariant *value;
    Row *rows;
    size_t count;
    TarnKey digest;
} Survey;

static GMutex lock;

/* The table that was made last, and what from. Asking it for each row would miss the processor's
 * cache each time. */
static GVariant *made, **made_boxes;

GVariant *tarn_table_new(GVariant *const *boxes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(boxes[i], 1); /* GLib would miss the cache on each in turn */
    GVariant *table = g_variant_ref_sink(g_variant_new_array(G_VARIANT_TYPE_VARIANT, boxes, count));
    if (count < LEAST_REMEMBERED_ROWS)
        return table;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_clear_pointer(&made, g_variant_unref);
    g_free(made_boxes);
    made = g_variant_ref(table);
    made_boxes = g_memdup2(boxes, count * sizeof(GVariant *));
    return table;
}

static GVariant *box_of(GVariant *table, size_t count, size_t index)
{
    if (count >= LEAST_REMEMBERED_ROWS && table == made)
        return made_boxes[index];
    GVariant *box = g_variant_get_child_value(table, index);
    g_variant_unref(box);
    return box;
}

static void free_survey(Survey *survey)
{
    g_variant_unref(survey->value);
    g_free(survey->rows);
    g_free(survey);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, free_survey)

static bool check_row(const TarnParam *table, Row *row, GError **error)
{
    if (!(row->id = tarn_object_text(row->value, "id")))
        return tarn_fail(error, _("Each row of %s needs an id of its own."), table->key);
    for (size_t i = 0; i < tarn_value_length(row->value); i++) {
        const char *key = NULL;
        GVariant *cell = tarn_object_entry(row->value, i, &key);
        const TarnParam *column = table->columns;
        while (column->key && !g_str_equal(column->key, key))
            column++;
        if (!column->key && !g_str_equal(key, "id"))
            return tarn_fail(error, _("%s has no column “%s”. Remove it from row %s."), table->key,
                             key, row->id);
        if (column->key && !tarn_param_check(column, cell, error)) {
            g_prefix_error(error, _("In row %s of %s, "), row->id, table->key);
            return false;
        }
    }
    row->digest = tarn_value_digest(row->value);
    return true;
}

static bool has_unique_ids(const Survey *survey, GError **error)
{
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < survey->count; i++)
        if (!g_hash_table_add(ids, (char *)survey->rows[i].id))
            return tarn_fail(error, _("Each row of %s needs an id of its own."),
                             survey->table->key);
    return true;
}

static GHashTable *rows_by_address(const Survey *survey)
{
    GHashTable *rows = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < survey->count; i++)
        g_hash_table_insert(rows, survey->rows[i].box, &survey->rows[i]);
    return rows;
}

static Survey *survey_table(const TarnParam *table, GVariant *value, const Survey *like,
                            GError **error)
{
    size_t count = tarn_value_length(value);
    g_autoptr(Survey) survey = g_new(Survey, 1);
    *survey = (Survey){table, g_variant_ref(value), g_new(Row, count), count};
    bool same_ids = like && like->count == count;
    g_autoptr(GHashTable) moved = like && !same_ids ? rows_by_address(like) : NULL;
    g_autofree TarnKey *digests = g_new(TarnKey, count + 1);
    for (size_t i = 0; i < count; i++) {
        Row *row = &survey->rows[i];
        row->box = box_of(value, count, i);
        const Row *old = moved  ? g_hash_table_lookup(moved, row->box)
                         : like ? &like->rows[i]
                                : NULL;
        row->value = old && old->box == row->box ? old->value : tarn_list_get(value, i);
        if (old && old->value == row->value)
            *row = (Row){row->box, old->value, old->id, old->digest};
        else if (!check_row(table, row, error))
            return NULL;
        same_ids = same_ids && old && (old->id == row->id || g_str_equal(old->id, row->id));
        digests[i] = row->digest;
    }
    survey->digest = tarn_key_add((TarnKey){0}, digests, count * sizeof *digests);
    return same_ids || has_unique_ids(survey, error) ? g_steal_pointer(&survey) : NULL;
}

static bool shares_an_end(const Survey *survey, GVariant *value)
{
    return survey->rows[0].value == tarn_list_get(value, 0) ||
           survey->rows[survey->count - 1].value ==
               tarn_list_get(value, tarn_value_length(value) - 1);
}

bool tarn_table_check(const TarnParam *table, GVariant *value, TarnKey *digest, GError **error)
{
    static GQueue latest = G_QUEUE_INIT;
    if (tarn_value_length(value) > TARN_MOST_TABLE_ROWS)
        return tarn_fail(error, _("%s has over %d rows. Share them among several nodes."),
                         table->key, TARN_MOST_TABLE_ROWS);
    if (tarn_value_length(value) < LEAST_REMEMBERED_ROWS) {
        g_autoptr(Survey) survey = survey_table(table, value, NULL, error);
        *digest = survey ? survey->digest : (TarnKey){0};
        return survey != NULL;
    }
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    const Survey *like = NULL;
    Survey *survey = NULL;
    for (GList *link = latest.head; link && !survey; link = link->next) {
        Survey *known = link->data;
        survey = known->table == table && known->value == value ? known : NULL;
        like = !like && known->table == table && shares_an_end(known, value) ? known : like;
    }
    if (survey)
        g_queue_remove(&latest, survey);
    else if (!(survey = survey_table(table, value, like, error)))
        return false;
    g_queue_push_head(&latest, survey);
    if (latest.length > REMEMBERED)
        free_survey(g_queue_pop_tail(&latest));
    *digest = survey->digest;
    return true;
}
