/* PNG through libpng. Values are taken as stored: a gamma tag never bends a height. */
#include "core/io/codec.h"
#include "core/io/samples/sheet.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <png.h>

typedef struct {
    FILE *stream;
    png_structp png;
    png_infop info;
    float *row; /* the bytes of one, in whole words so that a sheet can hold them */
    float *samples;
    TarnSheet *passes; /* of an interlaced file, so far */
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

static TarnRasterInfo info_of(const Png *self)
{
    int bands = png_get_channels(self->png, self->info);
    int colour = bands > 2;
    return (TarnRasterInfo){"PNG",
                            {(int)png_get_image_width(self->png, self->info),
                             (int)png_get_image_height(self->png, self->info)},
                            bands,
                            {colour, 2 * colour, 3 * colour},
                            bands % 2 ? 0 : bands,
                            png_get_bit_depth(self->png, self->info),
                            .unitless = true};
}

static void give_row(Png *self, const TarnRasterInfo *info, int y, TarnSink *sink)
{
    size_t depth = (size_t)info->bits / 8;
    size_t stride = depth * (size_t)info->bands;
    for (int slot = 0; slot < 4; slot++) {
        if (!tarn_sink_wants(sink, slot) || sink->bands[slot] > info->bands)
            continue;
        const uint8_t *byte = (uint8_t *)self->row + (size_t)(sink->bands[slot] - 1) * depth;
        for (int x = 0; x < info->grid.width; x++, byte += stride)
            self->samples[x] = (float)(depth == 2 ? byte[0] << 8 | byte[1] : *byte);
        sink->put(sink, sink->bands[slot], (TarnRect){0, y, info->grid.width, 1}, self->samples);
    }
}

static bool read_rows(Png *self, const TarnRasterInfo *info, int passes, TarnSink *sink,
                      GError **error)
{
    int words = (int)(png_get_rowbytes(self->png, self->info) / sizeof(float)) + 1;
    self->row = g_new0(float, (size_t)words);
    self->samples = g_new(float, (size_t)info->grid.width);
    if (passes > 1 && !(self->passes = tarn_sheet_new((TarnGrid){words, info->grid.height}, error)))
        return false;
    int end = passes > 1 ? info->grid.height
                         : MIN(sink->window.y + sink->window.height, info->grid.height);
    for (int pass = 1; pass <= passes; pass++)
        for (int y = 0; y < end; y++) {
            TarnRect line = {0, y, words, 1};
            if (pass > 1) {
                g_free(self->row);
                self->row = tarn_sheet_get(self->passes, line);
            }
            png_read_row(self->png, (uint8_t *)self->row, NULL);
            if (pass < passes)
                tarn_sheet_put(self->passes, line, self->row, (size_t)words);
            else if (y >= sink->window.y)
                give_row(self, info, y, sink);
        }
    return !self->passes || tarn_sheet_check(self->passes, error);
}

/* Deflate packs no more than 1,032 bytes into one, so a short file cannot keep a large promise. */
static void check_length(const Png *self)
{
    GStatBuf status;
    double bytes = (double)png_get_rowbytes(self->png, self->info) *
                   png_get_image_height(self->png, self->info);
    if (fstat(fileno(self->stream), &status) == 0 && bytes > 1032.0 * (double)status.st_size)
        png_error(self->png, _("too short for its size"));
}

static bool decode(Png *self, TarnRasterInfo *info, TarnSink *sink, GError **error)
{
    if (setjmp(png_jmpbuf(self->png)))
        return tarn_fail(error, _("the PNG is damaged or cut short (%s). Save or copy it again"),
                         self->cause);
    png_init_io(self->png, self->stream);
    png_read_info(self->png, self->info);
    check_length(self);
    png_set_expand(self->png);
    int passes = png_set_interlace_handling(self->png);
    png_read_update_info(self->png, self->info);
    *info = info_of(self);
    return !sink || read_rows(self, info, passes, sink, error);
}

static bool open_and_decode(const char *path, TarnRasterInfo *info, TarnSink *sink, GError **error)
{
    Png self = {g_fopen(path, "rb")};
    if (!self.stream)
        return tarn_codec_fail(error, g_strerror(errno));
    self.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &self, on_error, on_warning);
    self.info = png_create_info_struct(self.png);
    bool decoded = decode(&self, info, sink, error);
    png_destroy_read_struct(&self.png, &self.info, NULL);
    g_clear_pointer(&self.passes, tarn_sheet_free);
    g_free(self.row);
    g_free(self.samples);
    fclose(self.stream);
    return decoded;
}

static bool describe_png(const char *path, const TarnReadOptions *options, TarnRasterInfo *info,
                         GError **error)
{
    return open_and_decode(path, info, NULL, error);
}

static bool read_png(const char *path, const TarnReadOptions *options, const TarnRasterInfo *info,
                     TarnSink *sink, GError **error)
{
    return open_and_decode(path, &(TarnRasterInfo){0}, sink, error);
}

const TarnCodec tarn_png_codec = {describe_png, read_png};
