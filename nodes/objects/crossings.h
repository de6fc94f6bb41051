/* What the other paths mean for the meshes along one. */
#pragma once

#include "core/geometry/shapes.h"
#include "core/mesh/vector.h"

typedef struct TarnCrossings TarnCrossings;

TarnCrossings *tarn_crossings_new(const TarnShapes *paths);
void tarn_crossings_free(TarnCrossings *crossings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnCrossings, tarn_crossings_free)

/* Whether a place that is from_middle_m from its own path lies on another's bed, as a fence across
 * a side road would. */
bool tarn_crossings_block(TarnCrossings *crossings, guint path, Vector at, double from_middle_m);

bool tarn_crossings_pass_under(TarnCrossings *crossings, guint path, Vector at);

typedef struct {
    bool goes_on;   /* another path with the same footing starts or ends there */
    double yield_m; /* the width of a road that runs through there, which this one joins; or 0 */
} TarnPathEnd;

TarnPathEnd tarn_crossings_end(TarnCrossings *crossings, guint path, bool last);
