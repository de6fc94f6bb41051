/* PNG through libpng. Values are taken as stored: a gamma tag never bends a height. */
#include "core/io/codec.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>
#include <png.h>

typedef struct {
    FILE *stream;
    png_structp png;
    png_infop info;
    uint8_t *bytes;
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

const TarnCodec tarn_png_codec = {read_png};
