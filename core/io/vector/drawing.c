#include "core/io/vector/drawing.h"

#include "core/base/limits.h"
#include "core/base/new_file.h"
#include "core/io/read/one_file.h"
#include "core/io/vector/features.h"

#include <string.h>

void tarn_drawing_free(TarnDrawing *drawing)
{
    tarn_shapes_free(drawing->paths);
    tarn_shapes_free(drawing->areas);
    tarn_shapes_free(drawing->points);
    g_hash_table_unref(drawing->kinds);
    g_free(drawing);
}

bool tarn_check_drawn_points(size_t count, GError **error)
{
    return count <= TARN_MOST_DRAWN_POINTS ||
           tarn_fail(error, _("it has over %d points. Simplify it, or clip it to the world"),
                     TARN_MOST_DRAWN_POINTS);
}

bool tarn_drawing_check_size(const TarnDrawing *drawing, size_t more_points, GError **error)
{
    return tarn_check_drawn_points(more_points + drawing->paths->knots->len +
                                       drawing->areas->corners->len +
                                       drawing->points->instances->len,
                                   error);
}

static bool is_json(const char *path)
{
    return tarn_path_has_ending(path, ".geojson") || tarn_path_has_ending(path, ".json");
}

bool tarn_path_names_drawing(const char *path)
{
    static const char *const endings[] = {".geojson", ".geojsonl", ".svg", ".shp",
                                          ".shz",     ".shp.zip",  ".gpx", ".kml",
                                          ".kmz",     ".fgb",      ".dxf"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (tarn_path_has_ending(path, endings[i]))
            return true;
    if (tarn_path_has_ending(path, ".gpkg")) /* which can hold rasters instead */
        return !tarn_file_describe(path, &(TarnReadOptions){0}, &(TarnRasterInfo){0}, NULL);
    char start[4096] = {0};
    return is_json(path) && !tarn_path_has_ending(path, ".tarn.json") &&
           tarn_file_peek(path, start, sizeof start - 1, NULL) && !strstr(start, "\"tarn\"") &&
           (strstr(start, "\"Feature") || strstr(start, "\"coordinates\""));
}

typedef struct {
    TarnFeatureSink sink;
    TarnDrawing *drawing;
    guint count;
} Collector;

static bool collect(TarnFeatureSink *sink, const char *json, GVariant *attributes, GError **error)
{
    Collector *self = (Collector *)sink;
    g_autoptr(GVariant) geometry = tarn_json_parse(json, -1, error);
    g_autofree char *id = g_strdup_printf("%u", ++self->count);
    return geometry && tarn_drawing_add_geometry(self->drawing, geometry, id, attributes, error);
}

static bool read_through_gdal(TarnDrawing *drawing, const char *path, GError **error)
{
    const TarnFeatureReader *reader =
        tarn_module_symbol(TARN_MODULE_GDAL, "tarn_feature_reader", error);
    Collector collector = {{collect}, drawing};
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (!reader || !reader->read(absolute, &collector.sink, error))
        return false;
    drawing->crs = collector.sink.crs;
    drawing->drawn_in = drawing->crs.text ? TARN_DRAWN_IN_CRS : TARN_DRAWN_UNSAID;
    drawing->rough_heights = tarn_path_has_ending(path, ".gpx");
    return true;
}

static bool read_text(TarnDrawing *drawing, const char *path, GBytes *bytes, GError **error)
{
    if (!is_json(path))
        return tarn_drawing_add_svg(drawing, bytes, error);
    gsize size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    g_autoptr(GVariant) json = tarn_json_parse(text ? text : "", (gssize)size, error);
    return json && tarn_drawing_add_geojson(drawing, json, error);
}

/* Flat drawings are often saved with a third number that means nothing. */
static bool is_flat(const TarnDrawing *drawing)
{
    for (guint i = 0; i < drawing->paths->knots->len; i++)
        if (g_array_index(drawing->paths->knots, TarnKnot, i).at[2] != 0)
            return false;
    for (guint i = 0; i < drawing->points->instances->len; i++)
        if (fabs(tarn_shapes_instance(drawing->points, i)->at[2]) > 0)
            return false;
    return true;
}

TarnDrawing *tarn_drawing_read(const char *path, GError **error)
{
    char first = 0;
    bool own = is_json(path) || tarn_path_has_ending(path, ".svg");
    g_autoptr(GBytes) bytes = own ? tarn_file_read(path, error) : NULL;
    if (own ? !bytes : !tarn_file_peek(path, &first, 1, error))
        return NULL;
    g_autoptr(TarnDrawing) drawing = g_new(TarnDrawing, 1);
    *drawing = (TarnDrawing){tarn_shapes_new(TARN_DATA_PATHS), tarn_shapes_new(TARN_DATA_AREAS),
                             tarn_shapes_new(TARN_DATA_POINTS), .page = TARN_NO_BOX,
                             .kinds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_autoptr(GError) cause = NULL;
    if (own ? !read_text(drawing, path, bytes, &cause)
            : !read_through_gdal(drawing, path, &cause)) {
        tarn_fail_reading(error, path, cause);
        return NULL;
    }
    drawing->rough_heights |= drawing->drawn_in != TARN_DRAWN_IN_WORLD_METRES && is_flat(drawing);
    return g_steal_pointer(&drawing);
}

static void add_place(GArray *places, double x, double y)
{
    double place[] = {x, y};
    g_array_append_vals(places, place, 1);
}

GArray *tarn_drawing_places(const TarnDrawing *drawing)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(double[2]));
    for (guint i = 0; i < drawing->paths->knots->len; i++) {
        const TarnKnot *knot = &g_array_index(drawing->paths->knots, TarnKnot, i);
        add_place(places, knot->at[0], knot->at[1]);
        add_place(places, knot->at[0] + knot->before[0], knot->at[1] + knot->before[1]);
        add_place(places, knot->at[0] + knot->after[0], knot->at[1] + knot->after[1]);
    }
    g_array_append_vals(places, drawing->areas->corners->data, drawing->areas->corners->len);
    for (guint i = 0; i < drawing->points->instances->len; i++)
        g_array_append_vals(places, tarn_shapes_instance(drawing->points, i)->at, 1);
    return places;
}

void tarn_drawing_set_places(TarnDrawing *drawing, const GArray *places)
{
    const TarnCorner *place = (const TarnCorner *)(void *)places->data;
    for (guint i = 0; i < drawing->paths->knots->len; i++, place += 3) {
        TarnKnot *knot = &g_array_index(drawing->paths->knots, TarnKnot, i);
        *knot = (TarnKnot){{place->x, place->y, knot->at[2]},
                           {place[1].x - place->x, place[1].y - place->y},
                           {place[2].x - place->x, place[2].y - place->y},
                           knot->width_m};
    }
    for (guint i = 0; i < drawing->areas->corners->len; i++)
        g_array_index(drawing->areas->corners, TarnCorner, i) = *place++;
    for (guint i = 0; i < drawing->points->instances->len; i++)
        memcpy(g_array_index(drawing->points->instances, TarnInstance, i).at, place++,
               sizeof *place);
}
