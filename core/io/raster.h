/* A raster file read whole, for small pictures and for tests. Imports use source.h. */
#pragma once

#include "core/io/codec.h"
#include "core/io/write/writer.h"

typedef struct {
    TarnGrid grid;
    int channels;     /* 1, or 3 for a colour picture */
    float *planes[3]; /* north row first; NaN where there is no data, or it is transparent */
    float full_scale; /* 255 or 65535 if the values are whole numbers with no unit, else 0 */
    double unit_m;    /* of the values, if the file says; else 0 */
    double cell_m[2]; /* 0 if the file does not say */
    TarnGeoreference georeference;
} TarnRaster;

TarnRaster *tarn_raster_read(const char *path, const TarnReadOptions *options, /* or NULL */
                             GError **error);
void tarn_raster_free(TarnRaster *raster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnRaster, tarn_raster_free)
