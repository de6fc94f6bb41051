/* A picture that is stamped: a heightmap, a mask, or captured ground. */
#pragma once

#include "core/eval/shelf.h"

#define TARN_RELIEF_GAP (-1e30F) /* where it is transparent */

enum { TARN_MOST_RELIEF_SAMPLES = 2049 }; /* on a side */

typedef struct {
    TarnGrid grid;
    double size_m[3]; /* at scale 1. The third is the height of the value 1. */
    float least, most;
    float values[]; /* north row first, with samples on the edges */
} TarnRelief;

/* These return resources whose data is a TarnRelief. */
TarnResource *tarn_loading_relief(TarnLoading *loading, const char *path, GError **error);
TarnResource *tarn_relief_unpack(const TarnBlob *blob); /* NULL if it is absent or damaged */

GBytes *tarn_relief_pack(const float *values, TarnGrid grid);

/* The blob that holds the ground of a behaviour's row. */
char *tarn_relief_blob_name(const char *row_id);
