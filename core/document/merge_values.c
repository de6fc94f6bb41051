#include "core/document/merge_values.h"

bool values_match(GVariant *a, GVariant *b)
{
    return a && b ? tarn_value_equal(a, b) : a == b;
}

static GVariant *kept(GVariant *value)
{
    return value ? g_variant_ref_sink(value) : NULL;
}

void merge_note_conflict(ValueMerge *merge, GVariant *theirs)
{
    GVariantBuilder path = TARN_LIST_BUILDER;
    for (guint i = 0; i < merge->path->len; i++)
        tarn_list_add(&path, g_variant_new_string(merge->path->pdata[i]));
    GVariantBuilder conflict = TARN_OBJECT_BUILDER;
    tarn_object_add(&conflict, "path", g_variant_builder_end(&path));
    tarn_object_add(&conflict, "theirs", theirs);
    g_ptr_array_add(merge->conflicts, kept(g_variant_builder_end(&conflict)));
}

static GVariant *merge_member(ValueMerge *merge, const char *key, GVariant *base, GVariant *ours,
                              GVariant *theirs)
{
    g_ptr_array_add(merge->path, (char *)key);
    GVariant *merged = merge_values(merge, base, ours, theirs);
    g_ptr_array_set_size(merge->path, (int)merge->path->len - 1);
    return merged;
}

static GVariant *merge_objects(ValueMerge *merge, GVariant *base, GVariant *ours, GVariant *theirs)
{
    GVariantBuilder merged = TARN_OBJECT_BUILDER;
    size_t our_count = tarn_value_length(ours);
    for (size_t i = 0; i < our_count + tarn_value_length(theirs); i++) {
        const char *key = NULL;
        tarn_object_entry(i < our_count ? ours : theirs, i < our_count ? i : i - our_count, &key);
        if (i >= our_count && tarn_object_get(ours, key))
            continue;
        g_autoptr(GVariant) member =
            merge_member(merge, key, tarn_object_get(base, key), tarn_object_get(ours, key),
                         tarn_object_get(theirs, key));
        tarn_object_add(&merged, key, member);
    }
    return kept(g_variant_builder_end(&merged));
}

static const char *id_at(GVariant *rows, size_t index)
{
    return tarn_object_text(tarn_list_get(rows, index), "id");
}

/* NULL unless each member is a row with an id of its own. */
static GHashTable *index_rows(GVariant *rows)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    if (rows && !tarn_value_is_list(rows))
        return NULL;
    for (size_t i = 0; i < tarn_value_length(rows); i++)
        if (!id_at(rows, i) ||
            !g_hash_table_insert(by_id, (char *)id_at(rows, i), tarn_list_get(rows, i)))
            return NULL;
    return g_steal_pointer(&by_id);
}

static bool keeps_order(GVariant *base, GHashTable *in_base, GVariant *side, GHashTable *in_side)
{
    for (size_t i = 0, k = 0; i < tarn_value_length(side); i++) {
        if (!g_hash_table_contains(in_base, id_at(side, i)))
            continue;
        while (!g_hash_table_contains(in_side, id_at(base, k)))
            k++;
        if (!g_str_equal(id_at(base, k++), id_at(side, i)))
            return false;
    }
    return true;
}

/* The ids of first in their order, and those that only second has, each after its predecessor. */
static GQueue *interleave(GVariant *first, GVariant *second)
{
    GQueue *order = g_queue_new();
    g_autoptr(GHashTable) links = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < tarn_value_length(first); i++) {
        g_queue_push_tail(order, (char *)id_at(first, i));
        g_hash_table_insert(links, order->tail->data, order->tail);
    }
    GList *last = NULL;
    for (size_t i = 0; i < tarn_value_length(second); i++) {
        GList *link = g_hash_table_lookup(links, id_at(second, i));
        if (!link)
            g_queue_insert_after(order, last, (char *)id_at(second, i));
        last = link ? link : last ? last->next : order->head;
    }
    return order;
}

static GVariant *merge_rows(ValueMerge *merge, GVariant *base, GVariant *ours, GVariant *theirs)
{
    g_autoptr(GHashTable) in_base = index_rows(base);
    g_autoptr(GHashTable) in_ours = index_rows(ours);
    g_autoptr(GHashTable) in_theirs = index_rows(theirs);
    if (!in_base || !in_ours || !in_theirs)
        return NULL;
    g_autoptr(GQueue) order =
        keeps_order(base, in_base, theirs, in_theirs) || !keeps_order(base, in_base, ours, in_ours)
            ? interleave(ours, theirs)
            : interleave(theirs, ours);
    GVariantBuilder merged = TARN_LIST_BUILDER;
    for (GList *id = order->head; id; id = id->next) {
        g_autoptr(GVariant) row = merge_member(
            merge, id->data, g_hash_table_lookup(in_base, id->data),
            g_hash_table_lookup(in_ours, id->data), g_hash_table_lookup(in_theirs, id->data));
        tarn_list_add(&merged, row);
    }
    return kept(g_variant_builder_end(&merged));
}

