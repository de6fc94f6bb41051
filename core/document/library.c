#include "core/document/library.h"

#include "core/base/new_file.h"
#include "core/document/project.h"

#include <errno.h>
#include <string.h>

static const char ending[] = ".tarn.json";

static char *folder_of(const char *shelf)
{
    return g_build_filename(g_get_user_data_dir(), "tarn", "library", shelf, NULL);
}

static char *path_of(const char *shelf, const char *name)
{
    g_autofree char *folder = folder_of(shelf);
    g_autofree char *escaped = g_uri_escape_string(name, " ()',&+", TRUE);
    return g_strconcat(folder, "/", escaped, ending, NULL);
}

bool tarn_library_save(const char *shelf, const char *name, const TarnGraph *fragment,
                       GError **error)
{
    g_autofree char *folder = folder_of(shelf);
    g_autofree char *path = path_of(shelf, name);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return tarn_fail_to_write(error, folder, errno);
    return tarn_project_write(fragment, path, error);
}

TarnGraph *tarn_library_load(const char *shelf, const char *name, GError **error)
{
    g_autofree char *path = path_of(shelf, name);
    return tarn_project_read(path, error);
}

static int compare_names(const void *a, const void *b)
{
    return g_utf8_collate(*(char *const *)a, *(char *const *)b);
}

GPtrArray *tarn_library_list(const char *shelf)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = folder_of(shelf);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *file = NULL; entries && (file = g_dir_read_name(entries));) {
        g_autofree char *name =
            g_str_has_suffix(file, ending)
                ? g_uri_unescape_segment(file, file + strlen(file) - strlen(ending), NULL)
                : NULL;
        if (name && g_utf8_validate(name, -1, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}
