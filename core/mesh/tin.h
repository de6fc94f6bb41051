/* A Delaunay triangulation of some of a block's samples, refined by greedy insertion of the sample
 * that it misses most (Garland and Heckbert 1995). */
#pragma once

#include "core/base/grid.h"

enum { TARN_TIN_CELLS = 256 }; /* the most along a side */

typedef struct {
    int16_t x, y;
} TarnTinPoint;

typedef struct TarnTin TarnTin;

/* Starts from the four corners. Rows of heights lie stride apart. */
TarnTin *tarn_tin_new(TarnGrid size, const float *heights, size_t stride);
void tarn_tin_free(TarnTin *tin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnTin, tarn_tin_free)

/* Refining never looks at this sample, nor at any on the block's edge. */
void tarn_tin_ignore(TarnTin *tin, int x, int y);

/* Two adjacent samples that are both inserted are always joined by an edge. */
void tarn_tin_insert(TarnTin *tin, int x, int y);
void tarn_tin_refine(TarnTin *tin, double error_m);

GArray *tarn_tin_points(const TarnTin *tin); /* TarnTinPoint; borrowed, and only ever appended to */

/* Three points for each, anticlockwise if y runs up. */
const uint32_t *tarn_tin_corners(const TarnTin *tin, guint *triangles);
