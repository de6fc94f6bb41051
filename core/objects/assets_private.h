/* Between assets_load.c, which reads the files, and assets.c, which makes assets of them. */
#pragma once

#include "core/objects/assets.h"

typedef struct {
    const char *path;     /* interned */
    TarnResource *source; /* a mesh or a relief, */
    char *problem;        /* or why not */
    bool is_mesh;
} AssetFile;

struct TarnAssets {
    GPtrArray *all;              /* the shapes come first, in their order */
    GPtrArray *nodes;            /* those of asset nodes */
    GPtrArray *sources;          /* what the behaviours borrow */
    GHashTable *files, *prefabs; /* by interned path and id */
};

TarnAssets *assets_new(const TarnGraph *graph, const GArray *files, GHashTable *prefabs_in_use);
void assets_free(void *assets);
