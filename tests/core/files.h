/* Looking at what the code under test has left on the disk. */
#pragma once

#include "tests/support.h"

#include "core/base/new_file.h"

#include <glib/gstdio.h>

static inline GBytes *contents_of(const char *path)
{
    g_autoptr(GError) error = NULL;
    GBytes *bytes = tarn_file_read(path, &error);
    assert_no_error(error);
    return bytes;
}

static inline void assert_holds(const char *path, GBytes *expected)
{
    g_autoptr(GBytes) bytes = contents_of(path);
    if (!g_bytes_equal(bytes, expected))
        test_fail("%s has other contents", path);
}

/* Hidden ones too. */
static inline int count_entries(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    int count = 0;
    while (entries && g_dir_read_name(entries))
        count++;
    return count;
}
