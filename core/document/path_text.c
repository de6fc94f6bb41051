#include "core/document/path_text.h"

#include <glib.h>

char *tarn_path_to_text(const char *path)
{
    if (!path || g_utf8_validate(path, -1, NULL))
        return g_strdup(path);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return g_filename_to_uri(absolute, NULL, NULL);
}

char *tarn_path_from_text(const char *text)
{
    char *path =
        text && g_str_has_prefix(text, "file:///") ? g_filename_from_uri(text, NULL, NULL) : NULL;
    return path ? path : g_strdup(text);
}
