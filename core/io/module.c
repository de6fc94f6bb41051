#include "core/io/module.h"

#include <gmodule.h>

const void *tarn_module_symbol(TarnModule module, const char *name, GError **error)
{
    static const struct {
        const char *file, *library;
    } modules[] = {
        [TARN_MODULE_GDAL] = {"libtarn-gdal.so", "GDAL"},
        [TARN_MODULE_EXR] = {"libtarn-exr.so", "OpenEXR"},
    };
    const void *symbol = tarn_module_find("io", modules[module].file, name);
    if (!symbol)
        tarn_fail(error,
                  _("this format needs %s, and Tarn's module for it did not load (%s). Use a "
                    "Tarn that was built with %s, or a PNG, RAW, GeoJSON or SVG file"),
                  modules[module].library, g_module_error(), modules[module].library);
    return symbol;
}

void tarn_codec_explain(GError **error, const char *what_failed, const GError *cause)
{
    g_autofree char *text = g_strchomp(g_utf8_make_valid(cause ? cause->message : "", -1));
    tarn_fail(error, "%s: %s%s", what_failed, text, g_str_has_suffix(text, ".") ? "" : ".");
}

bool tarn_fail_reading(GError **error, const char *path, const GError *cause)
{
    g_autofree char *what = g_strdup_printf(_("Cannot read %s"), path);
    tarn_codec_explain(error, what, cause);
    return false;
}
