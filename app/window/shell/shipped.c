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

/* The titles that the shipped files' names give, for translators. */
static const char *const titles[] = {
    N_("Alpine valley"), N_("Arctic coast"),     N_("Blockout"),     N_("Desert canyon"),
    N_("Dune sea"),      N_("Golf course"),      N_("Market towns"), N_("Mountain pass"),
    N_("River valley"),  N_("Rolling farmland"), N_("Showcase"),     N_("Volcanic island"),
    N_("Red desert"),    N_("Temperate forest"), N_("Tundra"),       NULL};

char *tarn_project_title(const char *path)
{
    g_autofree char *title = g_strdelimit(tarn_path_stem(path), "-", ' ');
    title[0] = g_ascii_toupper(title[0]);
    return g_strdup(g_strv_contains(titles, title) ? _(title) : title);
}
