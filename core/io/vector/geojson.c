/* Reading GeoJSON (RFC 7946), with the older member `crs` that GIS programs still write. */
#include "core/io/vector/drawing.h"

#include <string.h>

/* One feature's geometry, on its way into the drawing. */
typedef struct {
    TarnDrawing *drawing;
    const char *id;
    GVariant *attributes;
    guint parts;
    bool has_area;
} Feature;

static size_t list_length(GVariant *list)
{
    return tarn_value_is_list(list) ? tarn_value_length(list) : 0;
}

static bool read_position(const Feature *feature, GVariant *json, double at[3], GError **error)
{
    for (size_t axis = 0; axis < 3; axis++) {
        GVariant *number = axis < list_length(json) ? tarn_list_get(json, axis) : NULL;
        at[axis] = tarn_value_is_number(number) ? tarn_value_as_number(number) : NAN;
    }
    return (fabs(at[0]) < 1e12 && fabs(at[1]) < 1e12 && !(fabs(at[2]) > 1e12)) ||
           tarn_fail(error,
                     _("feature %s has a position that is not [x, y] or [x, y, z] in numbers"),
                     feature->id);
}

static char *next_id(Feature *feature)
{
    return feature->parts++ ? g_strdup_printf("%s.%u", feature->id, feature->parts)
                            : g_strdup(feature->id);
}

static guint kind_for(TarnDrawing *drawing, GVariant *attributes)
{
    g_autoptr(GVariant) turned = g_variant_ref_sink(tarn_object_with(attributes, "rotation", NULL));
    g_autoptr(GVariant) shared = g_variant_ref_sink(tarn_object_with(turned, "scale", NULL));
    GVariant *kept = drawing->drawn_in == TARN_DRAWN_IN_WORLD_METRES ? shared : attributes;
    g_autofree char *json = tarn_json_print(kept);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(drawing->kinds, json));
    if (number)
        return number - 1;
    const char *name = tarn_object_text(kept, "kind");
    number = tarn_shapes_add_kind(drawing->points, name ? name : "point", NULL, kept);
    g_hash_table_insert(drawing->kinds, g_steal_pointer(&json), GUINT_TO_POINTER(number + 1));
    return number;
}

static void read_floats(GVariant *list, float *floats, size_t count)
{
    double numbers[4];
    for (size_t i = 0; tarn_value_as_numbers(list, numbers, count) && i < count; i++)
        floats[i] = (float)CLAMP(numbers[i], -1e6, 1e6);
}

static bool add_point(Feature *feature, GVariant *json, GError **error)
{
    TarnInstance point = TARN_PLAIN_INSTANCE;
    if (!tarn_drawing_check_size(feature->drawing, 1, error) ||
        !read_position(feature, json, point.at, error))
        return false;
    g_autofree char *id = next_id(feature);
    guint64 number = 0;
    point.id = g_ascii_string_to_unsigned(id, 10, 0, G_MAXUINT32, &number, NULL) ? (uint32_t)number
                                                                                 : g_str_hash(id);
    point.kind = kind_for(feature->drawing, feature->attributes);
    read_floats(tarn_object_get(feature->attributes, "rotation"), point.rotation, 4);
    read_floats(tarn_object_get(feature->attributes, "scale"), point.scale, 3);
    tarn_shapes_add_instance(feature->drawing->points, &point);
    return true;
}

static bool add_line(Feature *feature, GVariant *json, GError **error)
{
    if (!tarn_drawing_check_size(feature->drawing, list_length(json), error))
        return false;
    g_autofree TarnKnot *knots = g_new0(TarnKnot, list_length(json) + 1);
    guint count = 0;
    bool draped = false;
    for (size_t i = 0; i < list_length(json); i++) {
        double *at = knots[count].at;
        if (!read_position(feature, tarn_list_get(json, i), at, error))
            return false;
        draped |= isnan(at[2]) != 0;
        count += !count || at[0] != knots[count - 1].at[0] || at[1] != knots[count - 1].at[1];
    }
    for (guint i = 0; draped && i < count; i++)
        knots[i].at[2] = 0;
    feature->drawing->skipped += count < 2;
    if (count < 2)
        return true;
    g_autofree char *id = next_id(feature);
    tarn_shapes_add_path(feature->drawing->paths, id, feature->attributes, knots, count)->draped =
        draped;
    return true;
}

static bool add_polygon(Feature *feature, GVariant *json, GError **error)
{
    for (size_t r = 0; r < list_length(json); r++) {
        GVariant *ring = tarn_list_get(json, r);
        guint count = (guint)list_length(ring);
        if (!tarn_drawing_check_size(feature->drawing, count, error))
            return false;
        g_autofree TarnCorner *corners = g_new0(TarnCorner, count + 1);
        for (guint i = 0; i < count; i++) {
            double at[3];
            if (!read_position(feature, tarn_list_get(ring, i), at, error))
                return false;
            corners[i] = (TarnCorner){at[0], at[1]};
        }
        bool closed =
            count && corners[0].x == corners[count - 1].x && corners[0].y == corners[count - 1].y;
        if (count - closed < 3) {
            feature->drawing->skipped++;
            if (r == 0)
                break;
            continue;
        }
        if (!feature->has_area)
            tarn_shapes_add_area(feature->drawing->areas, feature->id, feature->attributes);
        feature->has_area = true;
        tarn_shapes_add_ring(feature->drawing->areas, corners, count, r > 0);
    }
    return true;
}

