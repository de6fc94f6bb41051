/* What the Assimp module exports as tarn_mesh_reader. It cannot call into the program, so it is
 * handed the functions that it needs. An error gives only the cause. */
#pragma once

#include "core/mesh/mesh.h"

typedef struct {
    TarnMesh *mesh;
    GPtrArray *lost_textures; /* their names */
    void (*use)(TarnMesh *mesh, const TarnTexture *texture, bool two_sided);
    void (*add_triangle)(TarnMesh *mesh, guint a, guint b, guint c);
    GBytes *(*read_beside)(void *data, const char *path); /* from the mesh's folder; or NULL */
    void *data;
} TarnMeshSink;

typedef struct {
    bool (*read)(const char *path, const TarnMeshSink *sink, GError **error);
} TarnMeshReader;
