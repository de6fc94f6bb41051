#include "core/io/read/one_file.h"

#include "core/base/new_file.h"

#include <math.h>
#include <string.h>

void tarn_remark(TarnRasterInfo *info, bool doubtful, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *joined = g_strjoin(" ", info->remark ? info->remark : "", sentence, NULL);
    info->remark = g_intern_string(g_strchug(joined));
    info->doubtful |= doubtful;
}

bool tarn_path_names_raw(const char *path)
{
    static const char *const headerless[] = {".raw", ".r8", ".r16", ".r32", ".f16", ".f32"};
    for (size_t i = 0; i < G_N_ELEMENTS(headerless); i++)
        if (tarn_path_has_ending(path, headerless[i]))
            return !tarn_has_side_file(path, ".hdr");
    return false;
}

static const TarnCodec *gdal_codec(GError **error)
{
    return tarn_module_symbol(TARN_MODULE_GDAL, "tarn_codec", error);
}

static const TarnCodec *choose_codec(const char *path, const char *start,
                                     const TarnReadOptions *options, GError **error)
{
    if (memcmp(start, "\x89PNG", 4) == 0)
        return &tarn_png_codec;
    if (memcmp(start, "\x76\x2f\x31\x01", 4) == 0)
        return tarn_module_symbol(TARN_MODULE_EXR, "tarn_codec", error);
    if (memcmp(start, "LASF", 4) == 0)
        return &tarn_las_codec;
    return options->raw.type || tarn_path_names_raw(path) ? &tarn_raw_codec : gdal_codec(error);
}

/* A world file or GDAL's .aux.xml may say where a PNG lies. */
static void place_png(const char *path, const TarnReadOptions *options, TarnRasterInfo *info)
{
    if (!tarn_has_side_file(path, ".pgw") && !tarn_has_side_file(path, ".wld") &&
        !tarn_has_side_file(path, ".png.aux.xml"))
        return;
    TarnRasterInfo seen;
    if (gdal_codec(NULL) && gdal_codec(NULL)->describe(path, options, &seen, NULL)) {
        memcpy(info->transform, seen.transform, sizeof seen.transform);
        info->crs = seen.crs;
    }
}

