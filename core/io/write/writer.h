/* Raster files, written row by row. */
#pragma once

#include "core/base/grid.h"
#include "core/base/new_file.h"

typedef enum {
    TARN_FORMAT_F32,
    TARN_FORMAT_TIFF,
    TARN_FORMAT_EXR,
    TARN_FORMAT_PNG8,
    TARN_FORMAT_PNG16,
} TarnRasterFormat;

typedef struct {
    TarnRasterFormat format;
    TarnGrid grid;
    int channels;           /* 1, 3 or 4 */
    double low, high;       /* the values that PNG's black and white stand for */
    const TarnWorld *world; /* for TIFF's georeference */
} TarnRasterLayout;

typedef struct TarnRasterWriter TarnRasterWriter;

/* Writes to file's temporary name. The caller commits it after finish. */
TarnRasterWriter *tarn_raster_writer_new(const TarnNewFile *file, const TarnRasterLayout *layout,
                                         GError **error);
bool tarn_raster_writer_add(TarnRasterWriter *writer, float *const *planes, int rows,
                            GError **error);
bool tarn_raster_writer_finish(TarnRasterWriter *writer, GError **error);
void tarn_raster_writer_free(TarnRasterWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnRasterWriter, tarn_raster_writer_free)
