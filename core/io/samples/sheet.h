/* A grid of floats of any size. A small one lies in memory. A large one lies in a nameless scratch
 * file, and is read and written by rectangles, which the system caches as far as it has room. */
#pragma once

#include "core/base/grid.h"

typedef struct TarnSheet TarnSheet;

/* It starts as zeros. The error gives only the cause. */
TarnSheet *tarn_sheet_new(TarnGrid grid, GError **error);
void tarn_sheet_free(TarnSheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnSheet, tarn_sheet_free)

TarnGrid tarn_sheet_grid(const TarnSheet *sheet);
size_t tarn_sheet_weight(const TarnSheet *sheet); /* what it counts for on the shelf, in bytes */

/* The samples of a rectangle, row by row. After a fault of the disk these go on with zeros, and
 * tarn_sheet_check tells of it. */
float *tarn_sheet_get(const TarnSheet *sheet, TarnRect rect);
void tarn_sheet_put(TarnSheet *sheet, TarnRect rect, const float *samples, size_t stride);
bool tarn_sheet_check(const TarnSheet *sheet, GError **error);

/* Goes through rect in bands of whole rows, of a few MiB each. band starts as zeros. */
bool tarn_next_band(TarnRect rect, TarnRect *band);

/* Sheets with more samples than this go to the disk. Tests lower it. */
extern size_t tarn_sheet_most_in_memory;
