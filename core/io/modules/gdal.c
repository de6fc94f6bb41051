/* The GDAL module's set-up. */
#include "core/io/modules/gdal_module.h"

#include <cpl_conv.h>
#include <gmodule.h>

static void *register_drivers(void *unused)
{
    /* A project is data, and must not make us fetch from the network or run Python. */
    CPLSetConfigOption("GDAL_SKIP",
                       "HTTP WMS WMTS WCS DAAS EEDAI PLMOSAIC OGCAPI STACIT STACTA NGW");
    CPLSetConfigOption("CPL_VSIL_CURL_ALLOWED_FILENAME", "none");
    CPLSetConfigOption("GDAL_VRT_ENABLE_PYTHON", "NO");
    CPLSetConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE");
    CPLSetErrorHandler(CPLQuietErrorHandler);
    GDALAllRegister();
    OSRSetPROJEnableNetwork(FALSE);
    return NULL;
}

void gdal_begin(void)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, register_drivers, NULL);
    CPLErrorReset();
}

bool gdal_fail(GError **error)
{
    return tarn_codec_fail(error, *CPLGetLastErrorMsg() ? CPLGetLastErrorMsg() : _("GDAL failed"));
}

Crs *gdal_parse_crs(const char *text, GError **error)
{
    g_autoptr(Crs) crs = OSRNewSpatialReference(NULL);
    guint64 code = 0;
    char *wkt = (char *)text;
    /* Not OSRSetFromUserInput, which would also open files and URLs. */
    OGRErr result = g_str_has_prefix(text, "EPSG:") &&
                            g_ascii_string_to_unsigned(text + 5, 10, 1, G_MAXINT, &code, NULL)
                        ? OSRImportFromEPSG(crs, (int)code)
                        : OSRImportFromWkt(crs, &wkt);
    if (result != OGRERR_NONE) {
        tarn_codec_fail(error, _("the world's “crs” is neither EPSG:NUMBER nor WKT. Correct it"));
        return NULL;
    }
    OSRSetAxisMappingStrategy(crs, OAMS_TRADITIONAL_GIS_ORDER);
    return g_steal_pointer(&crs);
}

void gdal_world_transform(const TarnWorld *world, TarnGrid grid, double transform[6])
{
    const TarnGeoreference *place = &world->georeference;
    double unit_m = place->unit_m > 0 ? place->unit_m : 1;
    double east = world->size_m[0] / unit_m / (grid.width - 1);
    double north = world->size_m[1] / unit_m / (grid.height - 1);
    transform[0] = place->origin[0] - east / 2;
    transform[1] = east;
    transform[2] = transform[4] = 0;
    transform[3] = place->origin[1] + north * (grid.height - 0.5);
    transform[5] = -north;
}

G_MODULE_EXPORT const TarnCodec tarn_codec = {gdal_read};
