/* Meshes from glTF, GLB, OBJ and FBX files, whose Y is up and whose -Z becomes north. */
#pragma once

#include "core/eval/shelf.h"
#include "core/mesh/mesh.h"

/* All of the file's objects as one sealed mesh. A texture that cannot be read is a warning among
 * its notes. The error names the file. */
TarnResource *tarn_mesh_read(const char *path, GError **error);

/* The same for a node's load function: by a path from the project, packed or not, and shelved. */
TarnResource *tarn_loading_mesh(TarnLoading *loading, const char *path, GError **error);

/* The absolute paths of the pictures that a mesh draws on. Empty for any other file. */
GPtrArray *tarn_mesh_texture_files(const char *path);
