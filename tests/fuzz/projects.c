/* Projects in both forms, which are also the form of presets, the library and the clipboard. */
#include "tests/fuzz/fuzz.h"

#include "core/document/json_form.h"
#include "core/document/merge.h"
#include "core/document/project.h"
#include "core/graph/fragment.h"
#include "core/graph/layout.h"
#include "core/graph/structure.h"
#include "core/paint/brush.h"
#include "nodes/nodes.h"

#include <glib/gstdio.h>
#include <sqlite3.h>

static const char organised[] = JSON({"tarn": 2,
    "world": {"size_m": [900, 600], "samples": [97, 65], "sea_level_m": 3,
              "georeference": {"crs": "EPSG:3857", "origin": [10, 20], "unit_m": 1}},
    "nodes": [
        {"id": "land", "type": "noise", "position": [0, 0], "editor": {"pinned": ["seed"],
         "conflicts": [{"path": ["params", "seed"], "theirs": 4}]}},
        {"id": "g", "type": "group", "params": {"repeats": 2}},
        {"id": "gi", "type": "group_input", "parent": "g", "inputs": {"in": "land"}},
        {"id": "soft", "type": "blur", "parent": "g", "inputs": {"in": "gi", "mask": "gi"}},
        {"id": "go", "type": "group_output", "parent": "g", "inputs": {"in": "soft.out"}},
        {"id": "f", "type": "frame", "position": [-9, -9], "editor": {"size": [300, 200]}},
        {"id": "sculpt", "type": "paint", "inputs": {"in": "go"}, "link_order": 1},
        {"id": "dem", "type": "import", "params": {"path": "a.r8"}, "version": 1},
        {"id": "h", "type": "output", "name": "a/b", "inputs": {"in": "sculpt"},
         "params": {"role": "height"}},
        {"id": "m", "type": "output", "inputs": {"in": "dem"}, "params": {"role": "material"}}],
    "files": {"a.r8": "AQIDBA=="}});

static void seed_json(void)
{
    fuzz_seed_text(JSON({"a": [1, -2.5e3, true, null, {}], "b": "é\n\u0001"}));
    fuzz_seed_text("\xEF\xBB\xBF[9223372036854775807, 0.1, [[]]]");
    fuzz_seed("\xFF\xFE[\0001\0]\0", 8);
}

static void run_json(const char *data, size_t size)
{
    g_autoptr(GVariant) value = tarn_json_parse(data, (gssize)size, NULL);
    if (!value)
        return;
    g_autofree char *text = tarn_json_print_lines(value, 2);
    g_autoptr(GError) error = NULL;
    g_autoptr(GVariant) again = tarn_json_parse(text, -1, &error);
    g_assert_no_error(error);
    g_assert_true(tarn_value_equal(value, again));
}

static TarnGraph *painted_project(void)
{
    TarnGraph *graph = tarn_json_form_parse(organised, -1, NULL);
    TarnBrush brush = TARN_USUAL_BRUSH;
    brush.detail_m = 64;
    g_autoptr(TarnStroke) stroke = tarn_stroke_new(tarn_graph_find(graph, "sculpt"), &brush, NULL);
    tarn_stroke_move(stroke, (TarnTouch){{100, 100}, 1});
    tarn_edit_put_stroke(graph, "sculpt", stroke);
    return graph;
}

static void seed_graph(TarnGraph *graph)
{
    g_autofree char *text = tarn_json_form_print(tarn_graph_seal(graph));
    fuzz_seed_text(text);
    tarn_graph_unref(graph);
}

static void seed_project(void)
{
    seed_graph(painted_project());
    seed_graph(tarn_project_starter());
}

/* What Tarn has read, it can write and read again. */
static void check_round_trip(const TarnGraph *graph)
{
    g_autofree char *text = tarn_json_form_print(graph);
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnGraph) again = tarn_json_form_parse(text, -1, &error);
    g_assert_no_error(error);
    g_assert_cmpint(tarn_graph_count(again), ==, tarn_graph_count(graph));
}

static void paste_and_edit(const TarnGraph *fragment)
{
    g_autoptr(TarnGraph) base = tarn_graph_seal(tarn_project_starter());
    g_autoptr(TarnGraph) pasted = tarn_graph_copy(base);
    g_hash_table_unref(tarn_edit_paste(pasted, fragment, NULL));
    tarn_edit_lay_out(pasted, NULL, true);
    g_autoptr(GPtrArray) conflicts = g_ptr_array_new_with_free_func(g_free);
    tarn_graph_unref(tarn_merge(base, tarn_graph_seal(pasted), fragment, conflicts));

    for (int i = 0; i < MIN(tarn_graph_count(fragment), 4); i++) {
        const TarnNode *node = tarn_graph_at(fragment, i);
        g_autoptr(TarnGraph) edited = tarn_graph_copy(fragment);
        if (tarn_node_conflict_count(node))
            tarn_edit_resolve_conflict(edited, node->id, 0, true, NULL);
        else if (tarn_node_structure(node) == TARN_STRUCTURE_GROUP)
            tarn_edit_ungroup(edited, node->id);
        else
            tarn_edit_remove_node(edited, node->id, true);
        tarn_graph_seal(edited);
    }
}

