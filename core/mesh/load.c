#include "core/mesh/load.h"

#include "core/base/new_file.h"
#include "core/mesh/reader.h"

#include <gmodule.h>

static const TarnMeshReader *load_reader(GError **error)
{
    const TarnMeshReader *reader =
        tarn_module_find("mesh", "libtarn-assimp.so", "tarn_mesh_reader");
    if (!reader)
        tarn_fail(error,
                  _("meshes need Assimp, and Tarn's module for it did not load (%s). Use a Tarn "
                    "that was built with Assimp"),
                  g_module_error());
    return reader;
}

static bool is_finite(const TarnMesh *mesh)
{
    for (guint i = 0; i < mesh->vertices->len; i++) {
        const TarnVertex *vertex = tarn_mesh_vertex(mesh, i);
        if (!isfinite(vertex->at[0] + vertex->at[1] + vertex->at[2] + vertex->uv[0] +
                      vertex->uv[1]))
            return false;
    }
    return true;
}

static bool read_into(const char *path, const TarnMeshSink *sink, GError **error)
{
    static const char *const endings[] = {".gltf", ".glb", ".obj", ".fbx"};
    bool known = false;
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        known |= tarn_path_has_ending(path, endings[i]);
    if (!known)
        return tarn_fail(error, _("a mesh must be a .gltf, .glb, .obj or .fbx file"));

    static GMutex lock; /* Assimp keeps its last error in a global */
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    const TarnMeshReader *reader = load_reader(error);
    if (!reader || !reader->read(path, sink, error))
        return false;
    if (!sink->mesh->indices->len)
        return tarn_fail(error, _("it has no faces. Export it again, with its meshes"));
    return is_finite(sink->mesh) || tarn_fail(error, _("some of its coordinates are not numbers"));
}

TarnResource *tarn_mesh_read(const char *path, GError **error)
{
    char start[4];
    if (!tarn_file_peek(path, start, sizeof start, error))
        return NULL;
    g_autoptr(TarnMesh) mesh = tarn_mesh_new();
    g_autoptr(GPtrArray) lost = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) cause = NULL;
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (!read_into(absolute, &(TarnMeshSink){mesh, lost, tarn_mesh_use, tarn_mesh_add_triangle},
                   &cause)) {
        g_autofree char *text = g_strchomp(g_utf8_make_valid(cause->message, -1));
        g_autofree char *what = g_strdup_printf(_("Cannot read %s"), path);
        tarn_fail(error, "%s: %s%s", what, text, g_str_has_suffix(text, ".") ? "" : ".");
        return NULL;
    }
    TarnResource *resource = tarn_mesh_seal(g_steal_pointer(&mesh));
    g_autofree char *name = g_filename_display_basename(path);
    for (guint i = 0; i < lost->len; i++)
        tarn_resource_note(resource, true,
                           _("%s needs the texture %s, which is missing or cannot be read."), name,
                           (char *)lost->pdata[i]);
    return resource;
}

static TarnResource *decode(const char *path, TarnLoading *loading, GError **error)
{
    return tarn_mesh_read(path, error);
}

TarnResource *tarn_loading_mesh(TarnLoading *loading, const char *path, GError **error)
{
    return tarn_loading_path(loading, path, tarn_key_add_text((TarnKey){0}, "mesh"), decode, error);
}
