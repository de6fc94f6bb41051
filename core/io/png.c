/* PNG through libpng. Values are taken as stored: a gamma tag never bends a height. */
#include "core/io/codec.h"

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

static void unpack(const Png *self, TarnRaster *raster)
{
    size_t stored = png_get_channels(self->png, self->info);
    size_t depth = png_get_bit_depth(self->png, self->info) / 8;
    bool has_alpha = stored % 2 == 0;
    raster->full_scale = depth == 2 ? 65535 : 255;
    for (size_t i = 0; i < tarn_grid_count(raster->grid); i++) {
        const uint8_t *pixel = self->bytes + i * stored * depth;
        const uint8_t *alpha = pixel + (stored - 1) * depth;
        bool absent = has_alpha && alpha[0] == 0 && alpha[depth - 1] == 0;
        for (int c = 0; c < raster->channels; c++, pixel += depth)
            raster->planes[c][i] =
                absent ? NAN : (float)(depth == 2 ? pixel[0] << 8 | pixel[1] : *pixel);
    }
}

static bool decode(Png *self, TarnAllocate allocate, TarnRaster *raster, GError **error)
{
    if (setjmp(png_jmpbuf(self->png)))
        return tarn_fail(error, _("the PNG is damaged or cut short (%s). Save or copy it again"),
                         self->cause);
    png_init_io(self->png, self->stream);
    png_read_info(self->png, self->info);
    png_set_expand(self->png);
    int passes = png_set_interlace_handling(self->png);
    png_read_update_info(self->png, self->info);
    if (!allocate(raster, png_get_image_width(self->png, self->info),
                  png_get_image_height(self->png, self->info),
                  png_get_channels(self->png, self->info) > 2 ? 3 : 1, error))
        return false;
    size_t row_bytes = png_get_rowbytes(self->png, self->info);
    self->bytes = g_malloc0(row_bytes * (size_t)raster->grid.height);
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < (size_t)raster->grid.height; row++)
            png_read_row(self->png, self->bytes + row * row_bytes, NULL);
    unpack(self, raster);
    return true;
}

static bool read_png(const char *path, const TarnWorld *onto, TarnAllocate allocate,
                     TarnRaster *raster, GError **error)
{
    Png self = {g_fopen(path, "rb")};
    if (!self.stream)
        return tarn_codec_fail(error, g_strerror(errno));
    self.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &self, on_error, on_warning);
    self.info = png_create_info_struct(self.png);
    bool decoded = decode(&self, allocate, raster, error);
    png_destroy_read_struct(&self.png, &self.info, NULL);
    g_free(self.bytes);
    fclose(self.stream);
    return decoded;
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

const TarnCodec tarn_png_codec = {read_png, create_png, write_png, close_png};