/* As in 11/385/803.png or name_11_385_803.png: the zoom, column and row of a web map's tile. */
static void place_by_name(const char *path, TarnRasterInfo *info)
{
    enum { LEAST_ZOOM = 5, MOST_ZOOM = 24 }; /* smaller numbers are more likely something else */
    int side = info->grid.width;
    g_autoptr(GRegex) regex =
        g_regex_new("(?<![0-9])([0-9]{1,2})([-_/])([0-9]{1,8})\\2([0-9]{1,8})(@2x)?\\.[^./]+$",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if ((side != 256 && side != 512) || info->grid.height != side || !info->colours[0] ||
        !g_regex_match(regex, path, 0, &match))
        return;
    double numbers[3];
    for (int i = 0; i < 3; i++) {
        g_autofree char *digits = g_match_info_fetch(match, i ? i + 2 : 1);
        numbers[i] = g_ascii_strtod(digits, NULL);
    }
    double across = pow(2, numbers[0]);
    if (numbers[0] < LEAST_ZOOM || numbers[0] > MOST_ZOOM || MAX(numbers[1], numbers[2]) >= across)
        return;
    double tile = 2 * G_PI * tarn_earth_radius_m / across;
    double transform[] = {(numbers[1] - across / 2) * tile, tile / side, 0,
                          (across / 2 - numbers[2]) * tile, 0,           -tile / side};
    memcpy(info->transform, transform, sizeof transform);
    info->place_by_name = tarn_crs_parse(TARN_WEB_MERCATOR, &info->crs, NULL);
}

static bool seems_in_degrees(const TarnRasterInfo *info)
{
    const double *t = info->transform;
    return !info->size_only && t[1] > 0 && t[1] < 0.02 && fabs(t[0]) <= 360 && fabs(t[3]) <= 91 &&
           fabs(t[0]) > t[1] && t[3] + t[5] * info->grid.height >= -91;
}

static bool settle_crs(const TarnReadOptions *options, TarnRasterInfo *info, GError **error)
{
    if (!tarn_raster_has_place(info))
        return true;
    if (options->crs && g_ascii_strcasecmp(options->crs, "none") == 0) {
        info->crs = (TarnCrs){.unit_m = 1};
        return true;
    }
    if (options->crs && *options->crs)
        return tarn_crs_parse(options->crs, &info->crs, error);
    if (info->crs.text || !seems_in_degrees(info))
        return true;
    tarn_remark(info, true,
                _("It names no coordinate system, and its numbers are taken as degrees. To confirm "
                  "that, set “crs” to EPSG:4326; for metres, set it to none."));
    return tarn_crs_parse(TARN_DEGREES, &info->crs, error);
}

static bool check_size(TarnGrid grid, GError **error)
{
    enum { MOST_SIDE = 1 << 26 }; /* the equator in cells of 0.6 m */
    return tarn_grid_longer(grid) <= MOST_SIDE ||
           tarn_fail(error, _("it has %d × %d samples, and a file may have %d a side. Crop it"),
                     grid.width, grid.height, MOST_SIDE);
}

static bool check_bands(const TarnReadOptions *options, const TarnRasterInfo *info, GError **error)
{
    for (int i = 0; i < 3; i++)
        if (MAX(options->bands[i], 1) > info->bands)
            return tarn_fail(error, _("it has no band %d, but only %d"), MAX(options->bands[i], 1),
                             info->bands);
    return true;
}

bool tarn_file_describe(const char *path, const TarnReadOptions *options, TarnRasterInfo *info,
                        GError **error)
{
    char start[4];
    if (!tarn_file_peek(path, start, sizeof start, error))
        return false;
    g_autoptr(GError) cause = NULL;
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    const TarnCodec *codec = choose_codec(absolute, start, options, &cause);
    if (!codec || !codec->describe(absolute, options, info, &cause) ||
        !check_size(info->grid, &cause))
        return tarn_fail_reading(error, path, cause);
    info->codec = codec;
    if (codec == &tarn_png_codec)
        place_png(absolute, options, info);
    if (!tarn_raster_has_place(info))
        place_by_name(absolute, info);
    return (settle_crs(options, info, &cause) && check_bands(options, info, &cause)) ||
           tarn_fail_reading(error, path, cause);
}

void tarn_file_slots(const TarnRasterInfo *info, const TarnReadOptions *options, int bands[4])
{
    bool bare_colours = options->as_picture && info->bands - (info->alpha > 0) >= 3;
    for (int slot = 0; slot < 3; slot++)
        bands[slot] = options->bands[0]  ? options->bands[slot]
                      : info->colours[0] ? info->colours[slot]
                                         : (slot == 0 || bare_colours) * (slot + 1);
    bool hides = options->as_picture || (!options->bands[0] && !info->linear);
    bands[TARN_ALPHA_SLOT] = hides ? info->alpha : 0;
}

typedef struct {
    TarnSink sink, turner; /* the second takes rows that run northward */
    const TarnCanvas *canvas;
    int height;
} Painter;

static void paint(TarnSheet *sheet, TarnRect part, const float *samples, size_t stride, bool merges)
{
    g_autofree float *merged = merges ? tarn_sheet_get(sheet, part) : NULL;
    size_t width = (size_t)part.width;
    for (size_t y = 0; merges && y < (size_t)part.height; y++)
        for (size_t x = 0; x < width; x++)
            if (!isnan(samples[y * stride + x]))
                merged[y * width + x] = samples[y * stride + x];
    tarn_sheet_put(sheet, part, merges ? merged : samples, merges ? width : stride);
}

static void put(TarnSink *sink, int band, TarnRect rect, const float *samples)
{
    const TarnCanvas *canvas = ((Painter *)sink)->canvas;
    TarnRect part = tarn_rect_intersect(rect, sink->window);
    if (tarn_rect_is_empty(part))
        return;
    samples += (size_t)(part.y - rect.y) * (size_t)rect.width + (size_t)(part.x - rect.x);
    part.x += canvas->x;
    part.y += canvas->y;
    for (int slot = 0; slot < 4; slot++)
        if (sink->bands[slot] == band)
            paint(canvas->sheets[slot], part, samples, (size_t)rect.width, canvas->merges);
}

static void put_turned(TarnSink *turner, int band, TarnRect rect, const float *samples)
{
    Painter *painter = (Painter *)(turner - 1);
    tarn_sink_put_turned(&painter->sink, band, rect, samples, painter->height);
}

bool tarn_file_paint(const char *path, const TarnReadOptions *options, const TarnRasterInfo *info,
                     const TarnCanvas *canvas, GError **error)
{
    TarnGrid size = tarn_sheet_grid(canvas->sheets[0]);
    TarnRect window = tarn_rect_intersect(
        tarn_grid_rect(info->grid), (TarnRect){-canvas->x, -canvas->y, size.width, size.height});
    if (tarn_rect_is_empty(window))
        return true;
    Painter painter = {{window, .put = put}, .canvas = canvas, info->grid.height};
    int *bands = painter.sink.bands;
    tarn_file_slots(info, options, bands);
    for (int slot = 1; slot < 4; slot++) {
        bool grey_among_colours = slot != TARN_ALPHA_SLOT && !bands[slot];
        bands[slot] = !canvas->sheets[slot] ? 0 : grey_among_colours ? bands[0] : bands[slot];
    }
    painter.turner = painter.sink;
    painter.turner.put = put_turned;
    painter.turner.window.y = info->grid.height - window.y - window.height;
    g_autoptr(GError) cause = NULL;
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return info->codec->read(absolute, options, info,
                             options->south_first ? &painter.turner : &painter.sink, &cause) ||
           tarn_fail_reading(error, path, cause);
}
