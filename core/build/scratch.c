#include "core/build/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { KEY_DIGITS = 32 };

static const char lock_name[] = ".lock";
static const char cache_name[] = ".cache";

Scratch *scratch_new(const char *folder, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        tarn_fail_to_write(error, folder, errno == ENOENT ? EACCES : errno);
        return NULL;
    }
    Scratch *scratch = g_new(Scratch, 1);
    *scratch = (Scratch){g_strdup(folder), g_build_filename(folder, ".tarn-scratch", NULL), -1};
    return scratch;
}

static void unlock(Scratch *scratch)
{
    if (scratch->lock >= 0)
        close(scratch->lock);
    scratch->lock = -1;
}

void scratch_free(Scratch *scratch)
{
    g_autofree char *lock = g_build_filename(scratch->path, lock_name, NULL);
    bool tidy = scratch->lock >= 0 && scratch->alone;
    if (tidy)
        g_unlink(lock);
    unlock(scratch); /* first, since NFS keeps a removed file while it is open */
    if (tidy)
        g_rmdir(scratch->path);
    g_free(scratch->folder);
    g_free(scratch->path);
    g_free(scratch);
}

/* A lock counts only if its file was not removed by whoever had it before. */
static bool is_at(int descriptor, const char *path)
{
    struct stat held;
    struct stat named;
    return fstat(descriptor, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

bool scratch_try_lock(Scratch *scratch, bool alone, GError **error)
{
    unlock(scratch);
    scratch->alone = alone;
    g_autofree char *path = g_build_filename(scratch->path, lock_name, NULL);
    if (g_mkdir(scratch->path, 0777) != 0 && errno != EEXIST)
        return tarn_fail_to_write(error, scratch->folder, errno);
    scratch->lock = g_open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (scratch->lock < 0)
        return (errno == ENOENT && !g_file_test(scratch->path, G_FILE_TEST_IS_SYMLINK)) ||
               tarn_fail_to_write(error, path, errno);
    int code = flock(scratch->lock, (alone ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0 ? 0 : errno;
    if (code == EWOULDBLOCK || code == EINTR || !is_at(scratch->lock, path)) {
        unlock(scratch);
        return true;
    }
    /* A disk with no locks still serves a single build. */
    return code == 0 || alone ||
           tarn_fail(error, _("Shards need file locks, but those in %s fail: %s."), scratch->folder,
                     g_strerror(code));
}

char *scratch_path(const Scratch *scratch, TarnKey key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *part = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = tarn_key_to_text(key);
    return g_strdup_printf("%s/.%s.%s", scratch->path, text, part);
}

TarnNewFile *scratch_begin(const Scratch *scratch, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(scratch->folder, name, NULL);
    g_autofree char *temporary = g_build_filename(scratch->path, ".XXXXXX.part", NULL);
    int descriptor = g_mkstemp_full(temporary, O_RDWR | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        tarn_fail_to_write(error, path, errno);
        return NULL;
    }
    close(descriptor);
    TarnNewFile *file = g_new(TarnNewFile, 1);
    *file = (TarnNewFile){g_steal_pointer(&path), g_steal_pointer(&temporary)};
    return file;
}

bool scratch_keep(TarnNewFile *file, const char *path, GError **error)
{
    if (g_rename(file->temporary, path) != 0)
        return tarn_fail_to_write(error, file->path, errno);
    g_clear_pointer(&file->temporary, g_free);
    return true;
}

bool scratch_put(const Scratch *scratch, const char *path, const void *data, size_t size,
                 const char *name, GError **error)
{
    g_autoptr(TarnNewFile) file = scratch_begin(scratch, name, error);
    return file && tarn_new_file_write(file, data, size, error) && scratch_keep(file, path, error);
}

int scratch_agree(const Scratch *scratch, TarnKey key, int proposed)
{
    g_autofree char *path = scratch_path(scratch, key, "agreed");
    g_autoptr(TarnNewFile) file = scratch_begin(scratch, "", NULL);
    if (file && tarn_new_file_write(file, &proposed, sizeof proposed, NULL) &&
        link(file->temporary, path) == 0)
        return proposed;
    int agreed = 0;
    return tarn_file_peek(path, &agreed, sizeof agreed, NULL) && agreed > 0 ? agreed : proposed;
}

static TarnKey key_of(const char *name)
{
    g_autofree char *text = g_strndup(name + 1, KEY_DIGITS);
    return tarn_key_from_text(text);
}

int scratch_count(const Scratch *scratch, TarnKey key)
{
    g_autoptr(GDir) entries = g_dir_open(scratch->path, 0, NULL);
    int count = 0;
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        TarnKey found = key_of(name);
        count += tarn_key_equal(&found, &key);
    }
    return count;
}

char *scratch_cache_path(const Scratch *scratch)
{
    return g_build_filename(scratch->path, cache_name, NULL);
}

static void sweep_folder(const char *folder, GHashTable *keys)
{
    if (g_file_test(folder, G_FILE_TEST_IS_SYMLINK))
        return;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        TarnKey key = key_of(name);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!g_str_equal(name, lock_name) && !(keys && g_hash_table_contains(keys, &key)))
            g_unlink(path);
    }
}

void scratch_sweep(const Scratch *scratch, GHashTable *keys)
{
    g_autofree char *cache = scratch_cache_path(scratch);
    sweep_folder(scratch->path, keys);
    if (!keys) {
        sweep_folder(cache, NULL);
        g_rmdir(cache);
    }
}
