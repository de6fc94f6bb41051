#include "core/io/tiles.h"

#include <string.h>

#define NUMBER "(-?[0-9]{1,8})"

static const char *const labelled_numbers[] = {
    "(?<![a-z])(?:x|c|col)_?" NUMBER "[-_ .]?(?:y|z|r|row)_?" NUMBER,
    "(?<![a-z])(?:y|z|r|row)_?" NUMBER "[-_ .]?(?:x|c|col)_?" NUMBER,
};
static const char last_numbers[] =
    "(?<![0-9])([0-9]{1,8})[-_ ./x]+([0-9]{1,8})(?:@2x)?[^0-9]*\\.[^.]+$";
static const char last_number[] = "([0-9]+)()[^0-9]*\\.[^.]+$";
static const char compass_numbers[] = "(?<![a-z])([ns][0-9]+)[0_]*([ew][0-9]+)";

/* Where the pattern's two groups lie in the name. */
static bool find_groups(const char *pattern, const char *name, int spans[2][2])
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, name, 0, &match) &&
           g_match_info_fetch_pos(match, 1, &spans[0][0], &spans[0][1]) &&
           g_match_info_fetch_pos(match, 2, &spans[1][0], &spans[1][1]);
}

bool tarn_tile_numbers(const char *name, int numbers[2], bool *labelled)
{
    int spans[2][2];
    bool column_first = find_groups(labelled_numbers[0], name, spans);
    bool row_first = !column_first && find_groups(labelled_numbers[1], name, spans);
    *labelled = column_first || row_first;
    if (!*labelled && !find_groups(last_numbers, name, spans))
        return false;
    for (int i = 0; i < 2; i++)
        numbers[i ^ row_first] = (int)g_ascii_strtoll(name + spans[i][0], NULL, 10);
    return true;
}

static bool has_wildcard(const char *path)
{
    return strpbrk(path, "*?") && !g_file_test(path, G_FILE_TEST_EXISTS);
}

bool tarn_path_names_tiles(const char *path, bool with_neighbours)
{
    return with_neighbours || has_wildcard(path) || g_file_test(path, G_FILE_TEST_IS_DIR);
}

char *tarn_tiles_folder(const char *path, bool with_neighbours)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_strdup(path);
    g_autofree char *folder = g_path_get_dirname(path);
    bool web_map = with_neighbours && g_regex_match_simple("/[0-9]+/[0-9]+/[0-9]+(@2x)?\\.[^./]+$",
                                                           path, G_REGEX_RAW, 0);
    return web_map || has_wildcard(folder) ? g_path_get_dirname(folder) : g_steal_pointer(&folder);
}

bool tarn_path_names_side_file(const char *name)
{
    return g_regex_match_simple(
        "(^|/)\\.[^/"
        "]*$|\\.(shx|dbf|cpg|qix|hdr|prj|t.w|tifw|.gw|blw|wld|xml|json|txt|md|csv|ovr|msk|"
        "stx|lax|import|meta|tarn|pdf|db)$",
        name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static void list_files(const char *root, const char *within, bool deeper, GPtrArray *names)
{
    g_autofree char *folder = g_build_filename(root, within, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (tarn_path_names_side_file(name))
            continue;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(names, g_build_filename(within, name, NULL));
        else if (deeper)
            list_files(root, name, false, names);
    }
}

static GRegex *neighbours_of(const char *name)
{
    int spans[2][2] = {{0}};
    bool compass = find_groups(compass_numbers, name, spans);
    bool labelled = !compass && (find_groups(labelled_numbers[0], name, spans) ||
                                 find_groups(labelled_numbers[1], name, spans));
    if (!compass && !labelled && !find_groups(last_numbers, name, spans))
        find_groups(last_number, name, spans);
    g_autoptr(GString) pattern = g_string_new("^");
    for (int i = 0; i < 3; i++) {
        int from = i ? spans[i - 1][1] : 0;
        g_autofree char *fixed =
            g_regex_escape_string(name + from, i < 2 ? spans[i][0] - from : -1);
        g_string_append(pattern, fixed);
        if (i < 2 && spans[i][1] > spans[i][0])
            g_string_append(pattern, compass ? "[nsew][0-9]+" : labelled ? NUMBER : "[0-9]+");
    }
    return g_regex_new(g_string_append_c(pattern, '$')->str, G_REGEX_CASELESS | G_REGEX_RAW, 0,
                       NULL);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *tarn_tiles_list(const char *path, bool with_neighbours)
{
    g_autofree char *folder = tarn_tiles_folder(path, with_neighbours);
    g_autofree char *valid = g_utf8_make_valid(path + MIN(strlen(folder), strlen(path)), -1);
    const char *name = valid + (*valid == '/');
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    list_files(folder, "", strchr(name, '/') != NULL, names);
    if (!*name && !names->len)
        list_files(folder, "", true, names);
    g_autoptr(GRegex) neighbour = *name && !has_wildcard(path) ? neighbours_of(name) : NULL;
    for (guint i = names->len; *name && i-- > 0;)
        if (!(neighbour ? g_regex_match(neighbour, names->pdata[i], 0, NULL)
                        : g_pattern_match_simple(name, names->pdata[i])))
            g_ptr_array_remove_index_fast(names, i);
    g_ptr_array_sort(names, by_name);
    return names;
}
