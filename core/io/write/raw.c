/* Files with no header: little-endian, north row first, channels interleaved. */
#include "core/io/write/encoder.h"

#include <errno.h>
#include <glib/gstdio.h>

typedef struct {
    FILE *stream;
    TarnRasterLayout layout;
} Writer;

static void *create_raw(const char *path, const TarnRasterLayout *layout, GError **error)
{
    Writer writer = {g_fopen(path, "wb"), *layout};
    if (!writer.stream)
        tarn_codec_fail(error, g_strerror(errno));
    return writer.stream ? g_memdup2(&writer, sizeof writer) : NULL;
}

static bool write_raw(void *writer, float *const *planes, int first_row, int rows, GError **error)
{
    const Writer *self = writer;
    size_t width = (size_t)self->layout.grid.width;
    size_t channels = (size_t)self->layout.channels;
    size_t count = width * channels;
    bool whole = self->layout.format == TARN_FORMAT_R16;
    TarnLevels levels = tarn_levels(&self->layout);
    g_autofree float *line = g_new(float, count);
    g_autofree uint16_t *codes = g_new(uint16_t, count);
    for (size_t row = 0; row < (size_t)rows; row++) {
        for (size_t c = 0; c < channels; c++)
            for (size_t x = 0; x < width; x++)
                if (whole)
                    codes[x * channels + c] =
                        (uint16_t)tarn_level_of(levels, planes[c][row * width + x]);
                else
                    line[x * channels + c] = planes[c][row * width + x];
        if ((whole ? fwrite(codes, sizeof *codes, count, self->stream)
                   : fwrite(line, sizeof *line, count, self->stream)) != count)
            return tarn_codec_fail(error, g_strerror(errno));
    }
    return true;
}

static bool close_raw(void *writer, GError **error)
{
    g_autofree Writer *self = writer;
    return fclose(self->stream) == 0 || tarn_codec_fail(error, g_strerror(errno));
}

const TarnEncoder tarn_raw_encoder = {create_raw, write_raw, close_raw};
