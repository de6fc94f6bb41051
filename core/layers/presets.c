/* Presets of whole stacks, such as a biome. */
#include "core/layers/edit.h"

#include "core/graph/analysis.h"
#include "core/graph/fragment.h"
#include "core/graph/structure.h"

static const TarnNode *find_namesake(const TarnGraph *graph, const TarnNode *raster)
{
    TarnRasterRole role = (TarnRasterRole)tarn_node_choice(raster, "role");
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        if (tarn_node_is_raster(node, role) &&
            (role <= TARN_RASTER_COLOUR ||
             g_str_equal(tarn_node_title(node), tarn_node_title(raster))))
            return node;
    }
    return NULL;
}

static bool holds_work(const TarnGraph *graph, const char *group)
{
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        if (tarn_graph_is_inside(graph, node->id, group) && !tarn_node_only_passes_on(node) &&
            tarn_node_structure(node) != TARN_STRUCTURE_GROUP)
            return true;
    }
    return false;
}

static void remove_emptied_groups(TarnGraph *graph, const TarnGraph *before)
{
    for (int i = 0; i < tarn_graph_count(before); i++) {
        const TarnNode *group = tarn_graph_at(before, i);
        if (tarn_node_structure(group) == TARN_STRUCTURE_GROUP &&
            tarn_graph_find(graph, group->id) && holds_work(before, group->id) &&
            !holds_work(graph, group->id))
            tarn_edit_remove_node(graph, group->id, true);
    }
}

void tarn_layers_apply_stacks(TarnGraph *graph, const TarnGraph *fragment)
{
    g_autoptr(TarnLayers) before = tarn_layers_new(graph);
    g_autoptr(TarnGraph) unplaced = tarn_graph_copy(fragment);
    for (int i = 0; i < tarn_graph_count(fragment); i++) {
        TarnNode *node = tarn_graph_change(unplaced, tarn_graph_at(fragment, i)->id);
        node->placed = false;
        node->position[0] = node->position[1] = 0;
    }
    g_autoptr(GHashTable) new_ids = tarn_edit_paste(graph, unplaced, NULL);
    for (int i = 0; i < tarn_graph_count(fragment); i++) {
        const TarnNode *raster = tarn_graph_at(fragment, i);
        const TarnNode *old = tarn_node_has_role(raster, TARN_ROLE_RASTER)
                                  ? find_namesake(before->graph, raster)
                                  : NULL;
        if (!old)
            continue;
        /* The new raster passes through the old one for a moment, so that all readers end up there.
         */
        const char *added = g_hash_table_lookup(new_ids, raster->id);
        const TarnLink *top = tarn_node_link(tarn_graph_find(graph, added), "in");
        TarnLink source = top ? *top : (TarnLink){0};
        g_autoptr(GPtrArray) ids = g_ptr_array_new();
        tarn_layers_collect(before, old->id, ids);
        for (guint k = 0; k < ids->len; k++)
            if (ids->pdata[k] != old->id)
                tarn_edit_remove_node(graph, ids->pdata[k], true);
        tarn_edit_disconnect(graph, old->id, "in");
        tarn_edit_connect(graph, old->id, NULL, added, "in", NULL);
        tarn_edit_remove_node(graph, added, true);
        if (source.from)
            tarn_edit_connect(graph, source.from, source.from_port, old->id, "in", NULL);
    }
    remove_emptied_groups(graph, before->graph);
}
