/* Running programs, and comparing the folders that builds leave. */
#pragma once

#include "tests/builds/builds.h"

#include <gio/gio.h>

/* With a global stage, a halo, materials and a colour. */
static inline void write_farm_project(const char *path)
{
    test_write_file(
        path,
        JSON({"tarn": 1, "world": {"size_m": [2000, 2000], "samples": [129, 129]}, "nodes": [
        {"id": "land", "type": "noise", "params": {"feature_m": 700, "height_m": 500, "octaves": 4}},
        {"id": "filled", "type": "fill", "inputs": {"in": "land"}, "params": {"grid": 65}},
        {"id": "height", "type": "output", "inputs": {"in": "filled"}},
        {"id": "steep", "type": "slope", "inputs": {"terrain": "filled"}},
        {"id": "rock", "type": "output", "inputs": {"in": "steep"}, "params": {"role": "material"}},
        {"id": "red", "type": "colour", "inputs": {"mask": "steep"}},
        {"id": "colour", "type": "output", "inputs": {"in": "red"}, "params": {"role": "colour"}}]}));
}

/* The word tarn-cli stands for the program under test. */
static inline GSubprocess *start(const char *command, GSubprocessFlags flags)
{
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    assert_true(g_shell_parse_argv(command, NULL, &words, NULL));
    if (g_str_equal(words[0], "tarn-cli")) {
        g_free(words[0]);
        words[0] = g_strdup(g_getenv("TARN_CLI"));
    }
    GSubprocess *process = g_subprocess_newv((const char *const *)words, flags, &error);
    assert_no_error(error);
    return process;
}

/* Returns what it printed, to either stream, until the next call. */
G_GNUC_PRINTF(2, 3) static inline const char *run(int expected, const char *format, ...)
{
    static char *printed;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GSubprocess) process =
        start(command, G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
    g_clear_pointer(&printed, g_free);
    assert_true(g_subprocess_communicate_utf8(process, NULL, NULL, &printed, NULL, NULL));
    if (expected >= 0 &&
        (!g_subprocess_get_if_exited(process) || g_subprocess_get_exit_status(process) != expected))
        test_fail("%s did not exit with %d:\n%s", command, expected, printed);
    return printed;
}

static inline GPtrArray *shown_names(const char *folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));)
        if (*name != '.')
            g_ptr_array_add(names, g_strdup(name));
    return names;
}

static inline guint count_shown(const char *folder)
{
    g_autoptr(GPtrArray) names = shown_names(folder);
    return names->len;
}

static inline void assert_same_build(const char *folder, const char *model)
{
    g_autoptr(GPtrArray) names = shown_names(model);
    assert_true(names->len > 2);
    assert_int_equal(count_shown(folder), names->len);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *expected_path = g_build_filename(model, names->pdata[i], NULL);
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        g_autoptr(GBytes) expected = contents_of(expected_path);
        assert_holds(path, expected);
    }
    g_autofree char *scratch = g_build_filename(folder, ".tarn-scratch", NULL);
    assert_false(g_file_test(scratch, G_FILE_TEST_EXISTS));
}
