#include "core/document/recovery.h"

#include "core/base/folder.h"
#include "core/base/new_file.h"
#include "core/document/path_text.h"
#include "core/document/store.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <utime.h>

/* A working copy is a folder, locked while it is in use. Its note exists while work is unsaved. */
static const char database_name[] = "project.db";
static const char note_name[] = "unsaved.json";

struct TarnWorkingCopy {
    char *folder;
    int lock;
    TarnStore *store;
    TarnGraph *stored;
    char *note;
};

static char *recovery_root(void)
{
    return g_build_filename(g_get_user_state_dir(), "tarn", "recovery", NULL);
}

/* The kernel drops the lock when its holder ends, however it ends. */
static int try_lock(const char *folder)
{
    int descriptor = g_open(folder, O_RDONLY | O_CLOEXEC, 0);
    if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

/* The note goes first, so that what a kill leaves of the rest is never offered as work. */
static void remove_folder(const char *folder)
{
    g_autofree char *note_path = g_build_filename(folder, note_name, NULL);
    g_unlink(note_path);
    tarn_folder_remove(folder);
}

TarnWorkingCopy *tarn_working_copy_new(GError **error)
{
    g_autofree char *root = recovery_root();
    g_autofree char *folder = g_build_filename(root, "XXXXXX", NULL);
    if (g_mkdir_with_parents(root, 0700) != 0 || !g_mkdtemp(folder)) {
        tarn_fail_to_write(error, root, errno);
        return NULL;
    }
    TarnWorkingCopy *copy = g_new0(TarnWorkingCopy, 1);
    copy->lock = try_lock(folder);
    g_autofree char *database = g_build_filename(folder, database_name, NULL);
    copy->folder = g_steal_pointer(&folder);
    copy->store = tarn_store_create(database, error);
    if (!copy->store)
        g_clear_pointer(&copy, tarn_working_copy_free);
    return copy;
}

static char *make_note(const TarnGraph *graph, const char *path, TarnKey file_stamp)
{
    g_autofree char *stamp = tarn_key_to_text(file_stamp);
    g_autofree char *project = tarn_path_to_text(path);
    g_autofree char *folder = tarn_path_to_text(graph->folder);
    GVariantBuilder builder = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&builder, "project", project);
    tarn_object_add_text(&builder, "folder", folder);
    tarn_object_add_text(&builder, "stamp", stamp);
    g_autoptr(GVariant) note = g_variant_ref_sink(g_variant_builder_end(&builder));
    return tarn_json_print(note);
}

bool tarn_working_copy_update(TarnWorkingCopy *copy, const TarnGraph *sealed, const char *path,
                              TarnKey file_stamp, bool unsaved, GError **error)
{
    /* Saved work needs no recovery, even while the store cannot follow it. */
    g_autofree char *note_path = g_build_filename(copy->folder, note_name, NULL);
    if (!unsaved)
        g_unlink(note_path);
    if (copy->stored != sealed) {
        if (!tarn_store_write(copy->store, copy->stored, sealed, error))
            return false;
        g_clear_pointer(&copy->stored, tarn_graph_unref);
        copy->stored = tarn_graph_ref(sealed);
    }
    if (!unsaved)
        return true;
    g_autofree char *note = make_note(sealed, path, file_stamp);
    if ((g_strcmp0(note, copy->note) != 0 || g_utime(note_path, NULL) != 0) &&
        !tarn_file_replace(note_path, note, strlen(note), error))
        return false;
    g_free(copy->note);
    copy->note = g_steal_pointer(&note);
    return true;
}

void tarn_working_copy_free(TarnWorkingCopy *copy)
{
    g_autofree char *note_path = g_build_filename(copy->folder, note_name, NULL);
    g_unlink(note_path); /* before closing, which may take a while */
    g_clear_pointer(&copy->store, tarn_store_free);
    tarn_folder_remove(copy->folder);
    if (copy->lock >= 0)
        close(copy->lock);
    g_clear_pointer(&copy->stored, tarn_graph_unref);
    g_free(copy->note);
    g_free(copy->folder);
    g_free(copy);
}

static GVariant *read_note(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, note_name, NULL);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? tarn_json_parse(text, -1, NULL) : NULL;
}

static void free_recovery(void *data)
{
    TarnRecovery *recovery = data;
    close(recovery->lock);
    g_free(recovery->folder);
    g_free(recovery->project_path);
    g_free(recovery);
}

static TarnRecovery *examine(const char *folder)
{
    enum { SETTLED_S = 60 }; /* a younger folder may be one that its maker is about to lock */
    g_autofree char *note_path = g_build_filename(folder, note_name, NULL);
    GStatBuf status;
    bool unsaved = g_stat(note_path, &status) == 0;
    if (!unsaved && (g_stat(folder, &status) != 0 ||
                     g_get_real_time() / G_USEC_PER_SEC - status.st_mtime < SETTLED_S))
        return NULL;
    int lock = try_lock(folder);
    if (lock < 0)
        return NULL;
    if (!unsaved) {
        remove_folder(folder);
        close(lock);
        return NULL;
    }
    g_autoptr(GVariant) note = read_note(folder);
    TarnRecovery *recovery = g_new(TarnRecovery, 1);
    *recovery =
        (TarnRecovery){g_strdup(folder), tarn_path_from_text(tarn_object_text(note, "project")),
                       status.st_mtime, lock, tarn_key_from_text(tarn_object_text(note, "stamp"))};
    return recovery;
}

static int compare_newest_first(const void *a, const void *b)
{
    int64_t left = (*(TarnRecovery *const *)a)->changed_at;
    int64_t right = (*(TarnRecovery *const *)b)->changed_at;
    return (right > left) - (right < left);
}

GPtrArray *tarn_recovery_list(void)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(free_recovery);
    g_autofree char *root = recovery_root();
    g_autoptr(GDir) entries = g_dir_open(root, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *folder = g_build_filename(root, name, NULL);
        TarnRecovery *recovery = examine(folder);
        if (recovery)
            g_ptr_array_add(found, recovery);
    }
    g_ptr_array_sort(found, compare_newest_first);
    return found;
}

TarnGraph *tarn_recovery_read(const TarnRecovery *recovery, GError **error)
{
    g_autofree char *database = g_build_filename(recovery->folder, database_name, NULL);
    g_autoptr(TarnStore) store = tarn_store_open(database, error);
    TarnGraph *graph = store ? tarn_store_read(store, error) : NULL;
    if (!graph) {
        g_prefix_error(error, "%s: ", database);
        return NULL;
    }
    g_autoptr(GVariant) note = read_note(recovery->folder);
    g_autofree char *folder = tarn_path_from_text(tarn_object_text(note, "folder"));
    if (folder)
        graph->folder = g_intern_string(folder);
    return tarn_graph_seal(graph);
}

void tarn_recovery_discard(const TarnRecovery *recovery)
{
    remove_folder(recovery->folder);
}
