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
    TARN_FORMAT_R16, /* unsigned, little-endian, with no header */
} TarnRasterFormat;

typedef struct {
    TarnRasterFormat format;
    TarnGrid grid;
    int channels;           /* 1, 3 or 4 */
    double low, high;       /* what the least and the greatest whole number stand for */
    const TarnWorld *world; /* for TIFF's georeference */
    const char *channel;    /* the name of an EXR's only channel; NULL means Y */
} TarnRasterLayout;

/* The step from values to the whole numbers from 0 to top. */
typedef struct {
    double low, scale, top;
} TarnLevels;

static inline TarnLevels tarn_levels(const TarnRasterLayout *layout)
{
    double top = layout->format == TARN_FORMAT_PNG8 ? 255 : 65535;
    TarnLevels levels = {layout->low,
                         layout->high > layout->low ? top / (layout->high - layout->low) : 0, top};
    return levels;
}

static inline unsigned tarn_level_of(TarnLevels levels, float value)
{
    double half_up = (value - levels.low) * levels.scale + 0.5;
    return half_up >= 1 ? (unsigned)MIN(half_up, levels.top) : 0;
}

typedef struct TarnRasterWriter TarnRasterWriter;

/* Writes to file's temporary name. The caller commits it after finish. */
TarnRasterWriter *tarn_raster_writer_new(const TarnNewFile *file, const TarnRasterLayout *layout,
                                         GError **error);
bool tarn_raster_writer_add(TarnRasterWriter *writer, float *const *planes, int rows,
                            GError **error);
bool tarn_raster_writer_finish(TarnRasterWriter *writer, GError **error);
void tarn_raster_writer_free(TarnRasterWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnRasterWriter, tarn_raster_writer_free)
