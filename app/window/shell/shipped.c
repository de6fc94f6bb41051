#include "app/window/shell/shipped.h"

static int compare_paths(const void *a, const void *b)
{
    return g_strcmp0(*(char *const *)a, *(char *const *)b);
}

GPtrArray *tarn_shipped_projects(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *root = tarn_installed_folder(TARN_FOLDER_PROJECTS);
    g_autofree char *place = g_canonicalize_filename(folder, root);
    g_autoptr(GDir) entries = g_dir_open(place, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));)
        if (g_str_has_suffix(name, ".tarn.json"))
            g_ptr_array_add(paths, g_build_filename(place, name, NULL));
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

char *tarn_project_title(const char *path)
{
    char *title = g_strdelimit(tarn_path_stem(path), "-", ' ');
    title[0] = g_ascii_toupper(title[0]);
    return title;
}