static bool add_geometry(Feature *feature, GVariant *geometry, GError **error)
{
    static const struct {
        const char *type;
        bool (*add)(Feature *, GVariant *, GError **);
    } types[] = {{"Point", add_point}, {"LineString", add_line}, {"Polygon", add_polygon}};
    const char *type = tarn_object_text(geometry, "type");
    bool collection = g_strcmp0(type, "GeometryCollection") == 0;
    GVariant *list = tarn_object_get(geometry, collection ? "geometries" : "coordinates");
    if (!type || !tarn_value_is_list(list))
        return tarn_fail(error, _("feature %s lacks its geometry's “type” or “coordinates”"),
                         feature->id);
    bool several = g_str_has_prefix(type, "Multi");
    bool (*add)(Feature *, GVariant *, GError **) = collection ? add_geometry : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_str_equal(type + (several ? strlen("Multi") : 0), types[i].type))
            add = types[i].add;
    if (!add)
        return tarn_fail(error, _("feature %s has the unknown type “%s”"), feature->id, type);
    if (!several && !collection)
        return !list_length(list) || add(feature, list, error);
    for (size_t i = 0; i < list_length(list); i++)
        if (!add(feature, tarn_list_get(list, i), error))
            return false;
    return true;
}

bool tarn_drawing_add_geometry(TarnDrawing *drawing, GVariant *geometry, const char *id,
                               GVariant *attributes, GError **error)
{
    g_autoptr(GVariant) none = g_variant_ref_sink(tarn_object_with(NULL, "", NULL));
    Feature feature = {drawing, id, tarn_value_is_object(attributes) ? attributes : none};
    return add_geometry(&feature, geometry, error);
}

static bool add_feature(TarnDrawing *drawing, GVariant *json, size_t index, GError **error)
{
    GVariant *given = tarn_object_get(json, "id");
    g_autofree char *id = tarn_value_is_text(given)     ? g_variant_dup_string(given, NULL)
                          : tarn_value_is_number(given) ? tarn_json_print(given)
                                                        : g_strdup_printf("%zu", index + 1);
    GVariant *geometry = tarn_object_get(json, "geometry");
    if (geometry && !tarn_value_is_object(geometry)) {
        drawing->skipped++;
        return true;
    }
    return tarn_drawing_add_geometry(drawing, geometry ? geometry : json, id,
                                     tarn_object_get(json, "properties"), error);
}

static bool read_crs(TarnDrawing *drawing, GVariant *json, GError **error)
{
    GVariant *crs = tarn_object_get(json, "crs");
    const char *name = tarn_object_text(tarn_object_get(crs, "properties"), "name");
    GVariant *code = tarn_object_get(tarn_object_get(crs, "properties"), "code");
    name = name ? name : tarn_object_text(json, "crs");
    if (g_strcmp0(tarn_object_text(json, "units"), "world metres") == 0) {
        drawing->drawn_in = TARN_DRAWN_IN_WORLD_METRES;
        return true;
    }
    drawing->drawn_in = TARN_DRAWN_IN_DEGREES_IF_THEY_FIT;
    if (!name && !tarn_value_is_object(crs))
        return true;
    drawing->drawn_in = TARN_DRAWN_IN_CRS;
    if (name && g_str_has_suffix(name, "CRS84"))
        return tarn_crs_parse(TARN_DEGREES, &drawing->crs, error);
    g_autofree char *upper = g_ascii_strup(name ? name : "", -1);
    const char *number = strstr(upper, "EPSG") ? strrchr(g_strdelimit(upper, "/", ':'), ':') : NULL;
    if (!number && !tarn_value_is_number(code))
        return tarn_fail(error, _("its “crs” is not an EPSG number. Save it again in WGS 84"));
    g_autofree char *text = number ? g_strconcat("EPSG:", number + 1, NULL)
                                   : g_strdup_printf("EPSG:%.0f", tarn_value_as_number(code));
    return tarn_crs_parse(text, &drawing->crs, error);
}

bool tarn_drawing_add_geojson(TarnDrawing *drawing, GVariant *json, GError **error)
{
    GVariant *features = tarn_value_is_list(json) ? json : tarn_object_get(json, "features");
    if (!tarn_value_is_list(features) && !tarn_object_get(json, "geometry") &&
        !tarn_object_get(json, "coordinates") && !tarn_object_get(json, "geometries"))
        return tarn_fail(error, _("it is JSON, but has no GeoJSON “features” or “geometry”"));
    if (!read_crs(drawing, json, error))
        return false;
    if (!tarn_value_is_list(features))
        return add_feature(drawing, json, 0, error);
    for (size_t i = 0; i < list_length(features); i++)
        if (!add_feature(drawing, tarn_list_get(features, i), i, error))
            return false;
    return true;
}
