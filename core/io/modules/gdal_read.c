/* Reading whatever GDAL reads. */
#include "core/io/modules/gdal_module.h"

#include <cpl_conv.h>
#include <math.h>
#include <string.h>

static bool fail_as_damaged(GError **error)
{
    g_autofree char *cause = g_strdup_printf(
        _("it is damaged, or not a raster that GDAL knows (%s). Export it again as a GeoTIFF"),
        *CPLGetLastErrorMsg() ? CPLGetLastErrorMsg() : _("it has no band"));
    return tarn_codec_fail(error, cause);
}

static bool read_band(GDALRasterBandH band, GDALRasterBandH original, TarnGrid grid, float *samples)
{
    if (GDALRasterIO(band, GF_Read, 0, 0, grid.width, grid.height, samples, grid.width, grid.height,
                     GDT_Float32, 0, 0) != CE_None)
        return false;
    double scale = GDALGetRasterScale(original, NULL);
    double offset = GDALGetRasterOffset(original, NULL);
    for (size_t i = 0; (scale != 1 || offset != 0) && i < tarn_grid_count(grid); i++)
        samples[i] = (float)(samples[i] * scale + offset);
    if (GDALGetMaskFlags(band) == GMF_ALL_VALID)
        return true;
    g_autofree uint8_t *valid = g_malloc(tarn_grid_count(grid));
    if (GDALRasterIO(GDALGetMaskBand(band), GF_Read, 0, 0, grid.width, grid.height, valid,
                     grid.width, grid.height, GDT_Byte, 0, 0) != CE_None)
        return false;
    for (size_t i = 0; i < tarn_grid_count(grid); i++)
        samples[i] = valid[i] ? samples[i] : NAN;
    return true;
}

static void turn_north_up(float *samples, TarnGrid grid)
{
    size_t width = (size_t)grid.width;
    for (size_t top = 0, bottom = (size_t)grid.height - 1; top < bottom; top++, bottom--)
        for (size_t x = 0; x < width; x++) {
            float held = samples[top * width + x];
            samples[top * width + x] = samples[bottom * width + x];
            samples[bottom * width + x] = held;
        }
}

/* An authority's code where that says all, since it is short enough to read in the JSON form. */
static const char *describe_crs(Crs *crs)
{
    const char *authority = OSRGetAuthorityName(crs, NULL);
    if (g_strcmp0(authority, "EPSG") == 0) {
        g_autofree char *code = g_strconcat("EPSG:", OSRGetAuthorityCode(crs, NULL), NULL);
        g_autoptr(Crs) official = gdal_parse_crs(code, NULL);
        if (official && OSRIsSame(official, crs))
            return g_intern_string(code);
    }
    char *wkt = NULL;
    OSRExportToWkt(crs, &wkt);
    g_autofree char *valid = g_utf8_make_valid(wkt ? wkt : "", -1);
    CPLFree(wkt);
    return *valid ? g_intern_string(valid) : NULL;
}

static void read_place(Dataset *dataset, TarnRaster *raster)
{
    double transform[6];
    if (GDALGetGeoTransform(dataset, transform) != CE_None || transform[1] <= 0 ||
        transform[5] == 0)
        return;
    Crs *crs = GDALGetSpatialRef(dataset);
    TarnGeoreference *place = &raster->georeference;
    place->unit_m = crs ? OSRGetLinearUnits(crs, NULL) : 1;
    place->crs = crs && !OSRIsLocal(crs) ? describe_crs(crs) : NULL;
    place->origin[0] = transform[0] + transform[1] / 2;
    place->origin[1] =
        transform[3] + transform[5] * (transform[5] < 0 ? raster->grid.height - 0.5 : 0.5);
    raster->cell_m[0] = transform[1] * place->unit_m;
    raster->cell_m[1] = fabs(transform[5]) * place->unit_m;

    /* GDAL's Terragen driver turns the rows itself, and still reports them as south first. */
    bool turned = g_str_equal(GDALGetDriverShortName(GDALGetDatasetDriver(dataset)), "Terragen");
    for (int c = 0; transform[5] > 0 && !turned && c < raster->channels; c++)
        turn_north_up(raster->planes[c], raster->grid);
}

static void read_units(GDALRasterBandH band, TarnRaster *raster)
{
    g_autofree char *unit = g_ascii_strdown(GDALGetRasterUnitType(band), -1);
    if (strstr(unit, "foot") || strstr(unit, "feet") || g_str_has_prefix(unit, "ft"))
        raster->unit_m = strstr(unit, "us") ? 1200.0 / 3937 : 0.3048;
    GDALDataType type = GDALGetRasterDataType(band);
    bool plain_picture = raster->cell_m[0] == 0 && GDALGetRasterScale(band, NULL) == 1;
    if ((plain_picture || raster->channels == 3) && (type == GDT_Byte || type == GDT_UInt16))
        raster->full_scale = type == GDT_Byte ? 255 : 65535;
}

bool gdal_read(const char *path, const TarnWorld *onto, TarnAllocate allocate, TarnRaster *raster,
               GError **error)
{
    gdal_begin();
    g_autoptr(Dataset) source = GDALOpenEx(
        path, GDAL_OF_RASTER | GDAL_OF_READONLY | GDAL_OF_VERBOSE_ERROR, NULL, NULL, NULL);
    if (!source || GDALGetRasterCount(source) == 0)
        return fail_as_damaged(error);
    g_autoptr(Dataset) warped = NULL;
    if (!gdal_reproject(source, onto, &warped, error))
        return false;
    Dataset *dataset = warped ? warped : source;
    bool colour = GDALGetRasterCount(source) >= 3 &&
                  GDALGetRasterColorInterpretation(GDALGetRasterBand(source, 1)) == GCI_RedBand;
    if (!allocate(raster, GDALGetRasterXSize(dataset), GDALGetRasterYSize(dataset), colour ? 3 : 1,
                  error))
        return false;
    for (int c = 0; c < raster->channels; c++)
        if (!read_band(GDALGetRasterBand(dataset, c + 1), GDALGetRasterBand(source, c + 1),
                       raster->grid, raster->planes[c]))
            return fail_as_damaged(error);
    read_place(dataset, raster);
    read_units(GDALGetRasterBand(source, 1), raster);
    return true;
}
