/* A raster file, or a mosaic of them (see tiles.h), that is read by windows. Errors name it. */
#pragma once

#include "core/io/read/one_file.h"

typedef struct {
    TarnRasterInfo info;
    TarnReadOptions options;
    GArray *tiles; /* of a mosaic; else NULL */
} TarnSource;

/* Reads only as much as it takes to describe it. options may be NULL. */
TarnSource *tarn_source_open(const char *path, const TarnReadOptions *options, GError **error);
void tarn_source_free(TarnSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnSource, tarn_source_free)

/* What a window holds, with NaN where there is no data: one sheet, or red, green and blue; and
 * perhaps alpha, in which NaN means opaque. */
typedef struct {
    TarnSheet *sheets[4];
} TarnChannels;

void tarn_channels_clear(TarnChannels *channels);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TarnChannels, tarn_channels_clear)

/* path is where it lies now, which for a packed file changes. */
bool tarn_source_read(const TarnSource *source, const char *path, TarnRect window,
                      TarnChannels *channels, GError **error);

/* The value of white, if the values have no unit; else 0. */
double tarn_raster_full_scale(const TarnRasterInfo *info);
