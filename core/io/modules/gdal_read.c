/* Reading whatever rasters GDAL reads. */
#include "core/io/modules/gdal_module.h"

#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <gmodule.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *path;
    const TarnReadOptions *options;
    TarnRasterInfo *info;
    TarnSink *sink;
} Reading;

static bool fail_as_damaged(GError **error)
{
    g_autofree char *cause = g_strdup_printf(
        _("it is damaged, or not a raster that GDAL knows (%s). Export it again as a GeoTIFF"),
        *CPLGetLastErrorMsg() ? CPLGetLastErrorMsg() : _("it has no band"));
    return tarn_codec_fail(error, cause);
}

static bool names_a_url(const CPLXMLNode *node)
{
    for (; node; node = node->psNext) {
        bool source = node->eType == CXT_Element && (EQUAL(node->pszValue, "SourceFilename") ||
                                                     EQUAL(node->pszValue, "SourceDataset"));
        if (source ? strstr(CPLGetXMLValue(node, NULL, ""), "://") != NULL
                   : names_a_url(node->psChild))
            return true;
    }
    return false;
}

/* Whatever this misses fails too, when it is refused; but this fails early, and says why. */
static bool is_remote_vrt(const char *path)
{
    GDALDriverH driver =
        GDALIdentifyDriverEx(path, GDAL_OF_RASTER, (const char *[]){"VRT", NULL}, NULL);
    CPLXMLNode *tree = driver ? CPLParseXMLFile(path) : NULL;
    bool remote = names_a_url(tree);
    CPLDestroyXMLNode(tree);
    return remote;
}

static Dataset *open_raster(const char *name)
{
    return GDALOpenEx(name, GDAL_OF_RASTER | GDAL_OF_READONLY | GDAL_OF_VERBOSE_ERROR, NULL, NULL,
                      NULL);
}

/* A container, such as netCDF, stands for its first part, whose name goes into *part. */
static Dataset *open_dataset(const char *path, const char **part, GError **error)
{
    if (is_remote_vrt(path)) {
        gdal_fail_as_remote(error);
        return NULL;
    }
    g_autoptr(Dataset) dataset = open_raster(path);
    char **parts =
        dataset && !GDALGetRasterCount(dataset) ? GDALGetMetadata(dataset, "SUBDATASETS") : NULL;
    const char *first = CSLFetchNameValue(parts, "SUBDATASET_1_NAME");
    if (first) {
        g_autofree char *valid =
            g_utf8_make_valid(CSLFetchNameValueDef(parts, "SUBDATASET_1_DESC", ""), -1);
        g_autofree char *remark =
            g_strdup_printf(_("It holds several rasters, and the first is read: %s."), valid);
        *part = g_intern_string(remark);
        g_autoptr(Dataset) container = dataset;
        dataset = open_raster(first);
    }
    if (dataset && GDALGetRasterCount(dataset))
        return g_steal_pointer(&dataset);
    fail_as_damaged(error);
    return NULL;
}

static bool is_terragen(Dataset *dataset)
{
    return g_str_equal(GDALGetDriverShortName(GDALGetDatasetDriver(dataset)), "Terragen");
}

static bool read_transform(Dataset *dataset, double transform[6])
{
    bool placed = GDALGetGeoTransform(dataset, transform) == CE_None &&
                  isnormal(transform[1] * transform[5] - transform[2] * transform[4]) &&
                  isfinite(transform[0] + transform[3]);
    bool stand_in = transform[0] == 0 && transform[1] == 1 && transform[3] == 0 &&
                    transform[5] == 1 && !GDALGetSpatialRef(dataset);
    if (!placed || stand_in)
        memset(transform, 0, 6 * sizeof *transform);
    return placed && !stand_in;
}

static bool claims_south_first(const double transform[6])
{
    return transform[5] > 0 && transform[2] == 0 && transform[4] == 0;
}

static void describe_place(Dataset *dataset, TarnRasterInfo *info)
{
    double *transform = info->transform;
    if (!read_transform(dataset, transform))
        return;
    info->crs = gdal_describe_crs(GDALGetSpatialRef(dataset));
    info->size_only = is_terragen(dataset);
    if (claims_south_first(transform)) {
        transform[3] += transform[5] * info->grid.height;
        transform[5] = -transform[5];
    }
}

/* Only some drivers copy it to the band. A VRT of tiles in feet has it here alone. */
static double vertical_unit_of(Crs *crs)
{
    return crs && OSRIsVertical(crs) ? OSRGetTargetLinearUnits(crs, "VERT_CS", NULL) : 0;
}

