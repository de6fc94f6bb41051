/* Linked into everything that scripts/sanitize builds for the address sanitizer. */
#include "toolkit.h"
#include "wrap.h"

#include <sanitizer/lsan_interface.h>
#include <stdbool.h>
#include <stddef.h>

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

/* Its first table is made as the library is loaded, before any of Tarn's code runs. */
static bool started;

__attribute__((constructor)) static void note_start(void)
{
    started = true;
}

void on_allocated(const void *memory, size_t size) __asm__("__sanitizer_malloc_hook");

/* GTK 4.8 loses small blocks in its file chooser (names that it sorts, rows in view, mounts that it
 * looks up, a missing D-Bus), in its list of recent files and in its X11 events. */
void on_allocated(const void *memory, size_t size)
{
    enum { MOST_LOST_BYTES = 256 };
    if (!started || (size <= MOST_LOST_BYTES && toolkit_acts_alone()))
        __lsan_ignore_object(memory);
}

/* A test that skips jumps over its own clean-ups, so what its stack holds is no leak. */
extern void **stack_end __asm__("__libc_stack_end");

WRAP(void, _skip, const char *file, int line)
{
    __builtin_unwind_init(); /* which puts the registers there too */
    void *volatile here = NULL;
    for (void *volatile *word = &here; word < stack_end; word++)
        __lsan_ignore_object(*word);
    real__skip(file, line);
}
