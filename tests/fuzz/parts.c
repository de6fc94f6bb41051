/* The small languages and records in and round a project. */
#include "tests/fuzz/fuzz.h"

#include "core/build/build.h"
#include "core/build/ledger.h"
#include "core/document/json_form.h"
#include "core/geometry/stored.h"
#include "core/graph/edit.h"
#include "core/objects/relief.h"
#include "nodes/custom/source.h"
#include "nodes/nodes.h"

#include <string.h>

static TarnGraph *project_with(const char *type)
{
    TarnGraph *graph = tarn_project_with(type, "it");
    graph->folder = g_intern_string(g_get_tmp_dir());
    return graph;
}

/* Blobs. The input is a name, a line feed, and contents that repeat to fill what the name stands
 * for. They are packed here, since a mutation seldom survives zstd. */

static const struct {
    const char *type, *name;
    size_t floats;
} keepers[] = {
    {"paint", "paint/08/000000/000000", (size_t)2 * 64 * 64},
    {"paint_colour", "paint/04/000001/000000", (size_t)4 * 64 * 64},
    {"biome", "biomes/flat/0_0"},
    {"noise", "locked"},
};

static void seed_blob(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keepers); i++) {
        g_autofree char *text =
            g_strdup_printf("%c%s\n%s", (int)('0' + i), keepers[i].name,
                            keepers[i].floats ? "\1\2\3?"
                            : i == 2          ? "\1"
                                              : "{\"inputs\": \"0\", \"samples\": [9, 9]}");
        fuzz_seed_text(text);
    }
}

static GBytes *filled(const char *data, size_t size, size_t keeper)
{
    enum { BIOME_BLOCK_BYTES = 2048 };
    size_t floats = keepers[keeper].floats;
    size_t wanted = floats ? floats * sizeof(float) : BIOME_BLOCK_BYTES;
    if (!size || g_str_equal(keepers[keeper].name, "locked"))
        return g_bytes_new(data, size);
    g_autofree char *all = g_malloc(wanted);
    for (size_t at = 0; at < wanted; at += size)
        memcpy(all + at, data, MIN(size, wanted - at));
    return floats ? tarn_floats_pack((float *)(void *)all, floats)
                  : tarn_bytes_compress(all, wanted);
}

static void run_blob(const char *data, size_t size)
{
    const char *end = size ? strchr(data + 1, '\n') : NULL;
    if (!end || !g_utf8_validate(data + 1, end - data - 1, NULL))
        return;
    size_t keeper = (uint8_t)*data % G_N_ELEMENTS(keepers);
    g_autofree char *name = g_strndup(data + 1, (size_t)(end - data - 1));
    g_autoptr(TarnGraph) graph = project_with(keepers[keeper].type);
    g_autoptr(GHashTable) changes = tarn_blob_changes_new();
    tarn_blob_changes_put(changes, name, filled(end + 1, size - (size_t)(end + 1 - data), keeper));
    tarn_blob_changes_put(changes, "locked/out/0", g_bytes_new(NULL, 0));
    tarn_node_put_blobs(tarn_graph_change(graph, "it"), changes);
    fuzz_open(tarn_graph_seal(graph));
}

/* Packed floats with their size before them: captured ground, and without it every other blob. */

