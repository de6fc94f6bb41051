/* Rectangles of ground, and an immutable index that finds those near a place. */
#pragma once

#include "core/base/grid.h"

#include <math.h>

typedef struct {
    double low[2], high[2];
} TarnBox;

#define TARN_NO_BOX ((TarnBox){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline TarnBox tarn_box_around(double x, double y, double reach)
{
    return (TarnBox){{x - reach, y - reach}, {x + reach, y + reach}};
}

static inline TarnBox tarn_box_grow(TarnBox box, double by)
{
    return (TarnBox){{box.low[0] - by, box.low[1] - by}, {box.high[0] + by, box.high[1] + by}};
}

static inline TarnBox tarn_box_union(TarnBox a, TarnBox b)
{
    return (TarnBox){{MIN(a.low[0], b.low[0]), MIN(a.low[1], b.low[1])},
                     {MAX(a.high[0], b.high[0]), MAX(a.high[1], b.high[1])}};
}

static inline bool tarn_box_touches(TarnBox a, TarnBox b)
{
    return a.low[0] <= b.high[0] && b.low[0] <= a.high[0] && a.low[1] <= b.high[1] &&
           b.low[1] <= a.high[1];
}

/* The ground from a rectangle's first sample to its last, and the samples that cover a box. */
TarnBox tarn_box_of_rect(const TarnWorld *world, TarnGrid grid, TarnRect rect);
TarnRect tarn_rect_of_box(const TarnWorld *world, TarnGrid grid, TarnBox box);

typedef struct TarnBoxIndex TarnBoxIndex;

TarnBoxIndex *tarn_box_index_new(const TarnBox *boxes, guint count);
/* One that is built once it has been asked a few times, on any thread. data must outlive it. */
typedef TarnBox (*TarnBoxOf)(const void *data, guint number);
TarnBoxIndex *tarn_box_index_new_lazy(TarnBoxOf box_of, const void *data, guint count);

void tarn_box_index_free(TarnBoxIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnBoxIndex, tarn_box_index_free)

TarnBox tarn_box_index_bounds(const TarnBoxIndex *index);

/* Replaces found's contents by the numbers (guint) of the boxes that touch box, in rising order. */
void tarn_box_index_find(const TarnBoxIndex *index, TarnBox box, GArray *found);
