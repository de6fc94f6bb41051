#include "core/mesh/load.h"

#include "core/base/limits.h"
#include "core/base/new_file.h"
#include "core/io/module.h"
#include "core/mesh/reader.h"

#include <gmodule.h>

static const TarnMeshReader *load_reader(GError **error)
{
    const TarnMeshReader *reader =
        tarn_module_find("mesh", "libtarn-assimp.so", "tarn_mesh_reader");
    if (!reader)
        tarn_fail(error,
                  _("meshes need Assimp, and Tarn's module for it did not load (%s). Use a Tarn "
                    "that was built with Assimp, and packed with TARN_PACK_ALL=1"),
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

static bool is_mesh_file(const char *path)
{
    return tarn_path_has_ending(path, ".gltf") || tarn_path_has_ending(path, ".glb") ||
           tarn_path_has_ending(path, ".obj") || tarn_path_has_ending(path, ".fbx");
}

static bool read_into(const char *path, const TarnMeshSink *sink, GError **error)
{
    if (!is_mesh_file(path))
        return tarn_fail(error, _("a mesh must be a .gltf, .glb, .obj or .fbx file"));

    const TarnMeshReader *reader = load_reader(error);
    if (!reader || !reader->read(path, sink, error))
        return false;
    if (!sink->mesh->indices->len)
        return tarn_fail(error, _("it has no faces. Export it again, with its meshes"));
    return is_finite(sink->mesh) || tarn_fail(error, _("some of its coordinates are not numbers"));
}

/* Where a mesh's textures are looked for. */
typedef struct {
    TarnLoading loading; /* first, so that a decoder can find the rest; zero outside a project */
    const char *folder;  /* the mesh's own, even if a packed copy is being read */
    GPtrArray *found;    /* gets their absolute paths; or NULL */
} Home;

static GBytes *find_packed(const TarnGraph *graph, const char *absolute)
{
    g_autoptr(GList) paths = g_hash_table_get_keys(graph->files);
    for (GList *path = paths; path; path = path->next) {
        g_autofree char *resolved = tarn_graph_resolve_path(graph, path->data);
        if (g_str_equal(resolved, absolute))
            return g_bytes_ref(g_hash_table_lookup(graph->files, path->data));
    }
    return NULL;
}

/* A mesh can name any path, and what it names may end up in a packed project. */
static bool is_picture_file(const char *path)
{
    static const char *const endings[] = {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".tif", ".tiff"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (tarn_path_has_ending(path, endings[i]))
            return true;
    return false;
}

static GBytes *read_beside(void *data, const char *path)
{
    if (!is_picture_file(path))
        return NULL;
    const Home *home = data;
    g_autofree char *absolute = g_canonicalize_filename(path, home->folder);
    GBytes *bytes = home->loading.graph ? find_packed(home->loading.graph, absolute) : NULL;
    if (!bytes && g_file_test(absolute, G_FILE_TEST_IS_REGULAR))
        bytes = tarn_file_read(absolute, NULL);
    if (bytes && home->found)
        g_ptr_array_add(home->found, g_steal_pointer(&absolute));
    return bytes;
}

static TarnResource *read_at_home(const char *path, Home *home, GError **error)
{
    char start[4];
    if (!tarn_file_peek(path, start, sizeof start, error) || !tarn_file_check_size(path, error))
        return NULL;
    g_autoptr(TarnMesh) mesh = tarn_mesh_new();
    g_autoptr(GPtrArray) lost = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) cause = NULL;
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (!read_into(
            absolute,
            &(TarnMeshSink){mesh, lost, tarn_mesh_use, tarn_mesh_add_triangle, read_beside, home},
            &cause)) {
        tarn_fail_reading(error, path, cause);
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

TarnResource *tarn_mesh_read(const char *path, GError **error)
{
    g_autofree char *folder = tarn_path_folder(path);
    return read_at_home(path, &(Home){.folder = folder}, error);
}

GPtrArray *tarn_mesh_texture_files(const char *path)
{
    g_autofree char *folder = tarn_path_folder(path);
    Home home = {.folder = folder, .found = g_ptr_array_new_with_free_func(g_free)};
    TarnResource *mesh = is_mesh_file(path) ? read_at_home(path, &home, NULL) : NULL;
    g_clear_pointer(&mesh, tarn_resource_unref);
    return home.found;
}

static TarnResource *decode(const char *path, TarnLoading *loading, GError **error)
{
    return read_at_home(path, (Home *)loading, error);
}

TarnResource *tarn_loading_mesh(TarnLoading *loading, const char *path, GError **error)
{
    g_autofree char *absolute = tarn_graph_resolve_path(loading->graph, path);
    g_autofree char *folder = tarn_path_folder(absolute);
    Home home = {*loading, folder};
    return tarn_loading_path(&home.loading, path, tarn_key_add_text((TarnKey){0}, "mesh"), decode,
                             error);
}
