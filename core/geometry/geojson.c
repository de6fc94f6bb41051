#include "core/geometry/geojson.h"

#include "core/base/new_file.h"
#include "core/geometry/bezier.h"

static const double spacing_m = 4.99; /* still within 5 m once rounded */

void tarn_append_decimal(GString *text, double number, int decimals)
{
    char digits[32];
    char *start = digits + sizeof digits;
    double scaled = fabs(number);
    for (int i = 0; i < decimals; i++)
        scaled *= 10;
    uint64_t left = scaled < 1e18 ? (uint64_t)llround(scaled) : 0;
    bool negative = number < 0 && left > 0;
    for (; decimals > 0 && left % 10 == 0; decimals--)
        left /= 10;
    for (int place = 0; left > 0 || place <= decimals; place++, left /= 10) {
        if (place == decimals && decimals > 0)
            *--start = '.';
        *--start = (char)('0' + left % 10);
    }
    if (negative)
        *--start = '-';
    g_string_append_len(text, start, digits + sizeof digits - start);
}

static void append_numbers(GString *text, const double *numbers, int count, int decimals)
{
    for (int i = 0; i < count; i++)
        tarn_append_decimal(g_string_append_c(text, i ? ',' : '['), numbers[i], decimals);
    g_string_append_c(text, ']');
}

static void append_value(GString *text, GVariant *value)
{
    g_autoptr(GVariant) held = g_variant_ref_sink(value);
    g_autofree char *json = tarn_json_print(held);
    g_string_append(text, json);
}

static GVariant *with_text(GVariant *object, const char *key, const char *text)
{
    return tarn_object_with(object, key, g_variant_new_take_string(g_utf8_make_valid(text, -1)));
}

static void append_path(GString *text, const TarnShapes *paths, const TarnFeature *path)
{
    const TarnKnot *knots = tarn_path_knots(paths, path);
    g_autoptr(GArray) stations = tarn_path_stations(knots, path->count, spacing_m);
    double width_m = 0;
    for (guint i = 0; i < stations->len; i++)
        width_m += g_array_index(stations, TarnStation, i).width_m / (double)stations->len;
    g_autoptr(GVariant) properties = g_variant_ref_sink(
        with_text(path->attributes, "structure", tarn_footings[path->footing].key));
    append_value(text, width_m > 0 && !tarn_object_get(properties, "width_m")
                           ? tarn_object_with(properties, "width_m",
                                              tarn_value_number(round(width_m * 100) / 100))
                           : properties);
    g_string_append(text, ", \"geometry\": {\"type\": \"LineString\", \"coordinates\": ");
    for (guint i = 0; i < stations->len; i++)
        append_numbers(g_string_append_c(text, i ? ',' : '['),
                       g_array_index(stations, TarnStation, i).at, 3, 3);
    g_string_append(text, "]}");
}

static void append_area(GString *text, const TarnShapes *areas, const TarnFeature *area)
{
    const TarnRing *rings = tarn_area_rings(areas, area);
    guint outlines = 0;
    for (guint r = 0; r < area->count; r++)
        outlines += !rings[r].hole;
    append_value(text, area->attributes);
    g_string_append_printf(text, ", \"geometry\": {\"type\": \"%s\", \"coordinates\": %s",
                           outlines > 1 ? "MultiPolygon" : "Polygon", outlines > 1 ? "[[" : "[");
    for (guint r = 0; r < area->count; r++) {
        const TarnCorner *corners = tarn_ring_corners(areas, &rings[r]);
        g_string_append(text, r == 0 ? "[" : rings[r].hole ? ",[" : "],[[");
        for (guint i = 0; rings[r].count && i <= rings[r].count; i++) {
            TarnCorner corner = corners[i % rings[r].count];
            append_numbers(g_string_append(text, i ? "," : ""), (double[]){corner.x, corner.y}, 2,
                           3);
        }
        g_string_append_c(text, ']');
    }
    g_string_append(text, outlines > 1 ? "]]}" : "]}");
}

static void begin_feature(GString *text, guint index)
{
    g_string_append(text, index ? ",\n" : "\n");
    g_string_append(text, "{\"type\": \"Feature\", \"id\": ");
}

static void append_points(GString *text, const TarnShapes *points)
{
    g_autoptr(GPtrArray) properties = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < points->kinds->len; i++) {
        const TarnKind *kind = tarn_shapes_kind(points, i);
        g_autoptr(GVariant) shared =
            g_variant_ref_sink(with_text(kind->attributes, "kind", kind->name));
        char *json = tarn_json_print(shared);
        json[strlen(json) - 1] = '\0'; /* each point adds its own */
        g_ptr_array_add(properties, json);
    }
    for (guint i = 0; i < points->instances->len; i++) {
        const TarnInstance *point = tarn_shapes_instance(points, i);
        const float *q = point->rotation;
        begin_feature(text, i);
        g_string_append_printf(text, "%u, \"properties\": %s, \"rotation\": ", point->id,
                               (char *)properties->pdata[point->kind]);
        append_numbers(text, (double[]){q[0], q[1], q[2], q[3]}, 4, 5);
        append_numbers(g_string_append(text, ", \"scale\": "),
                       (double[]){point->scale[0], point->scale[1], point->scale[2]}, 3, 3);
        g_string_append(text, "}, \"geometry\": {\"type\": \"Point\", \"coordinates\": ");
        append_numbers(text, point->at, 3, 3);
        g_string_append(text, "}}");
    }
}

GString *tarn_geojson_print(const TarnShapes *shapes)
{
    /* The member `units` tells an import that the numbers are not degrees. */
    GString *text = g_string_new(
        "{\"type\": \"FeatureCollection\", \"units\": \"world metres\", \"features\": [");
    for (guint i = 0; i < shapes->features->len; i++) {
        const TarnFeature *feature = tarn_shapes_feature(shapes, i);
        begin_feature(text, i);
        append_value(text, feature->id
                               ? g_variant_new_take_string(g_utf8_make_valid(feature->id, -1))
                               : tarn_value_number(i));
        g_string_append(text, ", \"properties\": ");
        (shapes->type == TARN_DATA_PATHS ? append_path : append_area)(text, shapes, feature);
        g_string_append_c(text, '}');
    }
    append_points(text, shapes);
    return g_string_append(text, "\n]}\n");
}

bool tarn_geojson_write(const TarnShapes *shapes, const char *path, GError **error)
{
    g_autoptr(GString) text = tarn_geojson_print(shapes);
    return tarn_file_replace(path, text->str, text->len, error);
}
