/* Where a raster lies on the ground. An error gives only the cause. */
#pragma once

#include "core/geometry/box_index.h"
#include "core/io/codec.h"

/* Whether its own samples make an upright grid in true ground metres. */
bool tarn_raster_keeps_samples(const TarnRasterInfo *info);

/* The world that fits it: its own samples, or else the largest full rectangle in a transverse
 * Mercator centred on it. A picture, which has no size, gets 8,192 m on its longer side. */
bool tarn_raster_own_world(const TarnRasterInfo *info, TarnWorld *world, GError **error);

/* From a world's metres to a raster's columns and rows, through a mesh that is fine enough for the
 * Earth's curve. Beyond the mesh it goes on straight. Free it with g_free. */
typedef struct {
    TarnBox box;
    int steps;
    double places[][2];
} TarnWarp;

/* A raster with no place spans the world. */
TarnWarp *tarn_warp_new(const TarnRasterInfo *info, const TarnWorld *world, GError **error);
bool tarn_warp_reprojects(const TarnRasterInfo *info, const TarnWorld *world);
size_t tarn_warp_bytes(const TarnWarp *warp);

void tarn_warp_to_raster(const TarnWarp *warp, double point[2]);
void tarn_warp_to_world(const TarnWarp *warp, double point[2]);
