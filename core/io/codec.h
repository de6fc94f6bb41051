/* One file format. Heavy libraries sit in modules, which export a TarnCodec named tarn_codec and
 * cannot call into the program. An error gives only the cause; the caller names the file. */
#pragma once

#include "core/io/module.h"
#include "core/io/raster.h"

typedef bool (*TarnAllocate)(TarnRaster *, int64_t width, int64_t height, int channels, GError **);

typedef struct {
    bool (*read)(const char *path, const TarnWorld *onto, TarnAllocate allocate, TarnRaster *raster,
                 GError **error);
} TarnCodec;

extern const TarnCodec tarn_png_codec;
extern const TarnCodec tarn_raw_codec;
