/* Coordinate reference systems, through PROJ. */
#include "core/io/modules/gdal_module.h"

#include <cpl_conv.h>
#include <gmodule.h>
#include <math.h>
#include <string.h>

Crs *gdal_parse_crs(const char *text, GError **error)
{
    g_autoptr(Crs) crs = OSRNewSpatialReference(NULL);
    guint64 code = 0;
    char *wkt = (char *)text;
    /* Not OSRSetFromUserInput, which would also open files and URLs. */
    OGRErr result = g_ascii_strncasecmp(text, "EPSG:", 5) == 0 &&
                            g_ascii_string_to_unsigned(text + 5, 10, 1, G_MAXINT, &code, NULL)
                        ? OSRImportFromEPSG(crs, (int)code)
                        : OSRImportFromWkt(crs, &wkt);
    if (result != OGRERR_NONE) {
        g_autofree char *cause = g_strdup_printf(
            _("the “crs” %.40s is neither a known EPSG:NUMBER nor WKT. Correct it"), text);
        tarn_codec_fail(error, cause);
        return NULL;
    }
    OSRSetAxisMappingStrategy(crs, OAMS_TRADITIONAL_GIS_ORDER);
    return g_steal_pointer(&crs);
}

static const char *intern_valid(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    return g_intern_string(valid);
}

/* An authority's code where that says all, since it is short enough to read in the JSON form. */
static const char *text_of(Crs *crs)
{
    if (g_strcmp0(OSRGetAuthorityName(crs, NULL), "EPSG") == 0) {
        g_autofree char *code = g_strconcat("EPSG:", OSRGetAuthorityCode(crs, NULL), NULL);
        g_autoptr(Crs) official = gdal_parse_crs(code, NULL);
        if (official && OSRIsSame(official, crs))
            return g_intern_string(code);
    }
    char *wkt = NULL;
    OSRExportToWkt(crs, &wkt);
    const char *text = intern_valid(wkt);
    CPLFree(wkt);
    return *text ? text : NULL;
}

static const char *name_of(Crs *crs)
{
    int north = 0;
    int zone = OSRGetUTMZone(crs, &north);
    if (!zone || g_strcmp0(OSRGetName(crs), "unnamed") != 0)
        return intern_valid(OSRGetName(crs));
    g_autofree char *name = g_strdup_printf("UTM zone %d%c", zone, north ? 'N' : 'S');
    return g_intern_string(name);
}

TarnCrs gdal_describe_crs(Crs *crs)
{
    if (!crs || OSRIsLocal(crs))
        return (TarnCrs){.unit_m = crs ? OSRGetLinearUnits(crs, NULL) : 1};
    const char *projection = OSRGetAttrValue(crs, "PROJECTION", 0);
    bool mercator =
        projection && (g_str_has_prefix(projection, "Mercator") || strstr(projection, "Pseudo"));
    TarnCrsKind kind = OSRIsGeographic(crs) ? TARN_CRS_DEGREES
                       : mercator           ? TARN_CRS_MERCATOR
                                            : TARN_CRS_TRUE_TO_SCALE;
    const char *name = name_of(crs);
    return (TarnCrs){text_of(crs), name, kind, OSRGetLinearUnits(crs, NULL)};
}

static bool parse(const char *text, TarnCrs *described, GError **error)
{
    gdal_begin();
    g_autoptr(Crs) crs = gdal_parse_crs(text, error);
    if (crs)
        *described = gdal_describe_crs(crs);
    return crs;
}

static bool transform(const char *from, const char *to, double (*points)[2], size_t count,
                      GError **error)
{
    enum { BATCH = 1024 };
    gdal_begin();
    g_autoptr(Crs) source = gdal_parse_crs(from, error);
    g_autoptr(Crs) target = source ? gdal_parse_crs(to, error) : NULL;
    if (!target || OSRIsSame(source, target))
        return target;
    OGRCoordinateTransformationH transformation = OCTNewCoordinateTransformation(source, target);
    if (!transformation)
        return gdal_fail(error);
    for (size_t first = 0; first < count; first += BATCH) {
        double x[BATCH];
        double y[BATCH];
        int done[BATCH] = {0};
        size_t batch = MIN(count - first, BATCH);
        for (size_t i = 0; i < batch; i++) {
            x[i] = points[first + i][0];
            y[i] = points[first + i][1];
        }
        OCTTransformEx(transformation, (int)batch, x, y, NULL, done);
        for (size_t i = 0; i < batch; i++) {
            bool placed = done[i] && isfinite(x[i]) && isfinite(y[i]);
            points[first + i][0] = placed ? x[i] : NAN;
            points[first + i][1] = placed ? y[i] : NAN;
        }
    }
    OCTDestroyCoordinateTransformation(transformation);
    return true;
}

G_MODULE_EXPORT const TarnProjector tarn_projector = {parse, transform};
