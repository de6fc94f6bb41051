/* Reading one raster format. A module exports its TarnCodec as tarn_codec. An error gives only the
 * cause; the caller names the file. */
#pragma once

#include "core/io/crs.h"
#include "core/io/module.h"

typedef enum {
    TARN_RAW_GUESS,
    TARN_RAW_UINT8,
    TARN_RAW_UINT16,
    TARN_RAW_INT16,
    TARN_RAW_UINT32,
    TARN_RAW_INT32,
    TARN_RAW_FLOAT32,
    TARN_RAW_FLOAT64,
    TARN_RAW_FLOAT16,
} TarnRawType;

typedef enum { TARN_ORDER_GUESS, TARN_LITTLE_ENDIAN, TARN_BIG_ENDIAN } TarnByteOrder;

typedef struct {
    TarnRawType type;
    TarnByteOrder order;
    int width;
    int header_bytes;
} TarnRawLayout;

typedef enum {
    TARN_TILES_GUESS,
    TARN_TILES_COLUMN_THEN_ROW_SOUTHWARD,
    TARN_TILES_COLUMN_THEN_ROW_NORTHWARD,
    TARN_TILES_ROW_SOUTHWARD_THEN_COLUMN,
    TARN_TILES_ROW_NORTHWARD_THEN_COLUMN,
} TarnTileOrder;

typedef enum { TARN_EDGES_GUESS, TARN_EDGES_SHARED, TARN_EDGES_BUTTED } TarnTileEdges;

typedef enum { TARN_LIDAR_GROUND, TARN_LIDAR_LAST, TARN_LIDAR_FIRST } TarnLidarReturns;

enum { TARN_MOST_ROW_SAMPLES = 1 << 20 }; /* whole rows are held in memory */

typedef struct TarnCodec TarnCodec;

/* What the user says of a file. Zero leaves each to be worked out. */
typedef struct {
    int bands[3];    /* from 1: the one that holds heights, or those for red, green and blue */
    bool as_picture; /* its colours are wanted, even if it is a map of classes */
    bool south_first;
    const char *crs; /* or "none" */
    TarnRawLayout raw;
    double lidar_cell_m;
    TarnLidarReturns lidar_returns;
    bool with_neighbours;
    TarnTileOrder tile_order;
    TarnTileEdges tile_edges;
} TarnReadOptions;

/* What a file says of itself. The strings are interned or static. */
typedef struct {
    const char *format;
    TarnGrid grid;
    int bands;
    int colours[3]; /* the bands, from 1, of red, green and blue; or zeros */
    int alpha;      /* likewise */
    int bits;       /* of whole numbers; 0 for floats */
    bool unitless;  /* whole numbers that run from black to white */
    bool linear;    /* its colours are not sRGB, and its alpha hides no heights */
    double unit_m;  /* of the values, if it says */

    /* As in GDAL, from the corner of the first pixel to the system's coordinates. It is all zero
     * in a file that has no place. */
    double transform[6];
    TarnCrs crs;
    bool size_only;     /* the transform's origin means nothing */
    bool place_by_name; /* a web map's tile */

    const char *remark; /* what had to be worked out, for the user to see; or NULL */
    bool doubtful;      /* so that the remark is a warning */
    /* How it is to be read. */
    const TarnCodec *codec;
    TarnRawLayout raw;
    TarnLidarReturns returns;
    double lidar_cell_m;
} TarnRasterInfo;

static inline bool tarn_raster_has_place(const TarnRasterInfo *info)
{
    return info->transform[1] != 0 || info->transform[2] != 0;
}

typedef struct TarnSink TarnSink;
struct TarnSink {
    TarnRect window; /* what is wanted; more may be given */
    int bands[4];    /* likewise, from 1, with zeros and repeats among them */

    /* North row first, with NaN where there is no data. */
    void (*put)(TarnSink *, int band, TarnRect rect, const float *samples);
};

/* Whether the band in this slot is wanted, and was not in an earlier one. */
static inline bool tarn_sink_wants(const TarnSink *sink, int slot)
{
    for (int earlier = 0; earlier < slot; earlier++)
        if (sink->bands[earlier] == sink->bands[slot])
            return false;
    return sink->bands[slot] > 0;
}

/* Puts rows that run northward, of a raster that has so many. */
static inline void tarn_sink_put_turned(TarnSink *sink, int band, TarnRect rect,
                                        const float *samples, int rows)
{
    for (int y = rect.y; y < rect.y + rect.height; y++, samples += rect.width) {
        TarnRect row = {rect.x, rows - 1 - y, rect.width, 1};
        sink->put(sink, band, row, samples);
    }
}

struct TarnCodec {
    bool (*describe)(const char *path, const TarnReadOptions *, TarnRasterInfo *, GError **);
    bool (*read)(const char *path, const TarnReadOptions *, const TarnRasterInfo *, TarnSink *,
                 GError **);
};

extern const TarnCodec tarn_png_codec;
extern const TarnCodec tarn_raw_codec;
extern const TarnCodec tarn_las_codec;

/* Adds a sentence to the remark. */
void tarn_remark(TarnRasterInfo *info, bool doubtful, const char *format, ...) G_GNUC_PRINTF(3, 4);
