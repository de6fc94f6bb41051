/* Linked into everything that scripts/sanitize builds for the address sanitizer. */
#include <dlfcn.h>
#include <sanitizer/lsan_interface.h>

/* Vulkan and EGL unload their drivers before leaks are counted. What a driver's own globals held
 * would then look leaked, from code that has no name any more. */
int dlclose(void *handle)
{
    return 0;
}

/* GDAL makes its handlers for network paths here, and forgets those that Tarn then replaces by
 * refusals. The linker sends Tarn's call this way. */
void real_register(void) __asm__("__real_GDALAllRegister") __attribute__((weak));
void wrap_register(void) __asm__("__wrap_GDALAllRegister") __attribute__((visibility("hidden")));

void wrap_register(void)
{
    __lsan_disable();
    real_register();
    __lsan_enable();
}
