#include "core/io/read/binary.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

TarnBinary *tarn_binary_open(const char *path, GError **error)
{
    TarnBinary file = {g_open(path, O_RDONLY | O_CLOEXEC, 0)};
    if (file.descriptor < 0) {
        tarn_fail(error, "%s", g_strerror(errno));
        return NULL;
    }
    off_t end = lseek(file.descriptor, 0, SEEK_END);
    file.length = (uint64_t)MAX(end, 0);
    return g_memdup2(&file, sizeof file);
}

void tarn_binary_close(TarnBinary *file)
{
    close(file->descriptor);
    g_free(file);
}

uint8_t *tarn_binary_read(const TarnBinary *file, uint64_t offset, size_t size, GError **error)
{
    bool within = offset <= file->length && size <= file->length - offset;
    g_autofree uint8_t *bytes = g_malloc(within ? size + 1 : 1);
    for (size_t done = 0; done < size;) {
        ssize_t got =
            within ? pread(file->descriptor, bytes + done, size - done, (off_t)(offset + done)) : 0;
        if (got == 0 || (got < 0 && errno != EINTR)) {
            tarn_fail(error, "%s",
                      got ? g_strerror(errno) : _("it is damaged or cut short. Copy it again"));
            return NULL;
        }
        done += (size_t)MAX(got, 0);
    }
    bytes[size] = 0;
    return g_steal_pointer(&bytes);
}
