/* Choosing the codec for a file, and loading it if it is a module. */
#include "core/io/codec.h"

#include <gmodule.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *file, *library;
    const TarnCodec *codec;
} Module;

static Module gdal = {"libtarn-gdal.so", "GDAL"};
static Module exr = {"libtarn-exr.so", "OpenEXR"};

static const TarnCodec *load(Module *module, GError **error)
{
    static GMutex lock;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (module->codec)
        return module->codec;
    g_autofree char *folder = tarn_installed_folder(TARN_FOLDER_MODULES);
    g_autofree char *path = g_build_filename(folder, module->file, NULL);
    GModule *opened = g_module_open(path, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    if (!opened || !g_module_symbol(opened, "tarn_codec", (void **)&module->codec)) {
        tarn_fail(error,
                  _("this format needs %s, and Tarn's module for it did not load (%s). Use a "
                    "Tarn that was built with %s, or a PNG or .f32 file"),
                  module->library, g_module_error(), module->library);
        return NULL;
    }
    g_module_make_resident(opened);
    return module->codec;
}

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
        return load(&exr, error);
    for (size_t i = 0; i < G_N_ELEMENTS(headerless); i++)
        if (tarn_path_has_ending(path, headerless[i]))
            return &tarn_raw_codec;
    return load(&gdal, error);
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

static void explain(GError **error, const char *what_failed, const GError *cause)
{
    g_autofree char *text = g_strchomp(g_utf8_make_valid(cause ? cause->message : "", -1));
    tarn_fail(error, "%s: %s%s", what_failed, text, g_str_has_suffix(text, ".") ? "" : ".");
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
        explain(error, what, cause);
        return NULL;
    }
    mark_sentinels(raster);
    collapse_grey(raster);
    return g_steal_pointer(&raster);
}

struct TarnRasterWriter {
    const TarnCodec *codec;
    void *state;
    char *what_failed;
    int row;
};

TarnRasterWriter *tarn_raster_writer_new(const TarnNewFile *file, const TarnRasterLayout *layout,
                                         GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(TarnRasterWriter) writer = g_new0(TarnRasterWriter, 1);
    writer->what_failed = g_strdup_printf(_("Cannot write %s"), file->path);
    if (layout->format == TARN_FORMAT_TIFF || layout->format == TARN_FORMAT_EXR)
        writer->codec = load(layout->format == TARN_FORMAT_TIFF ? &gdal : &exr, &cause);
    else
        writer->codec = layout->format == TARN_FORMAT_F32 ? &tarn_raw_codec : &tarn_png_codec;
    g_autofree char *absolute = g_canonicalize_filename(file->temporary, NULL);
    if (!writer->codec || !(writer->state = writer->codec->create(absolute, layout, &cause))) {
        explain(error, writer->what_failed, cause);
        return NULL;
    }
    return g_steal_pointer(&writer);
}

bool tarn_raster_writer_add(TarnRasterWriter *writer, float *const *planes, int rows,
                            GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (!writer->codec->write(writer->state, planes, writer->row, rows, &cause))
        explain(error, writer->what_failed, cause);
    writer->row += rows;
    return !cause;
}

bool tarn_raster_writer_finish(TarnRasterWriter *writer, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (!writer->codec->close(g_steal_pointer(&writer->state), &cause))
        explain(error, writer->what_failed, cause);
    return !cause;
}

void tarn_raster_writer_free(TarnRasterWriter *writer)
{
    if (writer->state)
        writer->codec->close(writer->state, NULL);
    g_free(writer->what_failed);
    g_free(writer);
}