static double unit_of(Dataset *dataset, GDALRasterBandH band)
{
    static const struct {
        const char *pattern;
        double unit_m;
    } units[] = {{"us.*(foot|feet|ft)|(foot|feet|ft).*us", 1200.0 / 3937},
                 {"foot|feet|^ft", 0.3048},
                 {"^(mm$|millimet)", 0.001},
                 {"^(cm$|centimet)", 0.01},
                 {"^(dm$|decimet)", 0.1},
                 {"^(m$|met)", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_regex_match_simple(units[i].pattern, GDALGetRasterUnitType(band),
                                 G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return units[i].unit_m;
    return vertical_unit_of(GDALGetSpatialRef(dataset));
}

/* Before 3.7, GDAL hands such bytes over as unsigned, and only says so here. */
static bool holds_signed_bytes(GDALRasterBandH band)
{
#if GDAL_VERSION_NUM < GDAL_COMPUTE_VERSION(3, 7, 0)
    return GDALGetRasterDataType(band) == GDT_Byte &&
           !g_strcmp0(GDALGetMetadataItem(band, "PIXELTYPE", "IMAGE_STRUCTURE"), "SIGNEDBYTE");
#else
    return false;
#endif
}

/* The palette of a map only shows its values, unless the picture is what is wanted. So does the one
 * that GDAL makes up for a grey TIFF whose zero is white, which would leave 8 bits of its 16. */
static GDALColorTableH palette_of(Dataset *dataset, const TarnReadOptions *options)
{
    double transform[6];
    bool made_up = GDALGetMetadataItem(dataset, "MINISWHITE", "IMAGE_STRUCTURE") != NULL;
    return options->as_picture || !(made_up || read_transform(dataset, transform))
               ? GDALGetRasterColorTable(GDALGetRasterBand(dataset, 1))
               : NULL;
}

static void describe_bands(Dataset *dataset, const TarnReadOptions *options, TarnRasterInfo *info)
{
    info->bands = GDALGetRasterCount(dataset);
    for (int number = info->bands; number > 0; number--) {
        GDALColorInterp role = GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, number));
        if (role >= GCI_RedBand && role <= GCI_BlueBand)
            info->colours[role - GCI_RedBand] = number;
        info->alpha = role == GCI_AlphaBand && number > 1 ? number : info->alpha;
    }
    if (!info->colours[0] || !info->colours[1] || !info->colours[2])
        memset(info->colours, 0, sizeof info->colours);
    GDALRasterBandH band = GDALGetRasterBand(dataset, CLAMP(options->bands[0], 1, info->bands));
    GDALDataType type = GDALGetRasterDataType(band);
    const char *packed = GDALGetMetadataItem(band, "NBITS", "IMAGE_STRUCTURE");
    info->bits = GDALDataTypeIsInteger(type) ? GDALGetDataTypeSizeBits(type) : 0;
    if (packed && info->bits)
        info->bits = (int)CLAMP(g_ascii_strtoll(packed, NULL, 10), 1, info->bits);
    info->unit_m = unit_of(dataset, band);
    bool plain = info->transform[1] == 0 && GDALGetRasterScale(band, NULL) == 1;
    info->unitless = (plain || info->colours[0]) && (type == GDT_Byte || type == GDT_UInt16) &&
                     !holds_signed_bytes(band);
    if (!palette_of(dataset, options))
        return;
    memcpy(info->colours, (int[]){1, 2, 3}, sizeof info->colours);
    info->bands = info->alpha = 4;
    info->bits = 8;
    info->unitless = true;
}

static bool describe(void *data, GError **error)
{
    const Reading *reading = data;
    const char *part = NULL;
    g_autoptr(Dataset) dataset = open_dataset(reading->path, &part, error);
    if (!dataset)
        return false;
    const char *driver = GDALGetDriverShortName(GDALGetDatasetDriver(dataset));
    *reading->info =
        (TarnRasterInfo){g_str_equal(driver, "GTiff") ? "TIFF" : g_intern_string(driver),
                         {GDALGetRasterXSize(dataset), GDALGetRasterYSize(dataset)},
                         .remark = part,
                         .doubtful = part != NULL};
    describe_place(dataset, reading->info);
    describe_bands(dataset, reading->options, reading->info);
    return true;
}

/* Where floats hold a band's values exactly, its mask would only read them a second time. */
static bool clear_no_data(GDALRasterBandH band, float *samples, size_t count)
{
    GDALDataType type = GDALGetRasterDataType(band);
    double mark = GDALGetRasterNoDataValue(band, NULL);
    if (GDALGetMaskFlags(band) != GMF_NODATA ||
        GDALDataTypeUnion(type, GDT_Float32) != GDT_Float32 || !(fabs(mark) <= 1e6) ||
        mark != floor(mark))
        return false;
    for (size_t i = 0; i < count; i++)
        samples[i] = samples[i] == (float)mark ? NAN : samples[i];
    return true;
}

static void restore_signs(GDALRasterBandH band, float *samples, size_t count)
{
    int marked = 0;
    double mark = GDALGetRasterNoDataValue(band, &marked);
    for (size_t i = 0; i < count; i++) {
        float value = samples[i] > INT8_MAX ? samples[i] - 256 : samples[i];
        samples[i] = marked && value == mark ? NAN : value;
    }
}

static bool read_band(GDALRasterBandH band, TarnRect rect, float *samples)
{
    size_t count = tarn_rect_count(rect);
    if (GDALRasterIO(band, GF_Read, rect.x, rect.y, rect.width, rect.height, samples, rect.width,
                     rect.height, GDT_Float32, 0, 0) != CE_None)
        return false;
    bool masked =
        GDALGetMaskFlags(band) & (GMF_ALL_VALID | GMF_ALPHA) || clear_no_data(band, samples, count);
    if (holds_signed_bytes(band))
        restore_signs(band, samples, count);
    double scale = GDALGetRasterScale(band, NULL);
    double offset = GDALGetRasterOffset(band, NULL);
    for (size_t i = 0; (scale != 1 || offset != 0) && i < count; i++)
        samples[i] = (float)(samples[i] * scale + offset);
    if (masked)
        return true;
    g_autofree uint8_t *valid = g_malloc(count);
    if (GDALRasterIO(GDALGetMaskBand(band), GF_Read, rect.x, rect.y, rect.width, rect.height, valid,
                     rect.width, rect.height, GDT_Byte, 0, 0) != CE_None)
        return false;
    for (size_t i = 0; i < count; i++)
        samples[i] = valid[i] ? samples[i] : NAN;
    return true;
}

static void look_up(GDALColorTableH palette, int band, float *samples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        GDALColorEntry c;
        bool known = samples[i] >= 0 && samples[i] < 1e6f &&
                     GDALGetColorEntryAsRGB(palette, (int)samples[i], &c);
        samples[i] = known ? (float)(short[]){c.c1, c.c2, c.c3, c.c4}[(band - 1) % 4] : NAN;
    }
}

