#include "core/base/new_file.h"

#include "core/base/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool tarn_fail_to_write(GError **error, const char *path, int code)
{
    const char *cure = _("Choose another place.");
    if (code == ENOSPC || code == EDQUOT)
        cure = _("Free some space, or choose another disk.");
    else if (code == ENOENT)
        cure = _("Create its folder first.");
    else if (code == EACCES || code == EROFS || code == EPERM)
        cure = _("Choose a folder and a name that you may write to.");
    return tarn_fail(error, _("Cannot write %s: %s. %s"), path, g_strerror(code), cure);
}

bool tarn_fail_to_read(GError **error, const char *path, int code)
{
    const char *cure = code == EACCES ? _("Check its permissions.") : _("Check the path.");
    return tarn_fail(error, _("Cannot read %s: %s. %s"), path, g_strerror(code), cure);
}

/* Renaming over a symbolic link would cut it, so its target is what gets replaced. */
static char *follow_links(const char *path)
{
    char *real = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? realpath(path, NULL) : NULL;
    char *followed = g_strdup(real ? real : path);
    free(real);
    return followed;
}

static bool is_first_visit(const char *folder)
{
    static GMutex lock;
    static GHashTable *visited;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    visited = visited ? visited : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return g_hash_table_add(visited, g_strdup(folder));
}

/* A killed process leaves its temporary file, and SQLite a journal beside that. Only its age tells
 * one from a file that some other machine is still writing. */
static void remove_abandoned_files(const char *folder)
{
    enum { ABANDONED_S = 24 * 60 * 60 };
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        if (fnmatch(".tarn-??????.part", name, 0) != 0 &&
            fnmatch(".tarn-??????.part-journal", name, 0) != 0)
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (g_lstat(path, &status) == 0 &&
            g_get_real_time() / G_USEC_PER_SEC - status.st_mtime > ABANDONED_S)
            g_unlink(path);
    }
}

TarnNewFile *tarn_new_file_begin(const char *path, GError **error)
{
    GStatBuf old;
    bool exists = g_stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        tarn_fail(error, _("Cannot write %s: it is a folder or a device. Choose a file's name."),
                  path);
        return NULL;
    }
    if (exists && g_access(path, W_OK) != 0) {
        tarn_fail_to_write(error, path, errno);
        return NULL;
    }
    g_autofree char *target = follow_links(path);
    g_autofree char *folder = g_path_get_dirname(target);
    if (is_first_visit(folder))
        remove_abandoned_files(folder);
    g_autofree char *temporary = g_build_filename(folder, ".tarn-XXXXXX.part", NULL);
    int descriptor = g_mkstemp_full(temporary, O_RDWR, 0666);
    if (descriptor < 0) {
        tarn_fail_to_write(error, path, errno);
        return NULL;
    }
    if (exists)
        fchmod(descriptor, (old.st_mode & 0777) | S_IWUSR);
    close(descriptor);
    TarnNewFile *file = g_new(TarnNewFile, 1);
    *file = (TarnNewFile){g_steal_pointer(&target), g_steal_pointer(&temporary)};
    return file;
}

/* Returns an errno value. */
static int sync_path(const char *path)
{
    int descriptor = g_open(path, O_RDONLY, 0);
    if (descriptor < 0)
        return errno;
    int code = fsync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
    close(descriptor);
    return code;
}

bool tarn_new_file_sync(TarnNewFile *file, GError **error)
{
    int code = sync_path(file->temporary);
    return code == 0 || tarn_fail_to_write(error, file->path, code);
}

bool tarn_new_file_commit(TarnNewFile *file, GError **error)
{
    if (!tarn_new_file_sync(file, error))
        return false;
    if (g_rename(file->temporary, file->path) != 0)
        return tarn_fail_to_write(error, file->path, errno);
    g_clear_pointer(&file->temporary, g_free);
    g_autofree char *folder = g_path_get_dirname(file->path);
    sync_path(folder);
    return true;
}

void tarn_new_file_free(TarnNewFile *file)
{
    if (file->temporary)
        g_unlink(file->temporary);
    g_free(file->temporary);
    g_free(file->path);
    g_free(file);
}

bool tarn_new_file_write(TarnNewFile *file, const void *data, size_t size, GError **error)
{
    FILE *stream = g_fopen(file->temporary, "ab");
    if (!stream)
        return tarn_fail_to_write(error, file->path, errno);
    int code = fwrite(data, 1, size, stream) == size ? 0 : errno;
    if (fclose(stream) != 0 && code == 0)
        code = errno;
    return code == 0 || tarn_fail_to_write(error, file->path, code);
}

bool tarn_file_replace(const char *path, const void *data, size_t size, GError **error)
{
    g_autoptr(TarnNewFile) file = tarn_new_file_begin(path, error);
    return file && tarn_new_file_write(file, data, size, error) &&
           tarn_new_file_commit(file, error);
}

bool tarn_file_peek(const char *path, void *start, size_t size, GError **error)
{
    memset(start, 0, size);
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return tarn_fail_to_read(error, path, errno);
    if (!S_ISREG(status.st_mode))
        return tarn_fail(error, _("Cannot read %s: it is a folder or a device, not a file."), path);
    FILE *stream = g_fopen(path, "rb");
    if (!stream)
        return tarn_fail_to_read(error, path, errno);
    int code = fread(start, 1, size, stream) < size && ferror(stream) ? errno : 0;
    fclose(stream);
    return code == 0 || tarn_fail_to_read(error, path, code);
}

GBytes *tarn_file_read(const char *path, GError **error)
{
    char first = 0;
    char *contents = NULL;
    gsize size = 0;
    if (!tarn_file_peek(path, &first, 1, error) || !tarn_file_check_size(path, error) ||
        !g_file_get_contents(path, &contents, &size, error))
        return NULL;
    return g_bytes_new_take(contents, size);
}

TarnKey tarn_file_stamp(const char *path)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return (TarnKey){0};
    int64_t facts[] = {(int64_t)status.st_ino, status.st_size, status.st_mtim.tv_sec,
                       status.st_mtim.tv_nsec};
    return tarn_key_add((TarnKey){0}, facts, sizeof facts);
}
