/* One file format. Heavy libraries sit in modules, which export a TarnCodec named tarn_codec and
 * cannot call into the program. An error gives only the cause; the caller names the file. */
#pragma once

#include "core/io/raster.h"

typedef bool (*TarnAllocate)(TarnRaster *, int64_t width, int64_t height, int channels, GError **);

typedef struct {
    bool (*read)(const char *path, const TarnWorld *onto, TarnAllocate allocate, TarnRaster *raster,
                 GError **error);

    void *(*create)(const char *path, const TarnRasterLayout *layout, GError **error);
    bool (*write)(void *writer, float *const *planes, int first_row, int rows, GError **error);
    bool (*close)(void *writer, GError **error); /* frees it; error is NULL to abandon it */
} TarnCodec;

extern const TarnCodec tarn_png_codec;
extern const TarnCodec tarn_raw_codec;

static inline bool tarn_codec_fail(GError **error, const char *cause)
{
    g_set_error_literal(error, g_quark_from_static_string("tarn_error"), TARN_ERROR_FAILED, cause);
    return false;
}
