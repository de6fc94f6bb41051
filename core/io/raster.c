/* Choosing the codec for a file, and loading it if it is a module. */
#include "core/io/codec.h"

#include <math.h>
#include <string.h>

bool tarn_raster_allocate(TarnRaster *raster, int64_t width, int64_t height, int channels,
                          GError **error)
{
    if (MIN(width, height) < TARN_MIN_SAMPLES || MAX(width, height) > TARN_MAX_SAMPLES ||
        (size_t)(width * height) > tarn_raster_most_samples)
        return tarn_fail(error,
                         _("it has %.0f × %.0f samples, but Tarn takes %d to %d a side and %zu in "
                           "all. Crop or resample it"),
                         (double)width, (double)height, TARN_MIN_SAMPLES, TARN_MAX_SAMPLES,
                         tarn_raster_most_samples);
    raster->grid = (TarnGrid){(int)width, (int)height};
    raster->channels = channels;
    for (int c = 0; c < channels; c++)
        if (!(raster->planes[c] = g_try_new(float, tarn_grid_count(raster->grid))))
            return tarn_fail(error, _("there is not enough memory for it. Crop or resample it"));
    return true;
}

void tarn_raster_free(TarnRaster *raster)
{
    for (int c = 0; c < 3; c++)
        g_free(raster->planes[c]);
    g_free(raster);
}

static const TarnCodec *choose_reader(const char *path, const char *start, GError **error)
{
    static const char *const headerless[] = {".raw", ".r8", ".r16", ".r32", ".f32"};
    if (memcmp(start, "\x89PNG", 4) == 0)
        return &tarn_png_codec;
    if (memcmp(start, "\x76\x2f\x31\x01", 4) == 0)
        return tarn_module_symbol(TARN_MODULE_EXR, "tarn_codec", error);
    for (size_t i = 0; i < G_N_ELEMENTS(headerless); i++)
        if (tarn_path_has_ending(path, headerless[i]))
            return &tarn_raw_codec;
    return tarn_module_symbol(TARN_MODULE_GDAL, "tarn_codec", error);
}

static void collapse_grey(TarnRaster *raster)
{
    size_t bytes = tarn_grid_count(raster->grid) * sizeof(float);
    if (raster->channels == 3 && memcmp(raster->planes[0], raster->planes[1], bytes) == 0 &&
        memcmp(raster->planes[0], raster->planes[2], bytes) == 0) {
        g_clear_pointer(&raster->planes[1], g_free);
        g_clear_pointer(&raster->planes[2], g_free);
        raster->channels = 1;
    }
}

/* Files often hold these for "no data" without saying so. */
static void mark_sentinels(TarnRaster *raster)
{
    for (int c = 0; c < raster->channels; c++)
        for (size_t i = 0; i < tarn_grid_count(raster->grid); i++) {
            float value = raster->planes[c][i];
            if (fabsf(value) > 1e30f || value == -9999 || value == -32767 || value == -32768)
                raster->planes[c][i] = NAN;
        }
}

TarnRaster *tarn_raster_read(const char *path, const TarnWorld *onto, GError **error)
{
    char start[4];
    if (!tarn_file_peek(path, start, sizeof start, error))
        return NULL;
    g_autoptr(GError) cause = NULL;
    g_autoptr(TarnRaster) raster = g_new0(TarnRaster, 1);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    const TarnCodec *codec = choose_reader(path, start, &cause);
    if (!codec || !codec->read(absolute, onto, tarn_raster_allocate, raster, &cause)) {
        g_autofree char *what = g_strdup_printf(_("Cannot read %s"), path);
        tarn_codec_explain(error, what, cause);
        return NULL;
    }
    mark_sentinels(raster);
    collapse_grey(raster);
    return g_steal_pointer(&raster);
}
