/* A TarnMesh in a GLB file. */
#pragma once

#include "core/mesh/glb.h"
#include "core/mesh/mesh.h"

/* Its data, stored once for any number of glTF meshes. */
typedef struct GlbGeometry GlbGeometry;

/* With joints, it has the weights of core/mesh/bend.h. images is a table from g_hash_table_new_full
 * with TarnKey keys that it frees, which keeps each texture from being stored twice. */
GlbGeometry *glb_geometry_new(Glb *glb, GHashTable *images, const TarnMesh *mesh, guint joints);
void glb_geometry_free(GlbGeometry *geometry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GlbGeometry, glb_geometry_free)

/* Appends to a JSON list of primitives, without its brackets. tint is sRGB, or NULL. */
void glb_geometry_describe(const GlbGeometry *geometry, const float *tint, GString *primitives);

guint glb_geometry_bindings(const GlbGeometry *geometry); /* a skin's inverseBindMatrices */
