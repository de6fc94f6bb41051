/* Edits of the files that a project links to. */
#include "core/graph/edit.h"

#include "core/base/new_file.h"
#include "core/io/read/one_file.h"
#include "core/io/tiles.h"
#include "core/mesh/load.h"

#include <glib/gstdio.h>
#include <string.h>

/* seen holds the paths that this parameter has named so far: thousands of rows may share a few. */
static void add_links(GArray *files, GHashTable *seen, TarnLinkedFile link, const TarnParam *param,
                      GVariant *value)
{
    if (param->type == TARN_PARAM_FILE && *g_variant_get_string(value, NULL)) {
        link.path = g_intern_string(g_variant_get_string(value, NULL));
        if (g_hash_table_add(seen, (char *)link.path))
            g_array_append_val(files, link);
    }
    for (size_t row = 0; param->type == TARN_PARAM_TABLE && row < tarn_value_length(value); row++)
        for (const TarnParam *column = param->columns; column->key; column++)
            if (column->type == TARN_PARAM_FILE)
                add_links(files, seen, link, column,
                          tarn_table_cell(column, tarn_list_get(value, row)));
}

GArray *tarn_graph_linked_files(const TarnGraph *graph)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(TarnLinkedFile));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        for (int k = 0; node->type && k < node->type->own_param_count; k++) {
            const TarnParam *param = &node->type->params[k];
            if (param->type != TARN_PARAM_FILE && param->type != TARN_PARAM_TABLE)
                continue;
            g_hash_table_remove_all(seen);
            add_links(files, seen, (TarnLinkedFile){node->id, param->key}, param,
                      tarn_node_value(node, param->key));
        }
    }
    return files;
}

bool tarn_edit_set_file(TarnGraph *graph, const char *id, const char *key, const char *absolute,
                        GError **error)
{
    g_autofree char *relative = tarn_path_relative_to(absolute, graph->folder);
    if (!g_utf8_validate(relative, -1, NULL))
        return tarn_fail(error, _("The file's name is not UTF-8 text. Rename it."));
    return tarn_edit_set_param(graph, id, key, g_variant_new_string(relative), error);
}

static bool pack(TarnGraph *graph, const char *path, GError **error)
{
    enum { MOST_MIB = 900 }; /* SQLite keeps a value under a thousand million bytes */
    g_autofree char *absolute = tarn_graph_resolve_path(graph, path);
    GStatBuf status;
    if (g_stat(absolute, &status) == 0 && status.st_size >> 20 >= MOST_MIB)
        return tarn_fail(error, _("%s is too large to pack (the limit is %d MiB). Keep it linked."),
                         absolute, MOST_MIB);
    GBytes *bytes = tarn_file_read(absolute, error);
    if (bytes)
        g_hash_table_insert(graph->files, (char *)g_intern_string(path), bytes);
    return bytes != NULL;
}

static bool pack_side_files(TarnGraph *graph, const char *path, GError **error)
{
    g_autofree char *absolute = tarn_graph_resolve_path(graph, path);
    g_autoptr(GPtrArray) sides = tarn_side_files(absolute);
    const char *slash = strrchr(path, '/');
    for (guint i = 0; i < sides->len; i++) { /* with the folder spelled as in the link */
        g_autofree char *side = g_strdup_printf("%.*s%s", slash ? (int)(slash - path) + 1 : 0, path,
                                                strrchr(sides->pdata[i], '/') + 1);
        if (!pack(graph, side, error))
            return false;
    }
    return true;
}

static bool pack_textures(TarnGraph *graph, const char *path, GError **error)
{
    g_autofree char *absolute = tarn_graph_resolve_path(graph, path);
    g_autoptr(GPtrArray) textures = tarn_mesh_texture_files(absolute);
    for (guint i = 0; i < textures->len; i++) {
        g_autofree char *relative = tarn_path_relative_to(textures->pdata[i], graph->folder);
        if (!pack(graph, g_path_is_absolute(path) ? textures->pdata[i] : relative, error))
            return false;
    }
    return true;
}

static bool pack_with_side_files(TarnGraph *graph, const char *path, GError **error)
{
    return g_hash_table_contains(graph->files, g_intern_string(path)) ||
           (pack(graph, path, error) && pack_side_files(graph, path, error) &&
            pack_textures(graph, path, error));
}

