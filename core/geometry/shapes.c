#include "core/geometry/shapes.h"

#include "core/geometry/bezier.h"

const TarnChoice tarn_footings[] = {
    {"ground", N_("On the ground")}, {"bridge", N_("Bridge")}, {"tunnel", N_("Tunnel")}, {0}};

static void clear_feature(void *data)
{
    TarnFeature *feature = data;
    g_free(feature->id);
    g_variant_unref(feature->attributes);
}

static void clear_kind(void *data)
{
    TarnKind *kind = data;
    g_free(kind->name);
    g_clear_pointer(&kind->mesh, tarn_resource_unref);
    g_variant_unref(kind->attributes);
}

static GArray *new_list(guint item_bytes, GDestroyNotify clear)
{
    GArray *list = g_array_new(FALSE, FALSE, item_bytes);
    g_array_set_clear_func(list, clear);
    return list;
}

TarnShapes *tarn_shapes_new(TarnDataType type)
{
    TarnShapes shapes = {type,
                         new_list(sizeof(TarnFeature), clear_feature),
                         new_list(sizeof(TarnKnot), NULL),
                         new_list(sizeof(TarnRing), NULL),
                         new_list(sizeof(TarnCorner), NULL),
                         new_list(sizeof(TarnKind), clear_kind),
                         new_list(sizeof(TarnInstance), NULL)};
    return g_memdup2(&shapes, sizeof shapes);
}

void tarn_shapes_free(TarnShapes *shapes)
{
    g_array_unref(shapes->features);
    g_array_unref(shapes->knots);
    g_array_unref(shapes->rings);
    g_array_unref(shapes->corners);
    g_array_unref(shapes->kinds);
    g_array_unref(shapes->instances);
    g_clear_pointer(&shapes->index, tarn_box_index_free);
    g_free(shapes);
}

static GVariant *keep_attributes(GVariant *attributes)
{
    return g_variant_ref_sink(attributes ? attributes
                                         : g_variant_new_array(G_VARIANT_TYPE("{sv}"), NULL, 0));
}

static TarnFeature *add_feature(TarnShapes *shapes, const char *id, GVariant *attributes,
                                guint first)
{
    g_assert(!shapes->index);
    TarnFeature feature = {g_strdup(id), keep_attributes(attributes), first, .bounds = TARN_NO_BOX};
    g_array_append_val(shapes->features, feature);
    return &g_array_index(shapes->features, TarnFeature, shapes->features->len - 1);
}

TarnFeature *tarn_shapes_add_path(TarnShapes *paths, const char *id, GVariant *attributes,
                                  const TarnKnot *knots, guint count)
{
    g_assert(paths->type == TARN_DATA_PATHS && count >= 2);
    TarnFeature *path = add_feature(paths, id, attributes, paths->knots->len);
    path->count = count;
    for (guint i = 0; i + 1 < count; i++)
        path->bounds = tarn_box_union(path->bounds, tarn_span_bounds(&knots[i]));
    g_array_append_vals(paths->knots, knots, count);
    return path;
}

TarnFeature *tarn_shapes_add_area(TarnShapes *areas, const char *id, GVariant *attributes)
{
    g_assert(areas->type == TARN_DATA_AREAS);
    return add_feature(areas, id, attributes, areas->rings->len);
}

double tarn_ring_area_m2(const TarnCorner *corners, guint count)
{
    double twice = 0;
    for (guint i = 1; i + 1 < count; i++)
        twice += (corners[i].x - corners[0].x) * (corners[i + 1].y - corners[0].y) -
                 (corners[i + 1].x - corners[0].x) * (corners[i].y - corners[0].y);
    return twice / 2;
}

void tarn_shapes_add_ring(TarnShapes *areas, const TarnCorner *corners, guint count, bool hole)
{
    TarnFeature *area = &g_array_index(areas->features, TarnFeature, areas->features->len - 1);
    if (count > 1 && corners[0].x == corners[count - 1].x && corners[0].y == corners[count - 1].y)
        count--;
    g_array_append_vals(areas->rings, &(TarnRing){areas->corners->len, count, hole}, 1);
    area->count++;
    double signed_area = tarn_ring_area_m2(corners, count);
    bool reversed = hole ? signed_area > 0 : signed_area < 0;
    for (guint i = 0; i < count; i++) {
        TarnCorner corner = corners[reversed ? (count - i) % count : i];
        g_array_append_val(areas->corners, corner);
        area->bounds = tarn_box_union(area->bounds, tarn_box_around(corner.x, corner.y, 0));
    }
}

