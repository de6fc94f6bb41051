/* Edits of the files that a project links to. */
#include "core/graph/edit.h"

#include "core/base/new_file.h"

#include <string.h>

GArray *tarn_graph_linked_files(const TarnGraph *graph)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(TarnLinkedFile));
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        for (int k = 0; node->type && k < node->type->own_param_count; k++) {
            const TarnParam *param = &node->type->params[k];
            if (param->type != TARN_PARAM_FILE || !*tarn_node_text(node, param->key))
                continue;
            TarnLinkedFile file = {node->id, param->key,
                                   g_intern_string(tarn_node_text(node, param->key))};
            g_array_append_val(files, file);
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
    g_autoptr(GBytes) bytes = tarn_file_read(absolute, error);
    if (!bytes)
        return false;
    if (g_bytes_get_size(bytes) >> 20 >= MOST_MIB)
        return tarn_fail(error, _("%s is too large to pack (the limit is %d MiB). Keep it linked."),
                         absolute, MOST_MIB);
    g_hash_table_insert(graph->files, (char *)g_intern_string(path), g_steal_pointer(&bytes));
    return true;
}

static bool pack_side_files(TarnGraph *graph, const char *path, GError **error)
{
    static const char *const endings[] = {".hdr", ".prj", ".tfw", ".wld", ".blw",
                                          ".HDR", ".PRJ", ".TFW", ".shx", ".dbf"};
    const char *dot = strrchr(path, '.');
    int stem = (int)(dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path));
    for (size_t i = 0; i <= G_N_ELEMENTS(endings); i++) {
        g_autofree char *side = i < G_N_ELEMENTS(endings)
                                    ? g_strdup_printf("%.*s%s", stem, path, endings[i])
                                    : g_strconcat(path, ".aux.xml", NULL);
        g_autofree char *absolute = tarn_graph_resolve_path(graph, side);
        if (g_file_test(absolute, G_FILE_TEST_IS_REGULAR) && !pack(graph, side, error))
            return false;
    }
    return true;
}

bool tarn_edit_pack_files(TarnGraph *graph, GError **error)
{
    g_autoptr(GArray) files = tarn_graph_linked_files(graph);
    for (guint i = 0; i < files->len; i++) {
        const char *path = g_array_index(files, TarnLinkedFile, i).path;
        if (!g_hash_table_contains(graph->files, path) &&
            !(pack(graph, path, error) && pack_side_files(graph, path, error)))
            return false;
    }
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

void tarn_edit_rebase(TarnGraph *graph, const char *folder)
{
    if (g_str_equal(graph->folder, folder))
        return;
    g_autoptr(GArray) files = tarn_graph_linked_files(graph);
    for (guint i = 0; i < files->len; i++) {
        const TarnLinkedFile *file = &g_array_index(files, TarnLinkedFile, i);
        g_autofree char *path = g_utf8_make_valid(rebased(graph, file->path, folder), -1);
        tarn_node_put_param(tarn_graph_change(graph, file->node), file->param,
                            g_variant_new_string(path));
    }
    g_autoptr(GHashTable) packed = graph->files;
    g_autoptr(GList) paths = g_hash_table_get_keys(packed);
    graph->files = g_hash_table_new_similar(packed);
    for (GList *path = paths; path; path = path->next)
        g_hash_table_insert(graph->files, (char *)rebased(graph, path->data, folder),
                            g_bytes_ref(g_hash_table_lookup(packed, path->data)));
    graph->folder = g_intern_string(folder);
}
