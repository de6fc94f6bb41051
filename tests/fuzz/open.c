/* What follows the reading of a project. A value that a reader lets through does its harm here. */
#include "tests/fuzz/fuzz.h"

#include "core/build/contents.h"
#include "core/build/profile.h"
#include "core/graph/edit.h"
#include "core/graph/layout.h"
#include "core/layers/layers.h"
#include "core/network/network.h"
#include "core/paint/paint.h"
#include "nodes/nodes.h"

#include <string.h>

/* A run reads only its own files. */
static bool stays_at_home(const TarnGraph *graph)
{
    g_autoptr(GArray) files = tarn_graph_linked_files(graph);
    for (guint i = 0; i < files->len; i++) {
        const char *path = g_array_index(files, TarnLinkedFile, i).path;
        if (strchr(path, '/') || g_str_has_prefix(path, ".."))
            return false;
    }
    return g_str_equal(graph->folder, g_get_tmp_dir());
}

static void look_at_paint(const TarnNode *node, const TarnWorld *world)
{
    enum { SIDE = 9 };
    static const TarnGrid grid = {SIDE, SIDE};
    float planes[TARN_MOST_PAINT_CHANNELS * SIDE * SIDE];
    tarn_paint_summary(node);
    for (int smoothing = 0; smoothing < 2; smoothing++) {
        g_autoptr(TarnPaint) paint = (smoothing ? tarn_paint_smoothing_new : tarn_paint_new)(node);
        tarn_paint_rasterise(paint, world, grid, tarn_grid_rect(grid), planes);
        tarn_paint_at(paint, (double[]){10, 10}, planes);
    }
}

static void look_at_node(const TarnSnapshot *snapshot, int index)
{
    const TarnNode *node = tarn_graph_at(snapshot->graph, index);
    g_ptr_array_unref(tarn_snapshot_problems(snapshot, index));
    g_ptr_array_unref(tarn_node_input_keys(node));
    if (tarn_node_is_painted(node))
        look_at_paint(node, &snapshot->graph->world);
    if (node->type && tarn_node_holds_network(node)) {
        g_autoptr(TarnNetwork) network = tarn_network_of_node(node, NULL);
        tarn_shapes_free(tarn_network_trace(network, NULL, 10, NULL));
    }
    for (int i = 0; node->type && i < node->type->output_count; i++) {
        TarnRecipe *recipe =
            tarn_recipe_new(snapshot, &(TarnPortName){node->id, node->type->outputs[i].key}, 1,
                            tarn_world_grid(&snapshot->graph->world, 257), NULL);
        g_clear_pointer(&recipe, tarn_recipe_free);
    }
}

/* Whatever its outputs are called, a build's files lie in its folder and are not hidden. */
static void plan_build(const TarnSnapshot *snapshot)
{
    g_autoptr(TarnNode) profile = tarn_profile_new(tarn_graph_current_profile(snapshot->graph));
    tarn_node_seal(profile);
    g_autoptr(Contents) contents = contents_new(snapshot, profile, NULL);
    for (guint i = 0; contents && i < contents->items->len; i++) {
        const Item *item = contents->items->pdata[i];
        g_assert_true(*item->stem && *item->stem != '.' && !strchr(item->stem, '/'));
    }
}

void fuzz_open(const TarnGraph *graph)
{
    enum { MOST_LOOKED_AT = 24 }; /* each has a recipe of all beneath it */
    g_autoptr(TarnLayers) layers = tarn_layers_new(graph);
    g_free(tarn_layers_print(layers));
    g_free(tarn_layout(graph, NULL, false));
    if (!stays_at_home(graph))
        return;
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
    for (int i = 0; i < MIN(tarn_graph_count(graph), MOST_LOOKED_AT); i++)
        look_at_node(snapshot, i);
    plan_build(snapshot);
}

void fuzz_import(const char *path)
{
    g_autoptr(TarnGraph) graph = tarn_project_from_file(path, g_get_tmp_dir(), NULL);
    if (graph)
        fuzz_open(tarn_graph_seal(graph));
}