static bool read_piece(Dataset *dataset, const Reading *reading, TarnRect rect, bool turned,
                       GError **error)
{
    TarnSink *sink = reading->sink;
    GDALColorTableH palette = palette_of(dataset, reading->options);
    g_autofree float *samples = g_new(float, tarn_rect_count(rect));
    for (int slot = 0; slot < 4; slot++) {
        if (!tarn_sink_wants(sink, slot))
            continue;
        int number = sink->bands[slot];
        GDALRasterBandH band = GDALGetRasterBand(dataset, palette ? 1 : number);
        if (!band || !read_band(band, rect, samples))
            return fail_as_damaged(error);
        if (palette)
            look_up(palette, number, samples, tarn_rect_count(rect));
        if (turned)
            tarn_sink_put_turned(sink, number, rect, samples, GDALGetRasterYSize(dataset));
        else
            sink->put(sink, number, rect, samples);
    }
    return true;
}

/* In pieces made of the file's own blocks, so that none is decoded twice. */
static bool read_window(void *data, GError **error)
{
    enum { PIECE_SAMPLES = 1 << 20 };
    const Reading *reading = data;
    const char *part = NULL;
    g_autoptr(Dataset) dataset = open_dataset(reading->path, &part, error);
    if (!dataset)
        return false;
    /* GDAL's Terragen driver turns the rows itself, and still reports them as south first. */
    double transform[6];
    bool turned = read_transform(dataset, transform) && claims_south_first(transform) &&
                  !is_terragen(dataset);
    TarnRect window = reading->sink->window;
    window.y = turned ? GDALGetRasterYSize(dataset) - window.y - window.height : window.y;
    int block[2];
    GDALGetBlockSize(GDALGetRasterBand(dataset, 1), &block[0], &block[1]);
    block[0] = CLAMP(block[0], 1, window.width);
    block[1] = CLAMP(block[1], 1, MAX(4 * PIECE_SAMPLES / block[0], 1));
    int width = MIN(window.width, MAX(PIECE_SAMPLES / block[1] / block[0], 1) * block[0]);
    int height = MAX(PIECE_SAMPLES / width / block[1], 1) * block[1];
    bool is_tiff = g_str_equal(GDALGetDriverShortName(GDALGetDatasetDriver(dataset)), "GTiff");
    int right = window.x + window.width;
    int bottom = window.y + window.height;
    for (int y = window.y, rows = 0; y < bottom; y += rows) {
        rows = MIN(height - y % block[1], bottom - y);
        for (int x = window.x; x < right; x += MIN(width, right - x))
            if (!read_piece(dataset, reading, (TarnRect){x, y, MIN(width, right - x), rows}, turned,
                            error))
                return false;
        if (is_tiff) /* its blocks are not needed again, and their memory is */
            GDALFlushCache(dataset);
    }
    return true;
}

static bool describe_offline(const char *path, const TarnReadOptions *options, TarnRasterInfo *info,
                             GError **error)
{
    return gdal_offline(describe, &(Reading){path, options, info}, error);
}

static bool read_offline(const char *path, const TarnReadOptions *options,
                         const TarnRasterInfo *info, TarnSink *sink, GError **error)
{
    return gdal_offline(read_window, &(Reading){path, options, .sink = sink}, error);
}

G_MODULE_EXPORT const TarnCodec tarn_codec = {describe_offline, read_offline};
