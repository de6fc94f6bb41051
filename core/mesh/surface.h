/* One level of a terrain mesh on its way into a GLB or OBJ file. */
#pragma once

#include "core/mesh/mesh.h"
#include "core/mesh/terrain.h"

typedef struct Surface Surface;

/* The texture coordinates span ground. */
Surface *surface_new(TarnMeshLevel *level, TarnBox ground, GError **error);
void surface_free(Surface *surface);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Surface, surface_free)

uint32_t surface_add_vertex(Surface *surface, const TarnVertex *vertex); /* its place and normal */
void surface_add_triangles(Surface *surface, const uint32_t *corners, size_t triangles);
bool surface_finish(Surface *surface, GError **error);
