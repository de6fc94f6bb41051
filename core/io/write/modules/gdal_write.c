/* Writing GeoTIFF. */
#include "core/io/modules/gdal_module.h"
#include "core/io/write/encoder.h"

#include <gmodule.h>

static void *create_tiff(const char *path, const TarnRasterLayout *layout, GError **error)
{
    gdal_begin();
    const char *text = layout->world->georeference.crs;
    g_autoptr(Crs) crs = text ? gdal_parse_crs(text, error) : NULL;
    if (text && !crs)
        return NULL;
    char *options[] = {"BIGTIFF=IF_SAFER", layout->channels > 1 ? "PHOTOMETRIC=RGB" : NULL,
                       layout->channels > 3 ? "ALPHA=YES" : NULL, NULL};
    g_autofree char *name = gdal_output_name(path);
    g_autoptr(Dataset) dataset =
        GDALCreate(GDALGetDriverByName("GTiff"), name, layout->grid.width, layout->grid.height,
                   layout->channels, GDT_Float32, options);
    double transform[6];
    gdal_world_transform(layout->world, layout->grid, transform);
    if (!dataset || GDALSetGeoTransform(dataset, transform) != CE_None ||
        (crs && GDALSetSpatialRef(dataset, crs) != CE_None)) {
        gdal_fail(error);
        return NULL;
    }
    return g_steal_pointer(&dataset);
}

static bool write_tiff(void *dataset, float *const *planes, int first_row, int rows, GError **error)
{
    gdal_begin();
    int width = GDALGetRasterXSize(dataset);
    for (int c = 0; c < GDALGetRasterCount(dataset); c++)
        if (GDALRasterIO(GDALGetRasterBand(dataset, c + 1), GF_Write, 0, first_row, width, rows,
                         planes[c], width, rows, GDT_Float32, 0, 0) != CE_None)
            return gdal_fail(error);
    GDALFlushCache(dataset);
    return CPLGetLastErrorType() < CE_Failure || gdal_fail(error);
}

static bool close_tiff(void *dataset, GError **error)
{
    gdal_begin();
    GDALClose(dataset);
    return CPLGetLastErrorType() < CE_Failure || gdal_fail(error);
}

G_MODULE_EXPORT const TarnEncoder tarn_encoder = {create_tiff, write_tiff, close_tiff};
