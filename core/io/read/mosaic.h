/* Laying tiles side by side, by their georeference or else by the numbers in their names. */
#pragma once

#include "core/io/read/one_file.h"

typedef struct {
    char *name; /* from the mosaic's folder */
    TarnRasterInfo info;
    int x, y; /* where its first sample lies */
} TarnTile;

/* Sets each tile's place, and describes the whole. The error gives only the cause. */
bool tarn_mosaic_arrange(const char *folder, GArray *tiles, const TarnReadOptions *options,
                         TarnRasterInfo *whole, GError **error);
