#include "core/base/base.h"

#include <locale.h>
#include <signal.h>
#include <string.h>

G_DEFINE_QUARK(tarn_error, tarn_error)

bool tarn_fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error_literal(error, TARN_ERROR, TARN_ERROR_FAILED, message);
    return false;
}

void tarn_base_init(void)
{
    setlocale(LC_ALL, "");
    setlocale(LC_NUMERIC, "C");
    signal(SIGXFSZ, SIG_IGN); /* a file that grows past its limit is an error to report */
    g_autofree char *folder = tarn_installed_folder(TARN_FOLDER_LOCALE);
    bindtextdomain(GETTEXT_PACKAGE, folder);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}

char *tarn_installed_folder(TarnFolder folder)
{
    static const struct {
        const char *installed, *built;
    } places[] = {
        [TARN_FOLDER_MODULES] = {"../" TARN_LIBDIR "/tarn", "../core/io/modules"},
        [TARN_FOLDER_PROJECTS] = {"../share/tarn/projects", "../projects"},
        [TARN_FOLDER_LOCALE] = {"../share/locale", "../po"},
    };
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *home = g_path_get_dirname(program ? program : ".");
    g_autofree char *marker = g_build_filename(home, "..", "build.ninja", NULL);
    bool in_build = g_file_test(marker, G_FILE_TEST_EXISTS);
    return g_canonicalize_filename(in_build ? places[folder].built : places[folder].installed,
                                   program ? home : NULL);
}

char *tarn_path_relative_to(const char *path, const char *folder)
{
    g_auto(GStrv) to = g_strsplit(path, "/", -1);
    g_auto(GStrv) from = g_strsplit(folder, "/", -1);
    size_t shared = 0;
    while (to[shared] && from[shared] && g_str_equal(to[shared], from[shared]))
        shared++;
    GString *relative = g_string_new(NULL);
    for (size_t i = shared; from[i]; i++)
        if (*from[i])
            g_string_append(relative, "../");
    g_autofree char *rest = g_strjoinv("/", to + shared);
    return g_string_free(g_string_append(relative, rest), FALSE);
}

char *tarn_path_folder(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return g_path_get_dirname(absolute);
}

bool tarn_path_has_ending(const char *path, const char *ending)
{
    size_t length = strlen(path);
    size_t tail = strlen(ending);
    return length >= tail && g_ascii_strcasecmp(path + length - tail, ending) == 0;
}

char *tarn_path_stem(const char *path)
{
    char *name = g_path_get_basename(path);
    char *dot = strrchr(name, '.');
    if (tarn_path_has_ending(name, ".tarn.json"))
        dot -= strlen(".tarn");
    if (dot && dot != name)
        *dot = '\0';
    return name;
}