guint tarn_shapes_add_kind(TarnShapes *points, const char *name, TarnResource *mesh,
                           GVariant *attributes)
{
    TarnKind kind = {g_strdup(name), mesh ? tarn_resource_ref(mesh) : NULL,
                     keep_attributes(attributes)};
    g_array_append_val(points->kinds, kind);
    return points->kinds->len - 1;
}

void tarn_shapes_add_instance(TarnShapes *points, const TarnInstance *instance)
{
    g_assert(instance->kind < points->kinds->len);
    g_array_append_vals(points->instances, instance, 1);
}

TarnFeature *tarn_shapes_copy_feature(TarnShapes *shapes, const TarnShapes *from, guint feature)
{
    const TarnFeature *model = tarn_shapes_feature(from, feature);
    bool path = from->type == TARN_DATA_PATHS;
    TarnFeature *copy = add_feature(shapes, model->id, model->attributes,
                                    path ? shapes->knots->len : shapes->rings->len);
    if (path) {
        g_array_append_vals(shapes->knots, tarn_path_knots(from, model), model->count);
        copy->count = model->count;
        copy->bounds = model->bounds;
    }
    for (guint i = 0; !path && i < model->count; i++) {
        const TarnRing *ring = &tarn_area_rings(from, model)[i];
        tarn_shapes_add_ring(shapes, tarn_ring_corners(from, ring), ring->count, ring->hole);
    }
    copy->footing = model->footing;
    copy->draped = model->draped;
    return copy;
}

void tarn_shapes_append(TarnShapes *shapes, const TarnShapes *from)
{
    for (guint i = 0; i < from->features->len; i++)
        tarn_shapes_copy_feature(shapes, from, i);
    guint first_kind = shapes->kinds->len;
    for (guint i = 0; i < from->kinds->len; i++) {
        const TarnKind *kind = tarn_shapes_kind(from, i);
        tarn_shapes_add_kind(shapes, kind->name, kind->mesh, kind->attributes);
    }
    for (guint i = 0; i < from->instances->len; i++) {
        TarnInstance instance = *tarn_shapes_instance(from, i);
        instance.kind += first_kind;
        tarn_shapes_add_instance(shapes, &instance);
    }
}

static TarnBox place_of_instance(const void *points, guint number)
{
    const double *at = tarn_shapes_instance(points, number)->at;
    return tarn_box_around(at[0], at[1], 0);
}

static TarnBox bounds_of_feature(const void *shapes, guint number)
{
    return tarn_shapes_feature(shapes, number)->bounds;
}

TarnResource *tarn_shapes_seal(TarnShapes *shapes, TarnKey digest)
{
    bool points = shapes->type == TARN_DATA_POINTS;
    guint count = points ? shapes->instances->len : shapes->features->len;
    shapes->index =
        tarn_box_index_new_lazy(points ? place_of_instance : bounds_of_feature, shapes, count);

    enum { BYTES_OF_ATTRIBUTES = 400 }; /* a usual figure */
    size_t bytes = count * sizeof(TarnBox) + shapes->knots->len * sizeof(TarnKnot) +
                   shapes->features->len * (sizeof(TarnFeature) + BYTES_OF_ATTRIBUTES) +
                   shapes->corners->len * sizeof(TarnCorner) +
                   shapes->instances->len * sizeof(TarnInstance);
    for (guint i = 0; i < shapes->kinds->len; i++)
        bytes += tarn_shapes_kind(shapes, i)->mesh ? tarn_shapes_kind(shapes, i)->mesh->bytes : 0;
    TarnResource *resource =
        tarn_resource_new(digest, shapes, bytes, (GDestroyNotify)tarn_shapes_free);
    resource->compare = tarn_shapes_compare;
    return resource;
}

bool tarn_area_contains(const TarnShapes *areas, const TarnFeature *area, double x, double y)
{
    if (!tarn_box_touches(area->bounds, tarn_box_around(x, y, 0)))
        return false;
    int winding = 0;
    for (guint r = 0; r < area->count; r++) {
        const TarnRing *ring = &tarn_area_rings(areas, area)[r];
        const TarnCorner *corners = tarn_ring_corners(areas, ring);
        for (guint i = 0; i < ring->count; i++) {
            TarnCorner a = corners[i];
            TarnCorner b = corners[(i + 1) % ring->count];
            if ((a.y > y) != (b.y > y) && x < a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y))
                winding += b.y > a.y ? 1 : -1;
        }
    }
    return winding > 0;
}
