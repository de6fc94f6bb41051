/* Reading shapefiles, GPX and the like through OGR. */
#include "core/io/modules/gdal_module.h"
#include "core/io/vector/features.h"

#include <cpl_conv.h>
#include <gmodule.h>
#include <math.h>
#include <ogr_api.h>

typedef void Feature;
typedef void Geometry;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Feature, OGR_F_Destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Geometry, OGR_G_DestroyGeometry)

typedef struct {
    const char *path;
    TarnFeatureSink *sink;
} Reading;

static GVariant *text_value(const char *text)
{
    /* A .dbf that does not name its encoding is nearly always from Windows. */
    char *valid = g_utf8_validate(text, -1, NULL)
                      ? NULL
                      : g_convert(text, -1, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);
    return g_variant_new_take_string(valid ? valid : g_utf8_make_valid(text, -1));
}

static GVariant *field_value(Feature *feature, int field)
{
    OGRFieldDefnH definition = OGR_F_GetFieldDefnRef(feature, field);
    OGRFieldType type = OGR_Fld_GetType(definition);
    if (OGR_Fld_GetSubType(definition) == OFSTBoolean && type == OFTInteger)
        return g_variant_new_boolean(OGR_F_GetFieldAsInteger(feature, field) != 0);
    if (type == OFTInteger || type == OFTInteger64)
        return g_variant_new_int64(OGR_F_GetFieldAsInteger64(feature, field));
    double number = type == OFTReal ? OGR_F_GetFieldAsDouble(feature, field) : NAN;
    if (!isfinite(number))
        return text_value(OGR_F_GetFieldAsString(feature, field));
    return number == floor(number) && fabs(number) < 1e15 ? g_variant_new_int64((gint64)number)
                                                          : g_variant_new_double(number);
}

static GVariant *attributes_of(Feature *feature, const char *layer)
{
    GVariantBuilder attributes = TARN_OBJECT_BUILDER;
    for (int field = 0; field < OGR_F_GetFieldCount(feature); field++) {
        if (!OGR_F_IsFieldSetAndNotNull(feature, field))
            continue;
        g_autoptr(GVariant) key = g_variant_ref_sink(
            text_value(OGR_Fld_GetNameRef(OGR_F_GetFieldDefnRef(feature, field))));
        g_variant_builder_add(&attributes, "{sv}", g_variant_get_string(key, NULL),
                              field_value(feature, field));
    }
    if (layer && OGR_F_GetFieldIndex(feature, "layer") < 0)
        g_variant_builder_add(&attributes, "{sv}", "layer", text_value(layer));
    return g_variant_ref_sink(g_variant_builder_end(&attributes));
}

static bool read_layer(OGRLayerH layer, Crs *crs, bool named, TarnFeatureSink *sink, GError **error)
{
    Crs *own = OGR_L_GetSpatialRef(layer);
    bool differs = own && crs && !OSRIsSame(own, crs);
    for (;;) {
        CPLErrorReset();
        g_autoptr(Feature) feature = OGR_L_GetNextFeature(layer);
        if (CPLGetLastErrorType() >= CE_Failure)
            return gdal_fail(error);
        if (!feature)
            return true;
        if (!OGR_F_GetGeometryRef(feature))
            continue;
        g_autoptr(Geometry) geometry =
            OGR_G_GetLinearGeometry(OGR_F_GetGeometryRef(feature), 0, NULL);
        if (!geometry || (differs && OGR_G_TransformTo(geometry, crs) != OGRERR_NONE))
            return gdal_fail(error);
        OGR_G_AssignSpatialReference(geometry, NULL); /* or the axes might be swapped */
        g_autoptr(GVariant) attributes =
            attributes_of(feature, named ? OGR_L_GetName(layer) : NULL);
        char *json = OGR_G_ExportToJson(geometry);
        bool added = sink->add(sink, json ? json : "{}", attributes, error);
        CPLFree(json);
        if (!added)
            return false;
    }
}

static bool read_layers(void *data, GError **error)
{
    static const char *const drivers[] = {"ESRI Shapefile", "GPX", "KML",        "LIBKML", "GPKG",
                                          "FlatGeobuf",     "DXF", "GeoJSONSeq", NULL};
    const Reading *reading = data;
    g_autoptr(Dataset) dataset =
        GDALOpenEx(reading->path, GDAL_OF_VECTOR | GDAL_OF_READONLY | GDAL_OF_VERBOSE_ERROR,
                   drivers, NULL, NULL);
    if (!dataset) {
        g_autofree char *cause =
            g_strdup_printf(_("it is damaged, or is none of GeoJSON, SVG, shapefile, GPX, KML, "
                              "GeoPackage, FlatGeobuf and DXF (%s)"),
                            CPLGetLastErrorMsg());
        return tarn_codec_fail(error, cause);
    }
    bool gpx = g_str_equal(GDALGetDriverShortName(GDALGetDatasetDriver(dataset)), "GPX");
    int count = GDALDatasetGetLayerCount(dataset);
    Crs *crs = NULL;
    for (int i = 0; i < count; i++) {
        OGRLayerH layer = GDALDatasetGetLayer(dataset, i);
        crs = crs ? crs : OGR_L_GetSpatialRef(layer);
        bool repeats_a_line = gpx && g_str_has_suffix(OGR_L_GetName(layer), "_points");
        if (!repeats_a_line && !read_layer(layer, crs, count > 1, reading->sink, error))
            return false;
    }
    reading->sink->crs = gdal_describe_crs(crs);
    return true;
}

static bool read_features(const char *path, TarnFeatureSink *sink, GError **error)
{
    return gdal_offline(read_layers, &(Reading){path, sink}, error);
}

G_MODULE_EXPORT const TarnFeatureReader tarn_feature_reader = {read_features};
