/* A project to build, and comparing the folders that builds leave. */
#pragma once

#include "tests/builds/builds.h"
#include "tests/support/programs.h"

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
