/* Writing PNG through libpng. */
#include "core/io/write/encoder.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>
#include <png.h>
#include <zlib.h>

typedef struct {
    FILE *stream;
    png_structp png;
    png_infop info;
    uint8_t *bytes;
    TarnRasterLayout layout;
    char cause[256];
} Png;

static void on_error(png_structp png, png_const_charp message)
{
    Png *self = png_get_error_ptr(png);
    g_strlcpy(self->cause, ferror(self->stream) ? g_strerror(errno) : message, sizeof self->cause);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
}

static bool write_end(Png *self)
{
    if (setjmp(png_jmpbuf(self->png)))
        return false;
    png_write_end(self->png, NULL);
    return true;
}

static bool close_png(void *writer, GError **error)
{
    Png *self = writer;
    bool written = error && (write_end(self) || tarn_codec_fail(error, self->cause));
    png_destroy_write_struct(&self->png, &self->info);
    if (fclose(self->stream) != 0 && written)
        written = tarn_codec_fail(error, g_strerror(errno));
    g_free(self->bytes);
    g_free(self);
    return written;
}

static bool write_start(Png *self)
{
    static const int types[] = {
        [1] = PNG_COLOR_TYPE_GRAY, [3] = PNG_COLOR_TYPE_RGB, [4] = PNG_COLOR_TYPE_RGB_ALPHA};
    if (setjmp(png_jmpbuf(self->png)))
        return false;
    png_init_io(self->png, self->stream);
    png_set_IHDR(self->png, self->info, (uint32_t)self->layout.grid.width,
                 (uint32_t)self->layout.grid.height,
                 self->layout.format == TARN_FORMAT_PNG16 ? 16 : 8, types[self->layout.channels],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* Terrain has few repeats to search for, so this is several times faster and no larger. */
    png_set_filter(self->png, 0, PNG_FILTER_PAETH);
    png_set_compression_strategy(self->png, Z_RLE);
    png_write_info(self->png, self->info);
    return true;
}

static void *create_png(const char *path, const TarnRasterLayout *layout, GError **error)
{
    FILE *stream = g_fopen(path, "wb");
    if (!stream) {
        tarn_codec_fail(error, g_strerror(errno));
        return NULL;
    }
    Png *self = g_new(Png, 1);
    *self = (Png){stream, .bytes = g_malloc((size_t)layout->grid.width * 8), .layout = *layout};
    self->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, self, on_error, on_warning);
    self->info = png_create_info_struct(self->png);
    if (write_start(self))
        return self;
    tarn_codec_fail(error, self->cause);
    close_png(self, NULL);
    return NULL;
}

static void pack_row(Png *self, float *const *planes, size_t row)
{
    const TarnRasterLayout *layout = &self->layout;
    bool wide = layout->format == TARN_FORMAT_PNG16;
    double top = wide ? 65535 : 255;
    double scale = layout->high > layout->low ? top / (layout->high - layout->low) : 0;
    size_t width = (size_t)layout->grid.width;
    uint8_t *byte = self->bytes;
    for (size_t x = 0; x < width; x++)
        for (int c = 0; c < layout->channels; c++) {
            double level = (planes[c][row * width + x] - layout->low) * scale;
            unsigned code = level > 0 ? (unsigned)(MIN(level, top) + 0.5) : 0;
            if (wide)
                *byte++ = (uint8_t)(code >> 8);
            *byte++ = (uint8_t)code;
        }
}

static bool write_png(void *writer, float *const *planes, int first_row, int rows, GError **error)
{
    Png *self = writer;
    if (setjmp(png_jmpbuf(self->png)))
        return tarn_codec_fail(error, self->cause);
    for (size_t row = 0; row < (size_t)rows; row++) {
        pack_row(self, planes, row);
        png_write_row(self->png, self->bytes);
    }
    return true;
}

const TarnEncoder tarn_png_encoder = {create_png, write_png, close_png};
