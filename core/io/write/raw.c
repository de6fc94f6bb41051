/* Files with no header: little-endian, north row first, channels interleaved. */
#include "core/io/write/encoder.h"

#include <errno.h>
#include <glib/gstdio.h>

typedef struct {
    FILE *stream;
    size_t width, channels;
} Writer;

static void *create_raw(const char *path, const TarnRasterLayout *layout, GError **error)
{
    Writer writer = {g_fopen(path, "wb"), (size_t)layout->grid.width, (size_t)layout->channels};
    if (!writer.stream)
        tarn_codec_fail(error, g_strerror(errno));
    return writer.stream ? g_memdup2(&writer, sizeof writer) : NULL;
}

static bool write_raw(void *writer, float *const *planes, int first_row, int rows, GError **error)
{
    const Writer *self = writer;
    size_t count = self->width * self->channels;
    g_autofree float *line = g_new(float, count);
    for (size_t row = 0; row < (size_t)rows; row++) {
        for (size_t c = 0; c < self->channels; c++)
            for (size_t x = 0; x < self->width; x++)
                line[x * self->channels + c] = planes[c][row * self->width + x];
        if (fwrite(line, sizeof *line, count, self->stream) != count)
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
