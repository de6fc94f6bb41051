/* A mosaic that is packed in the project. The shelf unpacks only single files. */
#pragma once

#include "core/graph/graph.h"

typedef struct {
    char *path; /* names the mosaic in a temporary folder; NULL if none of its tiles is packed */
    char *root;
    GPtrArray *written;
} TarnUnpackedTiles;

/* Writes the tiles out. Clearing removes them again, also after a failure. */
bool tarn_unpacked_tiles_init(TarnUnpackedTiles *self, const TarnGraph *graph, const char *path,
                              bool with_neighbours, GError **error);
void tarn_unpacked_tiles_clear(TarnUnpackedTiles *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TarnUnpackedTiles, tarn_unpacked_tiles_clear)
