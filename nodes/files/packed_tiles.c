#include "nodes/files/packed_tiles.h"

#include "core/io/tiles.h"

#include <glib/gstdio.h>
#include <string.h>

static GPtrArray *packed_tiles(const TarnGraph *graph, const char *folder)
{
    GPtrArray *names = g_ptr_array_new();
    g_autofree char *prefix = g_strconcat(folder, "/", NULL);
    g_autoptr(GList) paths = g_hash_table_get_keys(graph->files);
    for (GList *path = paths; path; path = path->next) {
        g_autofree char *absolute = tarn_graph_resolve_path(graph, path->data);
        if (g_str_has_prefix(absolute, prefix))
            g_ptr_array_add(names, path->data);
    }
    return names;
}

/* Where the tiles are, or were when they were packed. */
static char *folder_of_tiles(const TarnGraph *graph, const char *absolute, bool with_neighbours)
{
    g_autoptr(GPtrArray) within = packed_tiles(graph, absolute);
    if (within->len)
        return g_strdup(absolute);
    return tarn_path_names_tiles(absolute, with_neighbours)
               ? tarn_tiles_folder(absolute, with_neighbours)
               : NULL;
}

static bool write_tile(TarnUnpackedTiles *self, const TarnGraph *graph, const char *name,
                       GError **error)
{
    g_autofree char *original = tarn_graph_resolve_path(graph, name);
    char *copy = g_build_filename(self->root, original, NULL);
    g_autofree char *parent = g_path_get_dirname(copy);
    g_ptr_array_add(self->written, copy);
    g_mkdir_with_parents(parent, 0700);
    gsize size = 0;
    const char *data = g_bytes_get_data(g_hash_table_lookup(graph->files, name), &size);
    return g_file_set_contents_full(copy, data, (gssize)size, 0, 0600, error);
}

bool tarn_unpacked_tiles_init(TarnUnpackedTiles *self, const TarnGraph *graph, const char *path,
                              bool with_neighbours, GError **error)
{
    g_autofree char *absolute = tarn_graph_resolve_path(graph, path);
    g_autofree char *folder = folder_of_tiles(graph, absolute, with_neighbours);
    g_autoptr(GPtrArray) names = folder ? packed_tiles(graph, folder) : NULL;
    *self = (TarnUnpackedTiles){0};
    if (!names || !names->len)
        return true;
    if (!(self->root = g_dir_make_tmp("tarn-packed-XXXXXX", error)))
        return false;
    self->written = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++)
        if (!write_tile(self, graph, names->pdata[i], error))
            return false;
    self->path = g_build_filename(self->root, absolute, NULL);
    return true;
}

void tarn_unpacked_tiles_clear(TarnUnpackedTiles *self)
{
    /* Each file, and then each folder above it. Those that are not empty yet stay. */
    for (guint i = 0; self->written && i < self->written->len; i++)
        for (char *copy = self->written->pdata[i]; strlen(copy) >= strlen(self->root);) {
            g_remove(copy);
            *strrchr(copy, '/') = '\0';
        }
    g_clear_pointer(&self->written, g_ptr_array_unref);
    g_clear_pointer(&self->root, g_free);
    g_clear_pointer(&self->path, g_free);
}
