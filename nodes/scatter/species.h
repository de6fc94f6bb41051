/* The rows of a scatter's table of species. */
#pragma once

#include "core/eval/shelf.h"
#include "core/geometry/shapes.h"

typedef struct {
    uint32_t seed; /* from its name, so that other rows can come and go */
    double ratio;
    uint64_t sets; /* a bit for each scatter set that it grows in */
    double scale[2], turn_rad, tilt_rad, lean, sink_m, tint;
} Species;

extern const TarnParam species_columns[];
extern const TarnPreset species_presets[];

TarnResource *species_load_meshes(TarnLoading *loading, GError **error);

/* A Species for each row, each also added to points as a kind. */
GArray *species_read(const TarnNode *node, const TarnResource *meshes, TarnShapes *points);
