/* Where two versions of some shapes differ. Their order counts, since later ones may cover. */
#include "core/geometry/shapes.h"

#include <string.h>

static bool same_knots(const TarnKnot *a, const TarnKnot *b, guint count)
{
    for (guint i = 0; i < count; i++)
        if (memcmp(&a[i], &b[i], offsetof(TarnKnot, falloff_m) + sizeof(float)) != 0)
            return false;
    return true;
}

static bool same_feature(const TarnShapes *old, guint before, const TarnShapes *now, guint after)
{
    const TarnFeature *a = tarn_shapes_feature(old, before);
    const TarnFeature *b = tarn_shapes_feature(now, after);
    if (a->count != b->count || a->footing != b->footing || a->draped != b->draped ||
        !tarn_value_equal(a->attributes, b->attributes))
        return false;
    if (old->type == TARN_DATA_PATHS)
        return same_knots(tarn_path_knots(old, a), tarn_path_knots(now, b), a->count);
    for (guint i = 0; i < a->count; i++) {
        const TarnRing *mine = &tarn_area_rings(old, a)[i];
        const TarnRing *theirs = &tarn_area_rings(now, b)[i];
        if (mine->count != theirs->count || mine->hole != theirs->hole ||
            memcmp(tarn_ring_corners(old, mine), tarn_ring_corners(now, theirs),
                   mine->count * sizeof(TarnCorner)) != 0)
            return false;
    }
    return true;
}

static bool same_instance(const TarnShapes *old, guint before, const TarnShapes *now, guint after)
{
    const TarnInstance *a = tarn_shapes_instance(old, before);
    const TarnInstance *b = tarn_shapes_instance(now, after);
    const TarnKind *mine = tarn_shapes_kind(old, a->kind);
    const TarnKind *theirs = tarn_shapes_kind(now, b->kind);
    return memcmp(a, b, offsetof(TarnInstance, kind)) == 0 &&
           g_strcmp0(mine->name, theirs->name) == 0 &&
           (mine->mesh && theirs->mesh ? tarn_key_equal(&mine->mesh->digest, &theirs->mesh->digest)
                                       : mine->mesh == theirs->mesh) &&
           tarn_value_equal(mine->attributes, theirs->attributes);
}

static void add_box(const TarnShapes *shapes, guint index, GArray *boxes)
{
    if (shapes->type == TARN_DATA_POINTS) {
        const double *at = tarn_shapes_instance(shapes, index)->at;
        TarnBox box = tarn_box_around(at[0], at[1], 0);
        g_array_append_val(boxes, box);
        return;
    }
    const TarnFeature *feature = tarn_shapes_feature(shapes, index);
    double falloff_m = 0;
    for (guint i = 0; shapes->type == TARN_DATA_PATHS && i < feature->count; i++)
        falloff_m = MAX(falloff_m, tarn_path_knots(shapes, feature)[i].falloff_m);
    TarnBox box = tarn_box_grow(feature->bounds, falloff_m);
    g_array_append_val(boxes, box);
}

static guint name_of(const TarnShapes *shapes, guint index)
{
    if (shapes->type == TARN_DATA_POINTS)
        return tarn_shapes_instance(shapes, index)->id;
    const char *id = tarn_shapes_feature(shapes, index)->id;
    return id ? g_str_hash(id) : 0;
}

static bool same_name(const TarnShapes *old, guint before, const TarnShapes *now, guint after)
{
    return old->type == TARN_DATA_POINTS ? name_of(old, before) == name_of(now, after)
                                         : !g_strcmp0(tarn_shapes_feature(old, before)->id,
                                                      tarn_shapes_feature(now, after)->id);
}

/* Each plus one. */
static GHashTable *places_by_name(const TarnShapes *shapes, guint count)
{
    GHashTable *places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < count; i++)
        g_hash_table_insert(places, GUINT_TO_POINTER(name_of(shapes, i)), GUINT_TO_POINTER(i + 1));
    return places;
}

bool tarn_shapes_compare(const void *before, const void *after, GArray *boxes)
{
    const TarnShapes *old = before;
    const TarnShapes *now = after;
    if (old->type != now->type)
        return false;
    bool points = old->type == TARN_DATA_POINTS;
    guint old_count = points ? old->instances->len : old->features->len;
    guint count = points ? now->instances->len : now->features->len;
    g_autoptr(GHashTable) old_places = NULL; /* made only if the order slips */
    guint next = 0;
    for (guint i = 0; i < count; i++) {
        guint match = next;
        if (match < old_count && !same_name(old, match, now, i)) {
            old_places = old_places ? old_places : places_by_name(old, old_count);
            match = GPOINTER_TO_UINT(
                        g_hash_table_lookup(old_places, GUINT_TO_POINTER(name_of(now, i)))) -
                    1;
        }
        bool found = match >= next && match < old_count;
        bool same = found && (points ? same_instance : same_feature)(old, match, now, i);
        for (; found && next < match + !same; next++)
            add_box(old, next, boxes);
        next += same;
        if (!same)
            add_box(now, i, boxes);
    }
    for (; next < old_count; next++)
        add_box(old, next, boxes);
    return true;
}
