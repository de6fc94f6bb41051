/* How tiles are named and kept. Only core/paint includes this. */
#pragma once

#include "core/paint/paint.h"

enum { METRE_LEVEL = 4, MOST_CELLS = 1 << 30 };

/* The smoothing's tiles are named as levels from this one up. */
enum { SMOOTHING_LEVELS = 0x40 };

typedef struct {
    int level, x, y;
} TileName;

typedef struct {
    TileName name;
    bool changed;
    float *values; /* NULL where there is no paint */
} Tile;

struct TarnPaint {
    TarnBlobs *stored;
    double unit_m[2];
    int channels;
    int first_level;   /* in its tiles' names */
    GHashTable *tiles; /* each Tile that has been asked for */
    Tile *last;
    GPtrArray *unstored; /* those that were changed, in the order of their first change */
    const Tile *damaged;
};

/* Its channels lie TARN_TILE_AREA apart. */
const float *paint_cell(TarnPaint *paint, int level, int x, int y);