static TarnGraph *read_and_open(const char *name, const char *data, size_t size)
{
    TarnGraph *graph = tarn_project_read(fuzz_write(name, data, size), NULL);
    if (graph) {
        check_round_trip(graph);
        fuzz_open(graph);
    }
    return graph;
}

static void run_project(const char *data, size_t size)
{
    g_autoptr(TarnGraph) graph = read_and_open("project.tarn.json", data, size);
    if (graph)
        paste_and_edit(graph);
}

/* Two rows that spell out every cell, unless the table has rows of its own. */
static GVariant *spelled_out(const TarnParam *param)
{
    GVariant *usual = tarn_param_default(param);
    if (param->type != TARN_PARAM_TABLE || tarn_value_length(usual))
        return usual;
    GVariantBuilder rows = TARN_LIST_BUILDER;
    for (int i = 0; i < 2; i++) {
        GVariantBuilder row = TARN_OBJECT_BUILDER;
        tarn_object_add_text(&row, "id", i ? "b" : "a");
        for (const TarnParam *column = param->columns; column->key; column++)
            if (g_str_equal(column->key, "from") || g_str_equal(column->key, "to"))
                tarn_object_add_text(&row, column->key, (*column->key == 't') == i ? "a" : "b");
            else
                tarn_object_add(&row, column->key, tarn_param_default(column));
        tarn_list_add(&rows, g_variant_builder_end(&row));
    }
    return g_variant_builder_end(&rows);
}

/* A project for each type, with all of its parameters. */
static void seed_node(void)
{
    GPtrArray *types = tarn_registry_every_version();
    for (guint i = 0; i < types->len; i++) {
        const TarnNodeType *type = types->pdata[i];
        TarnGraph *graph = tarn_project_with("noise", "land");
        TarnNode *node = tarn_node_new("it", type->key, type->version);
        for (int k = 0; k < type->param_count; k++)
            tarn_node_put_param(node, type->params[k].key, spelled_out(&type->params[k]));
        for (int k = 0; k < type->input_count; k++)
            if (!tarn_data_type_is_vector(type->inputs[k].type) && !type->inputs[k].optional &&
                !type->inputs[k].drives)
                tarn_node_put_link(node, type->inputs[k].key, "land", NULL);
        tarn_graph_add(graph, node, NULL);
        seed_graph(graph);
    }
}

static void run_node(const char *data, size_t size)
{
    g_autoptr(TarnGraph) graph = read_and_open("project.tarn.json", data, size);
}

/* With small pages, so that most of the file is rows. */
static void seed_sqlite(void)
{
    const char *path = fuzz_path("seed.tarn");
    g_autoptr(TarnGraph) graph = tarn_graph_seal(painted_project());
    g_assert_true(tarn_project_write(graph, path, NULL));
    sqlite3 *db = NULL;
    sqlite3_open(path, &db);
    g_assert_cmpint(
        sqlite3_exec(
            db,
            "INSERT INTO node (id, type, version, ordinal, link_order)"
            " VALUES ('ways', 'network', 1, 99, 0);"
            "INSERT INTO table_row VALUES ('ways', 'points', 'a', NULL, '{\"id\": \"a\"}'),"
            " ('ways', 'points', 'b', 'a', '{\"id\": \"b\"}');"
            "PRAGMA journal_mode = DELETE; PRAGMA page_size = 512; VACUUM",
            NULL, NULL, NULL),
        ==, SQLITE_OK);
    sqlite3_close(db);
    fuzz_seed_file(path);
}

static void run_sqlite(const char *data, size_t size)
{
    g_autoptr(TarnGraph) graph = read_and_open("project.tarn", data, size);
    g_unlink(fuzz_path("project.tarn-wal"));
    g_unlink(fuzz_path("project.tarn-shm"));
}

const FuzzTarget fuzz_project_targets[] = {
    {"json", FUZZ_BYTES, seed_json, run_json},
    {"project", FUZZ_JSON, seed_project, run_project},
    {"node", FUZZ_JSON, seed_node, run_node},
    {"sqlite", FUZZ_OFFSETS, seed_sqlite, run_sqlite},
    {0},
};