static void seed_floats(void)
{
    g_autoptr(GBytes) bytes = tarn_relief_pack((float[]){1, 2, 3, 4, 5, -6}, (TarnGrid){3, 2});
    fuzz_seed(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static void run_floats(const char *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(TarnResource) relief = tarn_relief_unpack(&(TarnBlob){"ground/a", bytes});
}

/* Locked paths and areas, which the disk cache holds too. */

static void seed_stored_shapes(void)
{
    fuzz_seed_text(JSON({"paths": [{"id": "a", "attributes": {"type": "road"}, "footing": 1,
        "draped": false, "parts": [[0, 0, 0, 0, 0, 0, 9, 0, 0, 4, 0, 0],
                                   [50, 20, 3, -9, 0, 0, 0, 0, 0, 4, 2, 6]]}]}));
    fuzz_seed_text(JSON({"areas": [{"attributes": {}, "parts": [
        {"hole": false, "corners": [[0, 0], [9, 0], [9, 9], [0, 9]]},
        {"hole": true, "corners": [[1, 1], [2, 1], [2, 2]]}]}]}));
}

static void run_stored_shapes(const char *data, size_t size)
{
    g_autoptr(GVariant) value = tarn_json_parse(data, (gssize)size, NULL);
    TarnShapes *shapes = tarn_shapes_restore(value);
    if (!shapes)
        return;
    g_autoptr(TarnResource) sealed = tarn_shapes_seal(shapes, (TarnKey){0});
    TarnBox bounds = tarn_box_index_bounds(shapes->index);
    g_assert_true(bounds.low[0] > bounds.high[0] || isfinite(bounds.high[0] - bounds.low[0]));
    g_autoptr(GVariant) again = g_variant_ref_sink(tarn_shapes_store(shapes));
    g_autofree char *text = tarn_json_print(again);
    g_autoptr(GVariant) read = tarn_json_parse(text, -1, NULL);
    g_assert_nonnull(read);
}

/* Users' kernels, as far as they are read before consent, and as they are rewritten after it. */

static void seed_kernel(void)
{
    for (const TarnPreset *it = tarn_registry_find("kernel", 0)->presets; it->key; it++) {
        g_autoptr(GVariant) values = tarn_json_parse(it->json, -1, NULL);
        fuzz_seed_text(tarn_object_text(values, "code"));
    }
}

static void run_kernel(const char *data, size_t size)
{
    if (!g_utf8_validate(data, -1, NULL))
        return;
    g_autoptr(TarnDeclarations) declared = tarn_declarations_read(data);
    if (!declared->fault) {
        g_free(tarn_kernel_source(declared));
        tarn_kernel_looks_around(declared, "in");
    }
    g_autoptr(TarnGraph) graph = project_with("kernel");
    tarn_edit_set_param(graph, "it", "code", g_variant_new_string(data), NULL);
    fuzz_open(tarn_graph_seal(graph));
}

/* --set, whose first byte here chooses the type. */

static void seed_setting(void)
{
    GPtrArray *types = tarn_registry_list();
    for (guint i = 0; i < types->len; i++) {
        const TarnParam *param = ((TarnNodeType *)types->pdata[i])->params;
        g_autofree char *value = param->key ? tarn_json_print(tarn_param_default(param)) : NULL;
        g_autofree char *text =
            value ? g_strdup_printf("%cit.%s=%s", (int)i + 1, param->key, value) : NULL;
        if (text)
            fuzz_seed_text(text);
    }
}

static void run_setting(const char *data, size_t size)
{
    GPtrArray *types = tarn_registry_list();
    const TarnNodeType *type = types->pdata[(uint8_t)(*data - 1) % types->len];
    g_autoptr(TarnGraph) graph = tarn_graph_new();
    tarn_edit_add_node(graph, type->key, "it", NULL);
    if (size && tarn_edit_assign(graph, data + 1, NULL))
        g_free(tarn_json_form_print(tarn_graph_seal(graph)));
}

/* A settlement's catalogue and rules, from a file. */

static void seed_catalogue(void)
{
    const TarnNodeType *type = tarn_registry_find("settlement", 0);
    GVariantBuilder both = TARN_OBJECT_BUILDER;
    for (const char *const *key = (const char *[]){"catalogue", "rules", NULL}; *key; key++)
        tarn_object_add(&both, *key, tarn_param_default(tarn_type_param(type, *key)));
    g_autoptr(GVariant) value = g_variant_ref_sink(g_variant_builder_end(&both));
    g_autofree char *text = tarn_json_print(value);
    fuzz_seed_text(text);
}

static void run_catalogue(const char *data, size_t size)
{
    if (strchr(data, '/')) /* a path to a mesh elsewhere */
        return;
    g_autoptr(TarnGraph) graph = project_with("settlement");
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    tarn_edit_set_file(graph, "it", "catalogue_file", fuzz_write("town.json", data, size), NULL);
    const TarnNode *node = tarn_graph_find(tarn_graph_seal(graph), "it");
    g_autoptr(TarnResource) loaded = node->type->load(&(TarnLoading){node, graph, shelf}, NULL);
}

/* What an earlier build left in the output folder: its ledger and its manifest. */

static void seed_ledger(void)
{
    fuzz_seed_text(JSON({"target": "unreal", "kept": {"p": [0, 9]},
        "measured": {"00000000000000000000000000000000": [1, 2]},
        "receipts": {"00000000000000000000000000000000": {"owner": "height", "files": [
            {"name": "height.png", "part": "", "stamp": "00000000000000010000000000000002"}]}}}));
    fuzz_seed_text(JSON({"target": "unreal", "outputs": [{"name": "height", "files": ["a.png"]}],
        "height": {"low_m": 0, "high_m": 9}, "unreal": {"scale": [100, 100, 50], "a": "b"}}));
}

static void run_ledger(const char *data, size_t size)
{
    const char *path = fuzz_write(".tarn-ledger", data, size);
    Scratch *scratch = scratch_new(g_get_tmp_dir(), NULL);
    Ledger *ledger = ledger_read(scratch);
    g_autoptr(GVariant) receipt = ledger_find_receipt(ledger, (TarnKey){0});
    ledger_measured(ledger, &(Map){0}, (double[2]){0});
    ledger_free(ledger);
    scratch_free(scratch);
    g_autoptr(GVariant) manifest = tarn_manifest_read(path);
    if (manifest)
        g_array_unref(tarn_manifest_numbers(manifest));
}

const FuzzTarget fuzz_part_targets[] = {
    {"blob", FUZZ_BYTES, seed_blob, run_blob},
    {"floats", FUZZ_BYTES, seed_floats, run_floats},
    {"stored_shapes", FUZZ_JSON, seed_stored_shapes, run_stored_shapes},
    {"kernel", FUZZ_BYTES, seed_kernel, run_kernel},
    {"setting", FUZZ_BYTES, seed_setting, run_setting},
    {"catalogue", FUZZ_JSON, seed_catalogue, run_catalogue},
    {"ledger", FUZZ_JSON, seed_ledger, run_ledger},
    {0},
};
