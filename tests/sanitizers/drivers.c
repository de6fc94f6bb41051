/* Keeps Vulkan's and EGL's drivers loaded. What their globals held would otherwise look leaked, and
 * the thread sanitizer gives up when a library that it ignores goes away. */
#include <dlfcn.h>

int dlclose(void *handle)
{
    return 0;
}