/* A node that can join a file with its neighbours has a toggle `mosaic`. */
static bool pack_link(TarnGraph *graph, const TarnLinkedFile *link, GError **error)
{
    const TarnNode *node = tarn_graph_find(graph, link->node);
    bool joins = tarn_type_param(node->type, "mosaic");
    bool neighbours = joins && tarn_node_number(node, "mosaic") != 0;
    g_autofree char *absolute = tarn_graph_resolve_path(graph, link->path);
    g_autofree char *within = g_strconcat(link->path, "/", NULL);
    g_autoptr(GList) packed = g_hash_table_get_keys(graph->files);
    for (GList *path = packed; joins && path; path = path->next)
        if (g_str_has_prefix(path->data, within))
            return true;
    if (!joins || !tarn_path_names_tiles(absolute, neighbours))
        return pack_with_side_files(graph, link->path, error);
    g_autofree char *folder = tarn_tiles_folder(absolute, neighbours);
    g_autoptr(GPtrArray) names = tarn_tiles_list(absolute, neighbours);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *tile = g_build_filename(folder, names->pdata[i], NULL);
        g_autofree char *relative = tarn_path_relative_to(tile, graph->folder);
        if (!pack_with_side_files(graph, g_path_is_absolute(link->path) ? tile : relative, error))
            return false;
    }
    return true;
}

bool tarn_edit_pack_files(TarnGraph *graph, GError **error)
{
    g_autoptr(GArray) files = tarn_graph_linked_files(graph);
    for (guint i = 0; i < files->len; i++)
        if (!pack_link(graph, &g_array_index(files, TarnLinkedFile, i), error))
            return false;
    return true;
}

bool tarn_edit_unpack_files(TarnGraph *graph, GError **error)
{
    g_autoptr(GList) paths = g_hash_table_get_keys(graph->files);
    for (GList *path = paths; path; path = path->next) {
        g_autofree char *absolute = tarn_graph_resolve_path(graph, path->data);
        if (!g_file_test(absolute, G_FILE_TEST_IS_REGULAR))
            return tarn_fail(error,
                             _("The project holds the only copy of %s. Put the file back there "
                               "before you link to it."),
                             absolute);
    }
    g_hash_table_remove_all(graph->files);
    return true;
}

static const char *rebased(const TarnGraph *graph, const char *path, const char *folder)
{
    if (g_path_is_absolute(path))
        return g_intern_string(path);
    g_autofree char *absolute = tarn_graph_resolve_path(graph, path);
    g_autofree char *relative = tarn_path_relative_to(absolute, folder);
    return g_intern_string(relative);
}

/* A file's path, or a table with some. */
static GVariant *rebased_value(const TarnGraph *graph, const TarnParam *param, GVariant *value,
                               const char *folder)
{
    if (param->type == TARN_PARAM_FILE)
        return g_variant_new_take_string(
            g_utf8_make_valid(rebased(graph, g_variant_get_string(value, NULL), folder), -1));
    GVariantBuilder rows = TARN_LIST_BUILDER;
    for (size_t i = 0; i < tarn_value_length(value); i++) {
        g_autoptr(GVariant) row = g_variant_ref(tarn_list_get(value, i));
        for (const TarnParam *column = param->columns; column->key; column++) {
            const char *path = tarn_object_text(row, column->key);
            if (column->type != TARN_PARAM_FILE || !path || !*path)
                continue;
            g_autoptr(GVariant) old = row;
            row = g_variant_ref_sink(tarn_object_with(
                old, column->key,
                rebased_value(graph, column, tarn_object_get(old, column->key), folder)));
        }
        tarn_list_add(&rows, row);
    }
    return g_variant_builder_end(&rows);
}

void tarn_edit_rebase(TarnGraph *graph, const char *folder)
{
    if (g_str_equal(graph->folder, folder))
        return;
    g_autoptr(GArray) files = tarn_graph_linked_files(graph);
    for (guint i = 0; i < files->len; i++) {
        const TarnLinkedFile *file = &g_array_index(files, TarnLinkedFile, i);
        if (i > 0 && file[-1].node == file->node && file[-1].param == file->param)
            continue; /* another cell of the same table */
        const TarnNode *node = tarn_graph_find(graph, file->node);
        GVariant *value = rebased_value(graph, tarn_type_param(node->type, file->param),
                                        tarn_node_value(node, file->param), folder);
        tarn_node_put_param(tarn_graph_change(graph, file->node), file->param, value);
    }
    g_autoptr(GHashTable) packed = graph->files;
    g_autoptr(GList) paths = g_hash_table_get_keys(packed);
    graph->files = g_hash_table_new_similar(packed);
    for (GList *path = paths; path; path = path->next)
        g_hash_table_insert(graph->files, (char *)rebased(graph, path->data, folder),
                            g_bytes_ref(g_hash_table_lookup(packed, path->data)));
    graph->folder = g_intern_string(folder);
}
