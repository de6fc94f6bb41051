#include "core/geometry/stored.h"

enum { KNOT_NUMBERS = 12 };

bool tarn_product_is_storable(const TarnResource *product)
{
    return product->free_data == (GDestroyNotify)tarn_shapes_free &&
           ((const TarnShapes *)product->data)->type != TARN_DATA_POINTS;
}

static GVariant *store_knot(const TarnKnot *k)
{
    double numbers[KNOT_NUMBERS] = {k->at[0],     k->at[1],     k->at[2],    k->before[0],
                                    k->before[1], k->before[2], k->after[0], k->after[1],
                                    k->after[2],  k->width_m,   k->bank_deg, k->falloff_m};
    return tarn_value_numbers(numbers, KNOT_NUMBERS);
}

static GVariant *store_ring(const TarnShapes *areas, const TarnRing *ring)
{
    GVariantBuilder corners = TARN_LIST_BUILDER;
    for (guint i = 0; i < ring->count; i++) {
        TarnCorner corner = tarn_ring_corners(areas, ring)[i];
        tarn_list_add(&corners, tarn_value_numbers((double[]){corner.x, corner.y}, 2));
    }
    GVariantBuilder stored = TARN_OBJECT_BUILDER;
    tarn_object_add(&stored, "hole", g_variant_new_boolean(ring->hole));
    tarn_object_add(&stored, "corners", g_variant_builder_end(&corners));
    return g_variant_builder_end(&stored);
}

GVariant *tarn_shapes_store(const TarnShapes *shapes)
{
    bool paths = shapes->type == TARN_DATA_PATHS;
    GVariantBuilder features = TARN_LIST_BUILDER;
    for (guint i = 0; i < shapes->features->len; i++) {
        const TarnFeature *feature = tarn_shapes_feature(shapes, i);
        GVariantBuilder parts = TARN_LIST_BUILDER;
        for (guint k = 0; k < feature->count; k++)
            tarn_list_add(&parts, paths ? store_knot(&tarn_path_knots(shapes, feature)[k])
                                        : store_ring(shapes, &tarn_area_rings(shapes, feature)[k]));
        GVariantBuilder stored = TARN_OBJECT_BUILDER;
        tarn_object_add_text(&stored, "id", feature->id);
        tarn_object_add(&stored, "attributes", feature->attributes);
        tarn_object_add_number(&stored, "footing", feature->footing);
        tarn_object_add(&stored, "draped", g_variant_new_boolean(feature->draped));
        tarn_object_add(&stored, "parts", g_variant_builder_end(&parts));
        tarn_list_add(&features, g_variant_builder_end(&stored));
    }
    GVariantBuilder all = TARN_OBJECT_BUILDER;
    tarn_object_add(&all, tarn_data_type_name(shapes->type), g_variant_builder_end(&features));
    return g_variant_builder_end(&all);
}

/* Metres, far beyond any world's but not so far that sums of them overflow. */
static bool read_metres(GVariant *list, double *numbers, size_t count)
{
    bool sound = tarn_value_as_numbers(list, numbers, count);
    for (size_t i = 0; sound && i < count; i++)
        sound = fabs(numbers[i]) < 1e15;
    return sound;
}

static TarnFeature *restore_path(TarnShapes *paths, const char *id, GVariant *attributes,
                                 GVariant *parts)
{
    guint count = (guint)tarn_value_length(parts);
    g_autofree TarnKnot *knots = g_new(TarnKnot, count);
    for (guint i = 0; i < count; i++) {
        double n[KNOT_NUMBERS];
        if (!read_metres(tarn_list_get(parts, i), n, KNOT_NUMBERS))
            return NULL;
        knots[i] = (TarnKnot){{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, {n[6], n[7], n[8]},
                              (float)n[9],        (float)n[10],       (float)n[11]};
    }
    return count < 2 ? NULL : tarn_shapes_add_path(paths, id, attributes, knots, count);
}

static TarnFeature *restore_area(TarnShapes *areas, const char *id, GVariant *attributes,
                                 GVariant *parts)
{
    TarnFeature *area = tarn_shapes_add_area(areas, id, attributes);
    for (size_t r = 0; r < tarn_value_length(parts); r++) {
        GVariant *list = tarn_object_get(tarn_list_get(parts, r), "corners");
        if (!tarn_value_is_list(list))
            return NULL;
        guint count = (guint)tarn_value_length(list);
        g_autofree TarnCorner *corners = g_new(TarnCorner, count);
        for (guint i = 0; i < count; i++) {
            double xy[2];
            if (!read_metres(tarn_list_get(list, i), xy, 2))
                return NULL;
            corners[i] = (TarnCorner){xy[0], xy[1]};
        }
        GVariant *hole = tarn_object_get(tarn_list_get(parts, r), "hole");
        tarn_shapes_add_ring(areas, corners, count, r > 0 && tarn_value_as_number(hole) != 0);
    }
    return area;
}

TarnShapes *tarn_shapes_restore(GVariant *stored)
{
    TarnDataType type = tarn_object_get(stored, "paths") ? TARN_DATA_PATHS : TARN_DATA_AREAS;
    GVariant *features = tarn_object_get(stored, tarn_data_type_name(type));
    if (!tarn_value_is_list(features))
        return NULL;
    g_autoptr(TarnShapes) shapes = tarn_shapes_new(type);
    for (size_t i = 0; i < tarn_value_length(features); i++) {
        GVariant *one = tarn_list_get(features, i);
        GVariant *attributes = tarn_object_get(one, "attributes");
        GVariant *parts = tarn_object_get(one, "parts");
        TarnFeature *feature = tarn_value_is_object(attributes) && tarn_value_is_list(parts)
                                   ? (type == TARN_DATA_PATHS ? restore_path : restore_area)(
                                         shapes, tarn_object_text(one, "id"), attributes, parts)
                                   : NULL;
        if (!feature)
            return NULL;
        double footing = tarn_value_as_number(tarn_object_get(one, "footing"));
        feature->footing = (TarnFooting)CLAMP(footing, TARN_ON_GROUND, TARN_IN_TUNNEL);
        feature->draped = tarn_value_as_number(tarn_object_get(one, "draped")) != 0;
    }
    return g_steal_pointer(&shapes);
}
