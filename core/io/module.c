#include "core/io/module.h"

#include <gmodule.h>

const void *tarn_module_symbol(TarnModule module, const char *name, GError **error)
{
    static struct {
        const char *file, *library;
        GModule *opened;
    } modules[] = {
        [TARN_MODULE_GDAL] = {"libtarn-gdal.so", "GDAL"},
        [TARN_MODULE_EXR] = {"libtarn-exr.so", "OpenEXR"},
    };
    static GMutex lock;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    GModule **opened = &modules[module].opened;
    if (!*opened) {
        g_autofree char *folder = tarn_installed_folder(TARN_FOLDER_MODULES);
        g_autofree char *path = g_build_filename(folder, modules[module].file, NULL);
        if ((*opened = g_module_open(path, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL)))
            g_module_make_resident(*opened);
    }
    void *symbol = NULL;
    if (!*opened || !g_module_symbol(*opened, name, &symbol))
        tarn_fail(error,
                  _("this format needs %s, and Tarn's module for it did not load (%s). Use a "
                    "Tarn that was built with %s, or a PNG or .f32 file"),
                  modules[module].library, g_module_error(), modules[module].library);
    return symbol;
}

void tarn_codec_explain(GError **error, const char *what_failed, const GError *cause)
{
    g_autofree char *text = g_strchomp(g_utf8_make_valid(cause ? cause->message : "", -1));
    tarn_fail(error, "%s: %s%s", what_failed, text, g_str_has_suffix(text, ".") ? "" : ".");
}
