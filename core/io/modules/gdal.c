/* The GDAL module's set-up. */
#include "core/io/modules/gdal_module.h"

#include <cpl_conv.h>

static void *register_drivers(void *unused)
{
    /* A project is data, and must not make us fetch from the network or run Python. */
    CPLSetConfigOption(
        "GDAL_SKIP",
        "HTTP WMS WMTS WCS DAAS EEDAI PLMOSAIC OGCAPI STACIT STACTA NGW PostGISRaster");
    CPLSetConfigOption("CPL_VSIL_CURL_ALLOWED_FILENAME", "none");
    CPLSetConfigOption("GDAL_VRT_ENABLE_PYTHON", "NO");
    CPLSetConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE");
    CPLSetConfigOption("GPX_ELE_AS_25D", "YES");
    CPLSetErrorHandler(CPLQuietErrorHandler);
    if (!CPLGetConfigOption("GDAL_CACHEMAX", NULL))
        GDALSetCacheMax(48 << 20); /* and not a share of all the machine's memory */
    GDALAllRegister();
    /* Its names give an address in memory to read. Others still need it to make rasters. */
    if (GDALGetDriverByName("MEM"))
        GDALSetMetadataItem(GDALGetDriverByName("MEM"), GDAL_DCAP_RASTER, NULL, NULL);
    gdal_refuse_the_network();
    gdal_install_output();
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
