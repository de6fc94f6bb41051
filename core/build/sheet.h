/* Where a raster that a build writes lies in the world, and how it is cut into tiles. */
#pragma once

#include "core/build/target.h"

typedef struct {
    TarnGrid samples; /* of all its tiles together */
    TarnGrid tiles;
    bool shared; /* neighbours both hold the row or column between them */

    /* The grid over the whole world that is evaluated for it. Its own samples are that grid's from
     * first on, unless it is a region at a size whose samples fall between those of any grid. */
    TarnGrid grid;
    double first[2], stride[2];
} TarnSheet;

/* The build's own sheet. Fails for a size, tiles or a region that will not do. It reads no file. */
bool tarn_sheet_for_profile(const TarnWorld *world, const TarnNode *profile, TarnSheet *sheet,
                            GError **error);

/* The same ground and tiles with about size samples on the longer side: exactly so in one tile. */
bool tarn_sheet_resized(const TarnSheet *sheet, int size, TarnSheet *resized, GError **error);

TarnSheet tarn_sheet_whole(TarnGrid grid); /* in one tile */
bool tarn_sheet_equal(const TarnSheet *a, const TarnSheet *b);
bool tarn_sheet_is_exact(const TarnSheet *sheet);

static inline int tarn_sheet_tile_count(const TarnSheet *sheet)
{
    return sheet->tiles.width * sheet->tiles.height;
}

/* Tiles are counted row by row from the north-west. */
TarnRect tarn_sheet_tile(const TarnSheet *sheet, int tile);

/* What must be evaluated for some of its samples. */
TarnRect tarn_sheet_to_grid(const TarnSheet *sheet, TarnRect rect);

typedef struct {
    double corner_m[2]; /* the south-west sample */
    double size_m[2];   /* from the first sample to the last */
    double step_m[2];
} TarnExtent;

TarnExtent tarn_sheet_extent(const TarnSheet *sheet, const TarnWorld *world, TarnRect rect);

/* A world that is just that extent, with its georeference. */
TarnWorld tarn_world_cropped(const TarnWorld *world, const TarnExtent *extent);
