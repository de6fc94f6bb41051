#include "core/document/project.h"

#include "core/base/new_file.h"
#include "core/document/json_form.h"
#include "core/document/store.h"
#include "core/graph/size.h"

#include <string.h>

bool tarn_project_check_version(int64_t version, GError **error)
{
    if (version > TARN_FORMAT_VERSION)
        return tarn_fail(error,
                         _("It was saved by a newer Tarn, in format version %" G_GINT64_FORMAT
                           "; this one reads up to version %d. Update Tarn to open it."),
                         version, TARN_FORMAT_VERSION);
    return version >= 1 ||
           tarn_fail(error, _("It is not a Tarn project: it has no format version."));
}

static TarnGraph *read_json(const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = tarn_file_read(path, error);
    return bytes ? tarn_json_form_parse(g_bytes_get_data(bytes, NULL),
                                        (gssize)g_bytes_get_size(bytes), error)
                 : NULL;
}

static TarnGraph *read_sqlite(const char *path, GError **error)
{
    g_autoptr(TarnStore) store = tarn_store_open(path, error);
    return store ? tarn_store_read(store, error) : NULL;
}

bool tarn_project_is_sqlite(const char *path)
{
    char start[16];
    return tarn_file_peek(path, start, sizeof start, NULL) &&
           memcmp(start, "SQLite format 3", sizeof start) == 0;
}

TarnGraph *tarn_project_read(const char *path, GError **error)
{
    char start[16];
    if (!tarn_file_peek(path, start, sizeof start, error))
        return NULL;
    TarnGraph *graph = NULL;
    if (tarn_project_is_sqlite(path))
        graph = read_sqlite(path, error);
    else if (tarn_path_has_ending(path, ".json") || memchr(start, '{', sizeof start))
        graph = read_json(path, error);
    else
        tarn_fail(error, _("It is not a Tarn project, or its start is damaged. Choose a .tarn or "
                           ".tarn.json file, or restore this one from a copy."));
    if (!graph) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    g_autofree char *folder = tarn_path_folder(path);
    graph->folder = g_intern_string(folder);
    return tarn_graph_seal(graph);
}

static bool write_json(const TarnGraph *graph, const char *path, GError **error)
{
    g_autofree char *json = tarn_json_form_print(graph);
    size_t length = strlen(json);
    if (length >> 20 >= TARN_MOST_FILE_MIB || !tarn_json_check(json, length, NULL))
        return tarn_fail(error,
                         _("Cannot write %s: the project is too large for the JSON form. "
                           "Save it as a .tarn file."),
                         path);
    return tarn_file_replace(path, json, length, error);
}

bool tarn_project_write(const TarnGraph *graph, const char *path, GError **error)
{
    if (!tarn_graph_check_size(graph, error))
        return false;
    if (tarn_path_has_ending(path, ".json"))
        return write_json(graph, path, error);
    g_autoptr(TarnNewFile) file = tarn_new_file_begin(path, error);
    if (!file)
        return false;
    g_autoptr(TarnStore) store = tarn_store_create(NULL, error);
    if (!store || !tarn_store_write(store, NULL, graph, error)) {
        g_prefix_error(error, _("Cannot write %s. "), path);
        return false;
    }
    return tarn_store_export(store, file, error);
}
