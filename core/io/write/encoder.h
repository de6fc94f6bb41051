/* Writing one file format. A module exports its TarnEncoder as tarn_encoder. An error gives only
 * the cause; the caller names the file. */
#pragma once

#include "core/io/module.h"
#include "core/io/write/writer.h"

typedef struct {
    void *(*create)(const char *path, const TarnRasterLayout *layout, GError **error);
    bool (*write)(void *writer, float *const *planes, int first_row, int rows, GError **error);
    bool (*close)(void *writer, GError **error); /* frees it; error is NULL to abandon it */
} TarnEncoder;

extern const TarnEncoder tarn_png_encoder;
extern const TarnEncoder tarn_raw_encoder;
