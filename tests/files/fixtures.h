/* What the import suites share. */
#pragma once

#include "tests/support/programs.h"

#include "core/eval/snapshot.h"

#include <glib/gstdio.h>
#include <string.h>

/* Smooth but for some grain, and alike in no two directions; from 400 to 2,600 on small grids. */
static inline double land(double column, double row)
{
    return 1500 + 3 * column - 5 * row + 300 * sin(column * 0.11 + 1) * cos(row * 0.07) +
           4 * sin(column * row * 0.37);
}

static inline void write_bytes(const char *path, const void *bytes, size_t size)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
    assert_true(g_file_set_contents_full(path, bytes, (gssize)size, 0, 0666, NULL));
}

/* An ASCII grid whose south-west corner and cell are given, of a function of the coordinates. */
static inline void write_grid(const char *path, TarnGrid grid, double west, double south,
                              double cell, TestSurface surface)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "ncols %d\nnrows %d\nxllcorner %.17g\nyllcorner %.17g\ncellsize %.17g\n",
                    grid.width, grid.height, west, south, cell);
    for (int row = grid.height - 1; row >= 0; row--)
        for (int column = 0; column < grid.width; column++)
            g_string_append_printf(
                text, "%.4f%c", surface(west + (column + 0.5) * cell, south + (row + 0.5) * cell),
                column + 1 < grid.width ? ' ' : '\n');
    write_bytes(path, text->str, text->len);
}

static inline TarnGraph *project_from(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_get_current_dir();
    TarnGraph *graph = tarn_project_from_file(path, folder, &error);
    assert_no_error(error);
    return tarn_graph_seal(graph);
}

/* Replaces *graph by a copy with one more node, which has this file. */
static inline void add_import(TarnGraph **graph, const char *type, const char *id, const char *path)
{
    g_autoptr(TarnGraph) old = *graph;
    *graph = tarn_graph_copy(old);
    tarn_edit_add_node(*graph, type, id, NULL);
    assert_true(tarn_edit_set_param(*graph, id, "path", g_variant_new_string(path), NULL));
    tarn_graph_seal(*graph);
}

static inline TestField *on_own_grid(const TarnGraph *graph, const char *port)
{
    return test_evaluate(graph, port, graph->world.samples.width, graph->world.samples.height);
}

/* What a node's load function makes; NULL if it fails. */
static inline TarnResource *try_loading(const TarnGraph *graph, const char *id, GError **error)
{
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    const TarnNode *node = tarn_graph_find(graph, id);
    return node->type->load(&(TarnLoading){node, graph, shelf}, error);
}

static inline void assert_refused(const TarnGraph *graph, const char *id, const char *cause)
{
    g_autoptr(GError) error = NULL;
    assert_null(try_loading(graph, id, &error));
    test_assert_contains(error->message, cause);
}

static inline const TarnNote *find_note(const TarnResource *resource, const char *part,
                                        bool warning)
{
    for (guint i = 0; i < resource->notes->len; i++) {
        const TarnNote *note = &g_array_index(resource->notes, TarnNote, i);
        if (note->warning == warning && strstr(note->text, part))
            return note;
    }
    return NULL;
}

static inline bool has_note(const TarnGraph *graph, const char *id, const char *part, bool warning)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnResource) resource = try_loading(graph, id, &error);
    assert_no_error(error);
    return find_note(resource, part, warning);
}

/* Applies the cure of the warning that has this text, and sees the warning go. */
static inline void cure(TarnGraph **graph, const char *id, const char *part)
{
    g_autoptr(TarnResource) resource = try_loading(*graph, id, NULL);
    const TarnNote *note = find_note(resource, part, true);
    assert_true(note && note->cure);
    for (size_t i = 0; i < tarn_value_length(note->cure); i++) {
        const char *key = NULL;
        g_autofree char *json = tarn_json_print(tarn_object_entry(note->cure, i, &key));
        test_set(graph, "%s.%s=%s", id, key, g_strstrip(g_strdelimit(json, "\"", ' ')));
    }
    assert_false(has_note(*graph, id, part, true));
}
