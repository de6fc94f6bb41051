#include "core/base/limits.h"

#include <glib/gstdio.h>

bool tarn_file_check_size(const char *path, GError **error)
{
    GStatBuf status;
    return g_stat(path, &status) != 0 || status.st_size <= (off_t)TARN_MOST_FILE_MIB << 20 ||
           tarn_fail(error,
                     _("Cannot read %s: it takes %.1f GiB, and such a file may take %d MiB."), path,
                     (double)status.st_size / (1 << 30), TARN_MOST_FILE_MIB);
}
