/* The files that GDAL writes. Once a write has failed, so does all else on that file: libtiff would
 * otherwise read back what it had failed to write, and can then follow it round for ever. */
#include "core/io/modules/gdal_module.h"

#include <cpl_vsi.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static const char prefix[] = "/vsitarn_output/";

typedef struct {
    int descriptor;
    off_t place;
    bool failed;
} Output;

static void *open_output(void *unused, const char *path, const char *access)
{
    int descriptor = *access == 'w' ? open(path, O_RDWR | O_TRUNC | O_CLOEXEC) : -1;
    return descriptor < 0 ? NULL : g_memdup2(&(Output){descriptor}, sizeof(Output));
}

static int stat_nothing(void *unused, const char *path, VSIStatBufL *status, int flags)
{
    return -1;
}

static vsi_l_offset tell_output(void *file)
{
    return (vsi_l_offset)((Output *)file)->place;
}

static int seek_output(void *file, vsi_l_offset offset, int whence)
{
    Output *self = file;
    self->place = (off_t)offset + (whence == SEEK_END   ? lseek(self->descriptor, 0, SEEK_END)
                                   : whence == SEEK_CUR ? self->place
                                                        : 0);
    return 0;
}

static size_t read_output(void *file, void *data, size_t size, size_t count)
{
    Output *self = file;
    ssize_t got = self->failed ? 0 : pread(self->descriptor, data, size * count, self->place);
    self->place += MAX(got, 0);
    return got > 0 ? (size_t)got / size : 0;
}

static void note_failure(Output *self)
{
    self->failed = true;
    CPLError(CE_Failure, CPLE_FileIO, "%s", g_strerror(errno));
}

static size_t write_output(void *file, const void *data, size_t size, size_t count)
{
    Output *self = file;
    for (size_t done = 0; done < size * count && !self->failed;) {
        ssize_t put =
            pwrite(self->descriptor, (const char *)data + done, size * count - done, self->place);
        if (put < 0 && errno != EINTR)
            note_failure(self);
        done += (size_t)MAX(put, 0);
        self->place += MAX(put, 0);
    }
    return self->failed ? 0 : count;
}

static int truncate_output(void *file, vsi_l_offset size)
{
    Output *self = file;
    if (!self->failed && ftruncate(self->descriptor, (off_t)size) != 0)
        note_failure(self);
    return -self->failed;
}

static int flush_output(void *file)
{
    return -((Output *)file)->failed;
}

static int close_output(void *file)
{
    g_autofree Output *self = file;
    if (close(self->descriptor) != 0)
        note_failure(self);
    return -self->failed;
}

void gdal_install_output(void)
{
    VSIFilesystemPluginCallbacksStruct *calls = VSIAllocFilesystemPluginCallbacksStruct();
    calls->open = open_output;
    calls->stat = stat_nothing;
    calls->tell = tell_output;
    calls->seek = seek_output;
    calls->read = read_output;
    calls->write = write_output;
    calls->truncate = truncate_output;
    calls->flush = flush_output;
    calls->close = close_output;
    VSIInstallPluginHandler(prefix, calls);
    VSIFreeFilesystemPluginCallbacksStruct(calls);
}

char *gdal_output_name(const char *path)
{
    return g_strconcat(prefix, path, NULL);
}
