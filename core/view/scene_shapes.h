/* The paths, areas and points that go with a scene. */
#pragma once

#include "core/eval/engine.h"

typedef struct {
    TarnPortName port;     /* interned, and with its port's key */
    TarnResource *product; /* its data is TarnShapes */
    bool drawn;            /* points that no later node works on, whose meshes stand in the view */
} TarnSceneShapes;

/* Every vector output of these nodes and of all that they read, without products yet. */
GArray *tarn_scene_shapes_choose(const TarnSnapshot *snapshot, const GPtrArray *nodes);

/* A copy of chosen with the products. With stale, they may be: see tarn_engine_hasty_recipe. */
GArray *tarn_scene_shapes_fetch(const TarnSnapshot *snapshot, const GArray *chosen,
                                TarnEngine *engine, const TarnRequest *options, bool *stale,
                                GError **error);

/* Appends to ready those of chosen whose products are in the cache. */
void tarn_scene_shapes_add_cached(const TarnSnapshot *snapshot, const GArray *chosen,
                                  TarnEngine *engine, bool *stale, GArray *ready);

bool tarn_scene_shapes_equal(const GArray *a, const GArray *b);
