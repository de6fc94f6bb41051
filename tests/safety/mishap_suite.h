/* What the suites that use mishaps share. */
#pragma once

#include "tests/builds/farm.h"
#include "tests/safety/mishaps.h"
#include "tests/support/documents.h"

#include "core/document/json_form.h"
#include "core/document/project.h"

#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>

/* After test_init. Programs that start from now on have the mishaps too. */
static inline void mishaps_init(void)
{
    g_autofree char *path = g_canonicalize_filename("mishaps", NULL);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *home = g_path_get_dirname(program);
    const char *others = g_getenv("LD_LIBRARY_PATH");
    /* By its name alone, since LD_PRELOAD cannot hold a path with a space in it. */
    g_autofree char *folders = g_strconcat(home, "/safety", others ? ":" : NULL, others, NULL);
    g_autofree char *sanitizer =
        g_strjoin(":", "verify_asan_link_order=0", g_getenv("ASAN_OPTIONS"), NULL);
    mishaps_attach(path);
    /* Many short runs need the driver's cache of kernels, even for a user with no home. */
    g_autofree char *here = g_get_current_dir();
    g_setenv("XDG_CACHE_HOME", here, FALSE);
    g_setenv(MISHAPS_VARIABLE, path, TRUE);
    g_setenv("LD_LIBRARY_PATH", folders, TRUE);
    g_setenv("LD_PRELOAD", "libmishaps.so", TRUE);
    g_setenv("ASAN_OPTIONS", sanitizer, TRUE);
}

static inline void end_mishaps(void)
{
    *mishaps = (Mishaps){0};
}

/* Counts moments anew, below this folder. */
static inline void watch_folder(const char *folder)
{
    end_mishaps();
    g_autofree char *here = g_file_read_link("/proc/self/cwd", NULL);
    g_autofree char *absolute = g_canonicalize_filename(folder, here);
    g_strlcpy(mishaps->folder, absolute, sizeof mishaps->folder);
}

static inline void fill_disk(const char *folder)
{
    watch_folder(folder);
    mishaps->moments = mishaps->full_from = 1;
}

static inline int number_from(const char *variable, int usual)
{
    const char *text = g_getenv(variable);
    return text ? (int)g_ascii_strtoll(text, NULL, 10) : usual;
}

/* Random moments from first to last, with both among them, and then 0. They crowd toward the end,
 * where files take their names. */
static inline long *choose_moments(long first, long last, int usual_count)
{
    int count = usual_count * number_from("TARN_TEST_KILLS", 1);
    g_autoptr(GRand) chance =
        g_rand_new_with_seed((guint32)(number_from("TARN_TEST_SEED", 1) + first));
    long *moments = g_new0(long, (size_t)count + 1);
    assert_true(last > first);
    for (int i = 0; i < count; i++) {
        double left = 1 - (i + g_rand_double(chance)) / count;
        long moment = last - (long)(left * left * (double)(last - first));
        moments[i] = i == 0 ? first : i == count - 1 ? last : moment;
    }
    return moments;
}

/* Root may write anywhere, unless this thread does without that right. */
static inline void heed_permissions(bool heed)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct rights[2] = {{0}};
    assert_int_equal(syscall(SYS_capget, &header, rights), 0);
    rights[0].effective = rights[0].permitted & ~(heed ? 1U << CAP_DAC_OVERRIDE : 0);
    assert_int_equal(syscall(SYS_capset, &header, rights), 0);
}

static inline void write_project(const TarnGraph *graph, const char *path)
{
    g_autoptr(GError) error = NULL;
    tarn_project_write(graph, path, &error);
    assert_no_error(error);
}

static inline double number_in(const TarnGraph *graph, const char *id, const char *key)
{
    return tarn_node_number(tarn_graph_find(graph, id), key);
}

static inline void empty_folder(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        empty_folder(path);
        assert_int_equal(g_remove(path), 0);
    }
}

static inline bool same_contents(const char *a, const char *b)
{
    g_autoptr(GBytes) first = tarn_file_read(a, NULL);
    g_autoptr(GBytes) second = tarn_file_read(b, NULL);
    return first && second && g_bytes_equal(first, second);
}
