/* A square of terrain for the library: built in, or read from files. */
#pragma once

#include "core/io/raster.h"

/* In the order of the column `source`. */
typedef enum {
    PATCH_PLAINS,
    PATCH_HILLS,
    PATCH_MESAS,
    PATCH_BADLANDS,
    PATCH_MOUNTAINS,
    PATCH_FILE
} PatchSource;

typedef enum {
    PATCH_HEIGHT,
    PATCH_FLOW,
    PATCH_TEMPERATURE,
    PATCH_HUMIDITY,
    PATCH_PLANES
} PatchPlane;

/* Its heights have no mean and no tilt, and span 1. Its flow runs from 0 to 1. The offsets are in
 * the climate's units. */
typedef struct {
    int side;
    float *planes[PATCH_PLANES];
} Patch;

Patch *terrain_patch_grow(PatchSource source, uint32_t seed, int side);

/* Takes the middle square of each. All but the heights may be NULL, and then follow from those. */
Patch *terrain_patch_from_rasters(const TarnRaster *const rasters[PATCH_PLANES], int side);

void terrain_patch_free(Patch *patch);

/* A square of samples at another size, averaged if that is smaller. */
float *terrain_patch_resized(const float *samples, int side, int new_side);
