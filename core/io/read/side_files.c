/* The files that lie beside one and are read with it. */
#include "core/base/new_file.h"
#include "core/io/read/one_file.h"

#include <string.h>

/* The file of the same name, but for its ending, in lower or else in upper case. */
static char *side_file(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    int stem = (int)(dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path));
    char *side = g_strdup_printf("%.*s%s", stem, path, ending);
    bool found = g_file_test(side, G_FILE_TEST_IS_REGULAR);
    for (char *letter = side + stem; !found && *letter; letter++)
        *letter = g_ascii_toupper(*letter);
    return side;
}

bool tarn_has_side_file(const char *path, const char *ending)
{
    g_autofree char *side = side_file(path, ending);
    return g_file_test(side, G_FILE_TEST_IS_REGULAR);
}

GPtrArray *tarn_side_files(const char *path)
{
    static const char *const endings[] = {".hdr", ".prj", ".tfw", ".wld", ".blw", ".pgw", ".jgw",
                                          ".shx", ".dbf", ".cpg", ".bin", ".mtl", ".json"};
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i <= G_N_ELEMENTS(endings); i++) {
        g_autofree char *side = i < G_N_ELEMENTS(endings) ? side_file(path, endings[i])
                                                          : g_strconcat(path, ".aux.xml", NULL);
        if (g_file_test(side, G_FILE_TEST_IS_REGULAR) && !g_str_equal(side, path))
            g_ptr_array_add(found, g_steal_pointer(&side));
    }
    return found;
}

TarnKey tarn_key_add_side_files(TarnKey key, const char *path)
{
    g_autoptr(GPtrArray) sides = tarn_side_files(path);
    for (guint i = 0; i < sides->len; i++) {
        TarnKey stamp = tarn_file_stamp(sides->pdata[i]);
        key = tarn_key_add(key, &stamp, sizeof stamp);
    }
    return key;
}