/* What a side did to a list with no ids: for each of base's members, where it is now. Members that
 * stand unchanged are matched first, and those between them then count as moved, in order. */
typedef struct {
    GVariant *list;
    gssize *places; /* -1 if removed */
} Alignment;

static Alignment align(GVariant *base, GVariant *side)
{
    size_t count = tarn_value_length(base);
    size_t length = tarn_value_length(side);
    Alignment found = {side, g_new(gssize, count + 1)};
    for (size_t i = 0, next = 0; i < count; i++) {
        size_t k = next;
        while (k < length && !tarn_value_equal(tarn_list_get(base, i), tarn_list_get(side, k)))
            k++;
        found.places[i] = k < length ? (gssize)k : -1;
        next = k < length ? k + 1 : next;
    }
    found.places[count] = (gssize)length;
    gssize last = -1;
    for (size_t i = 0; i < count; i++) {
        size_t anchor = i;
        while (found.places[anchor] < 0)
            anchor++;
        if (anchor > i && last + 1 < found.places[anchor])
            found.places[i] = last + 1;
        last = MAX(last, found.places[i]);
    }
    return found;
}

static GVariant *merge_places(GVariant *base, GVariant *ours, GVariant *theirs)
{
    Alignment sides[] = {align(base, ours), align(base, theirs)};
    g_auto(GVariantBuilder) merged = TARN_LIST_BUILDER;
    gssize next[2] = {0};
    bool clean = true;
    for (size_t i = 0; i <= tarn_value_length(base); i++) {
        GVariant *now[2] = {NULL};
        GVariant *added = NULL;
        for (int s = 0; s < 2; s++) {
            for (; next[s] < sides[s].places[i]; next[s]++) {
                GVariant *place = tarn_list_get(sides[s].list, (size_t)next[s]);
                tarn_list_add(&merged, s && values_match(place, added) ? NULL : place);
                added = place;
            }
            if (sides[s].places[i] >= 0 && i < tarn_value_length(base))
                now[s] = tarn_list_get(sides[s].list, (size_t)next[s]++);
        }
        GVariant *was = i < tarn_value_length(base) ? tarn_list_get(base, i) : NULL;
        clean &=
            values_match(was, now[0]) || values_match(was, now[1]) || values_match(now[0], now[1]);
        tarn_list_add(&merged, now[values_match(was, now[0])]);
    }
    g_free(sides[0].places);
    g_free(sides[1].places);
    return clean ? kept(g_variant_builder_end(&merged)) : NULL;
}

GVariant *merge_values(ValueMerge *merge, GVariant *base, GVariant *ours, GVariant *theirs)
{
    if (values_match(base, theirs) || values_match(ours, theirs))
        return kept(ours);
    if (values_match(base, ours))
        return kept(theirs);
    if (tarn_value_is_object(ours) && tarn_value_is_object(theirs))
        return merge_objects(merge, base, ours, theirs);
    GVariant *merged = NULL;
    if (tarn_value_is_list(ours) && tarn_value_is_list(theirs) &&
        (!base || tarn_value_is_list(base)))
        merged = merge->holds_places(merge->path, merge->data)
                     ? merge_places(base, ours, theirs)
                     : merge_rows(merge, base, ours, theirs);
    if (merged)
        return merged;
    merge_note_conflict(merge, theirs);
    return kept(ours);
}

static size_t find_row(GVariant *rows, const char *id)
{
    size_t index = 0;
    while (index < tarn_value_length(rows) && g_strcmp0(id_at(rows, index), id) != 0)
        index++;
    return index;
}

static const char *step_of(GVariant *path, size_t depth)
{
    GVariant *step = tarn_list_get(path, depth);
    return tarn_value_is_text(step) ? g_variant_get_string(step, NULL) : "";
}

static GVariant *member_of(GVariant *value, const char *key)
{
    if (!tarn_value_is_list(value))
        return tarn_object_get(value, key);
    size_t index = find_row(value, key);
    return index < tarn_value_length(value) ? tarn_list_get(value, index) : NULL;
}

GVariant *value_at_path(GVariant *value, GVariant *path)
{
    for (size_t depth = 0; depth < tarn_value_length(path); depth++)
        value = member_of(value, step_of(path, depth));
    return value;
}

GVariant *value_with_path(GVariant *value, GVariant *path, size_t depth, GVariant *replacement)
{
    if (depth == tarn_value_length(path))
        return replacement;
    const char *key = step_of(path, depth);
    GVariant *member = value_with_path(member_of(value, key), path, depth + 1, replacement);
    return tarn_value_is_list(value)
               ? tarn_list_with(value, find_row(value, key), member)
               : tarn_object_with(tarn_value_is_object(value) ? value : NULL, key, member);
}
