/* The world, the grids that sample it, and rectangles of samples.
 *
 * A grid has samples on the world's edges: N samples span it in N - 1 steps. Row 0 is north. */
#pragma once

#include "core/base/base.h"
#include "gpu/gpu.h"

enum { TARN_MIN_SAMPLES = 2, TARN_MAX_SAMPLES = 65537 };

typedef struct {
    int width, height;
} TarnGrid;

typedef struct {
    const char *crs;  /* interned; WKT or an authority code. NULL where only the place is known */
    double origin[2]; /* the south-west sample, in the reference system's units */
    double unit_m;    /* 0 means that there is no georeference */
} TarnGeoreference;

typedef struct {
    double size_m[2];
    TarnGrid samples;
    double sea_level_m;
    TarnGeoreference georeference;
} TarnWorld;

bool tarn_world_check(const TarnWorld *world, GError **error);
bool tarn_world_equal(const TarnWorld *a, const TarnWorld *b);

/* The grid with this many samples on the longer side and cells as square as they can be. */
TarnGrid tarn_world_grid(const TarnWorld *world, int longer_side);

/* The grid for a size that a user chose: the world's own, if that has the same longer side. */
TarnGrid tarn_world_sized(const TarnWorld *world, int longer_side);

double tarn_world_step_m(const TarnWorld *world, TarnGrid grid, int axis);

static inline int tarn_grid_side(TarnGrid grid, int axis)
{
    return axis ? grid.height : grid.width;
}

static inline int tarn_grid_longer(TarnGrid grid)
{
    return MAX(grid.width, grid.height);
}

static inline bool tarn_grid_equal(TarnGrid a, TarnGrid b)
{
    return a.width == b.width && a.height == b.height;
}

static inline size_t tarn_grid_count(TarnGrid grid)
{
    return (size_t)grid.width * (size_t)grid.height;
}

static inline TarnRect tarn_grid_rect(TarnGrid grid)
{
    return (TarnRect){0, 0, grid.width, grid.height};
}

static inline size_t tarn_rect_count(TarnRect rect)
{
    return (size_t)rect.width * (size_t)rect.height;
}

static inline bool tarn_rect_is_empty(TarnRect rect)
{
    return rect.width <= 0 || rect.height <= 0;
}

bool tarn_rect_contains(TarnRect outer, TarnRect inner);
TarnRect tarn_rect_union(TarnRect a, TarnRect b);
TarnRect tarn_rect_intersect(TarnRect a, TarnRect b);

/* Grows by x and y samples on each side, but not beyond the grid. */
TarnRect tarn_rect_grow(TarnRect rect, int x, int y, TarnGrid grid);

/* The smallest rectangle of one grid that covers the ground under a rectangle of another. */
TarnRect tarn_rect_map(TarnRect rect, TarnGrid from, TarnGrid to);

/* The index-th tile of rect, row by row; empty past the last. */
TarnRect tarn_rect_tile(TarnRect rect, TarnGrid tile, size_t index);
size_t tarn_rect_tile_count(TarnRect rect, TarnGrid tile);
