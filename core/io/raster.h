/* Raster files, read whole and written row by row. */
#pragma once

#include "core/base/grid.h"
#include "core/io/write/writer.h"

/* What a file holds, before anything is made of it. */
typedef struct {
    TarnGrid grid;
    int channels;     /* 1, or 3 for a colour picture */
    float *planes[3]; /* north row first; NaN where there is no data */
    float full_scale; /* 255 or 65535 if the values are whole numbers with no unit, else 0 */
    double unit_m;    /* of the values, if the file says; else 0 */
    double cell_m[2]; /* 0 if the file does not say */
    TarnGeoreference georeference;
} TarnRaster;

static const size_t tarn_raster_most_samples = (size_t)1 << 30;

/* If both the file and onto have a georeference, the result covers exactly that world. Otherwise
 * it is the whole file, in ground metres. onto may be NULL. */
TarnRaster *tarn_raster_read(const char *path, const TarnWorld *onto, GError **error);
void tarn_raster_free(TarnRaster *raster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnRaster, tarn_raster_free)

/* Checks the size, then allocates the planes. The error does not name the file. */
bool tarn_raster_allocate(TarnRaster *raster, int64_t width, int64_t height, int channels,
                          GError **error);

/* Replaces each NaN by a smooth continuation of the data around it. False if all are NaN. */
bool tarn_fill_gaps(float *samples, TarnGrid grid);
