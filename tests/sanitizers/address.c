/* Linked into everything that scripts/sanitize builds for the address sanitizer. */
#include "wrap.h"

#include <dlfcn.h>
#include <sanitizer/lsan_interface.h>

/* Vulkan and EGL unload their drivers before leaks are counted. What a driver's own globals held
 * would then look leaked, from code that has no name any more. */
int dlclose(void *handle)
{
    return 0;
}

/* GDAL makes its handlers for network paths here, and forgets those that Tarn then replaces. */
WRAP(void, GDALAllRegister, void)
{
    __lsan_disable();
    real_GDALAllRegister();
    __lsan_enable();
}

/* GLib drops its old table of strings when that grows, on purpose: it is read without a lock. */
WRAP(const char *, g_intern_string, const char *text)
{
    __lsan_disable();
    const char *interned = real_g_intern_string(text);
    __lsan_enable();
    return interned;
}
