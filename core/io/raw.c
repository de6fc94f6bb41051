/* Files with no header: little-endian, north row first, channels interleaved. */
#include "core/io/codec.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

static size_t sample_bytes(const char *path)
{
    if (tarn_path_has_ending(path, "32"))
        return sizeof(float);
    return tarn_path_has_ending(path, ".r8") ? 1 : 2;
}

/* Terrain is smooth, so bytes in the wrong order show as far larger steps between neighbours. */
static bool is_big_endian(const uint8_t *bytes, size_t count)
{
    double steps[2] = {0};
    for (size_t i = 2; i < 2 * count; i += 2) {
        steps[0] += abs((bytes[i + 1] - bytes[i - 1]) * 256 + bytes[i] - bytes[i - 2]);
        steps[1] += abs((bytes[i] - bytes[i - 2]) * 256 + bytes[i + 1] - bytes[i - 1]);
    }
    return steps[1] * 4 < steps[0];
}

static bool read_raw(const char *path, const TarnWorld *onto, TarnAllocate allocate,
                     TarnRaster *raster, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return false;
    size_t size = sample_bytes(path);
    size_t length = g_mapped_file_get_length(file);
    size_t count = length / size;
    int64_t side = llround(sqrt((double)count));
    if ((size_t)(side * side) * size != length)
        return tarn_fail(error,
                         _("it has no header, and its %zu bytes make no square of %zu-bit samples. "
                           "Save it as a 16-bit PNG or a TIFF"),
                         length, 8 * size);
    if (!allocate(raster, side, side, 1, error))
        return false;
    const uint8_t *bytes = (const uint8_t *)g_mapped_file_get_contents(file);
    if (size == sizeof(float)) {
        memcpy(raster->planes[0], bytes, length);
        return true;
    }
    size_t high = size == 2 && !is_big_endian(bytes, count);
    raster->full_scale = size == 2 ? 65535 : 255;
    for (size_t i = 0; i < count; i++, bytes += size)
        raster->planes[0][i] = (float)(size == 2 ? bytes[high] << 8 | bytes[1 - high] : *bytes);
    return true;
}

const TarnCodec tarn_raw_codec = {read_raw};
