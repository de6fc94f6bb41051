#include "nodes/climate/wiring.h"

#include "core/layers/edit.h"
#include "nodes/climate/table.h"

static const char *find_climate(const TarnGraph *graph, const char *biome)
{
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        if (g_str_equal(node->type_key, "climate") && !node->parent &&
            !tarn_graph_depends_on(graph, node->id, biome))
            return node->id;
    }
    return NULL;
}

const char *tarn_biome_edit_wire_climate(TarnGraph *graph, const char *id, GError **error)
{
    const char *climate = find_climate(graph, id);
    if (!climate) {
        climate = tarn_edit_add_node(graph, "climate", NULL, error);
        const TarnNode *biome = tarn_graph_find(graph, id);
        const TarnLink *terrain = tarn_node_link(biome, "terrain");
        tarn_graph_change(graph, climate)->parent = biome->parent;
        if (terrain &&
            !tarn_edit_connect(graph, terrain->from, terrain->from_port, climate, "terrain", error))
            return NULL;
    }
    static const char *const ports[] = {"temperature", "humidity"};
    for (size_t i = 0; i < G_N_ELEMENTS(ports); i++)
        if (!tarn_node_link(tarn_graph_find(graph, id), ports[i]) &&
            !tarn_edit_connect(graph, climate, ports[i], id, ports[i], error))
            return NULL;
    return climate;
}

static bool is_read(const TarnGraph *graph, const char *id, const char *port)
{
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        for (guint k = 0; k < node->links->len; k++) {
            const TarnLink *link = tarn_node_link_at(node, k);
            if (g_str_equal(link->from, id) && g_strcmp0(link->from_port, port) == 0)
                return true;
        }
    }
    return false;
}

bool tarn_biome_lacks_materials(const TarnGraph *graph, const char *id)
{
    for (int i = 0; i < BIOME_OTHER; i++)
        if (!is_read(graph, id, tarn_biome_materials[i].key))
            return true;
    return false;
}

bool tarn_biome_edit_add_materials(TarnGraph *graph, const char *id, GError **error)
{
    static const char *const colours[] = {"#5f723c", "#54482f", "#c0a47b", "#6f6a63", "#eef1f5"};
    for (int i = 0; i < BIOME_OTHER; i++) {
        if (is_read(graph, id, tarn_biome_materials[i].key))
            continue;
        const char *output = tarn_layers_add_raster(graph, TARN_RASTER_MATERIAL);
        g_autofree char *name =
            tarn_graph_free_raster_name(graph, _(tarn_biome_materials[i].label));
        tarn_edit_rename_node(graph, output, name);
        /* The automatic texture knows only English names. */
        GVariant *texture = g_variant_new_string(tarn_biome_materials[i].key);
        if (!tarn_edit_set_param(graph, output, "texture", texture, error) ||
            !tarn_edit_set_param(graph, output, "colour", g_variant_new_string(colours[i]),
                                 error) ||
            !tarn_edit_connect(graph, id, tarn_biome_materials[i].key, output, "in", error))
            return false;
    }
    return tarn_edit_set_param(graph, id, "stacked", g_variant_new_boolean(TRUE), error);
}
