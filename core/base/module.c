#include "core/base/base.h"

#include <gmodule.h>

void *tarn_module_find(const char *area, const char *file, const char *symbol)
{
    g_autofree char *folder = tarn_installed_folder(TARN_FOLDER_MODULES);
    g_autofree char *installed = g_build_filename(folder, file, NULL);
    g_autofree char *built = g_build_filename(folder, "../..", area, "modules", file, NULL);
    GModule *module = g_module_open(g_file_test(built, G_FILE_TEST_EXISTS) ? built : installed,
                                    G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    void *address = NULL;
    if (!module)
        return NULL;
    g_module_make_resident(module);
    return g_module_symbol(module, symbol, &address) ? address : NULL;
}
