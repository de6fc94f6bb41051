#include "core/layers/routes.h"

#include "core/graph/structure.h"

typedef struct {
    const char *input, *output;
    const char *reader_has, *source_has; /* another input and output, which tell their kinds */
} Wire;

static const Wire wires[] = {{"existing", "network", "existing", "network"},
                             {"water", "water_depth", "existing", "water_depth"},
                             {"avoid", "building_mask", "existing", "streets"},
                             {"roads", "network", "roads", "network"},
                             {"rivers", "paths", "roads", "water_depth"},
                             {"water", "water_depth", "roads", "water_depth"}};

typedef struct {
    const char *id;
    const Wire *wire;
} Released;

static bool takes(const TarnNode *node, const Wire *wire)
{
    return node && node->type && tarn_type_input(node->type, wire->reader_has) &&
           tarn_type_input(node->type, wire->input);
}

static bool gives(const TarnNode *node, const Wire *wire)
{
    return node && node->type && tarn_type_output_index(node->type, wire->output) >= 0 &&
           tarn_type_output_index(node->type, wire->source_has) >= 0;
}

static const char *source_beneath(const TarnGraph *graph, const TarnNode *node, const Wire *wire)
{
    for (int steps = 0; node && steps < tarn_graph_count(graph); steps++) {
        const TarnLink *beneath = tarn_node_link(node, "in");
        node = beneath ? tarn_graph_find(graph, beneath->from) : NULL;
        if (gives(node, wire))
            return node->id;
    }
    return NULL;
}

GArray *tarn_layers_release_routes(TarnGraph *graph)
{
    GArray *released = g_array_new(FALSE, FALSE, sizeof(Released));
    for (int i = 0; i < tarn_graph_count(graph); i++)
        for (const Wire *wire = wires; wire < wires + G_N_ELEMENTS(wires); wire++) {
            const TarnNode *node = tarn_graph_at(graph, i);
            if (!takes(node, wire) || tarn_node_is_locked(node))
                continue;
            const TarnLink *link = tarn_node_link(node, wire->input);
            const char *usual = source_beneath(graph, node, wire);
            if (link ? link->from != usual || g_strcmp0(link->from_port, wire->output) != 0
                     : usual != NULL)
                continue;
            g_array_append_val(released, ((Released){node->id, wire}));
            tarn_edit_disconnect(graph, node->id, wire->input);
        }
    return released;
}

static void rewire(TarnGraph *graph, const char *id, const Wire *wire)
{
    const TarnNode *node = tarn_graph_find(graph, id);
    const char *source = takes(node, wire) && !tarn_node_link(node, wire->input)
                             ? source_beneath(graph, node, wire)
                             : NULL;
    if (source)
        tarn_edit_connect(graph, source, wire->output, id, wire->input, NULL);
}

void tarn_layers_rewire_routes(TarnGraph *graph, const GArray *released)
{
    for (guint i = 0; i < released->len; i++) {
        const Released *port = &g_array_index(released, Released, i);
        rewire(graph, port->id, port->wire);
    }

    tarn_edit_route_through_ports(graph);
}

void tarn_layers_find_obstacles(TarnGraph *graph, const char *id)
{
    static const Wire obstacles[] = {{"avoid", "network", .source_has = "network"},
                                     {"avoid", "streets", .source_has = "streets"},
                                     {"avoid", "plots", .source_has = "streets"},
                                     {"water", "water_depth", .source_has = "water_depth"}};
    const TarnNodeType *type = tarn_graph_find(graph, id)->type;
    const TarnPort *avoid = tarn_type_input(type, "avoid");
    int avoided = 0;
    for (size_t i = 0; avoid && avoid->repeats && i < G_N_ELEMENTS(obstacles); i++) {
        const Wire *wire = &obstacles[i];
        const char *source =
            source_beneath(graph, tarn_graph_raster(graph, TARN_RASTER_HEIGHT), wire);
        bool numbered = g_str_equal(wire->input, avoid->key);
        if (source && !tarn_graph_depends_on(graph, source, id))
            tarn_edit_connect(graph, source, wire->output, id,
                              numbered ? tarn_port_instance(avoid, ++avoided) : wire->input, NULL);
    }
}
