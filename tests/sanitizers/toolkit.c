/* A suppression cannot do this: the leak check's own stacks end at GLib, which keeps no frame
 * pointers, and its slower kind makes a window test last for hours. */
#include "toolkit.h"

#include <glib.h>
#include <link.h>
#include <string.h>
#include <unwind.h>

static struct {
    const char *name;
    uintptr_t start, end;
} libraries[] = {{"/libgtk-4."}, {"/libgio-2."}, {"/libglib-2."}, {"/libgobject-2."},
                 {"/libffi."},   {"/libc."},     {"/libasan."}};

enum { GTK, GIO, GLIB, LIBRARIES = G_N_ELEMENTS(libraries) };

static int note_library(struct dl_phdr_info *info, size_t size, void *unused)
{
    for (int i = 0; i < LIBRARIES; i++)
        for (int k = 0; k < info->dlpi_phnum && strstr(info->dlpi_name, libraries[i].name); k++) {
            const ElfW(Phdr) *part = &info->dlpi_phdr[k];
            if (part->p_type != PT_LOAD || !(part->p_flags & PF_X))
                continue;
            libraries[i].start = info->dlpi_addr + part->p_vaddr;
            libraries[i].end = libraries[i].start + part->p_memsz;
        }
    return 0;
}

__attribute__((constructor)) static void find_libraries(void)
{
    dl_iterate_phdr(note_library, NULL);
}

static int library_at(uintptr_t address)
{
    for (int i = 0; i < LIBRARIES; i++)
        if (address >= libraries[i].start && address < libraries[i].end)
            return i;
    return -1;
}

typedef struct {
    bool past_hook, past_glib;
    bool foreign;
} Walk;

static _Unwind_Reason_Code look_at(struct _Unwind_Context *frame, void *data)
{
    Walk *walk = data;
    uintptr_t address = _Unwind_GetIP(frame);
    int library = library_at(address);
    walk->past_hook |= library >= 0;
    walk->past_glib |= library == GLIB;
    walk->foreign = walk->past_hook && address && library < 0;
    /* Only its copy of xdgmime calls malloc itself, and that drops its tables as it reads anew. */
    bool reads_file_types = library == GIO && !walk->past_glib;
    bool at_main_loop = _Unwind_GetRegionStart(frame) == (uintptr_t)g_main_context_iteration;
    return walk->foreign || reads_file_types || at_main_loop ? _URC_END_OF_STACK : _URC_NO_REASON;
}

bool toolkit_acts_alone(void)
{
    static _Thread_local bool walking;
    if (!libraries[GTK].start || walking)
        return false;
    Walk walk = {0};
    walking = true;
    _Unwind_Backtrace(look_at, &walk);
    walking = false;
    return !walk.foreign;
}
