/* Linked into everything that scripts/sanitize builds for the address sanitizer. */
#include <dlfcn.h>

/* Vulkan and EGL unload their drivers before leaks are counted. What a driver's own globals held
 * would then look leaked, from code that has no name any more. */
int dlclose(void *handle)
{
    return 0;
}
