/* Which sockets a wire joins. */
#include "app/window/graph/canvas.h"

bool canvas_connect(TarnGraph *graph, const Socket *a, const Socket *b, GError **error)
{
    if (a->output == b->output)
        return tarn_fail(
            error,
            _("A wire runs from an output, on a node's right, to an input, on a node's left."));
    const Socket *from = a->output ? a : b;
    const Socket *to = a->output ? b : a;
    return tarn_edit_connect(graph, from->node, from->port, to->node, to->port, error);
}

Socket canvas_main_socket(const TarnGraph *graph, const char *id, bool output)
{
    const TarnNode *node = tarn_graph_find(graph, id);
    if (tarn_node_structure(node) == TARN_STRUCTURE_GROUP) {
        g_autoptr(GPtrArray) ports = tarn_group_ports(
            graph, node->id, output ? TARN_STRUCTURE_GROUP_OUTPUT : TARN_STRUCTURE_GROUP_INPUT);
        node = ports->len ? ports->pdata[0] : NULL;
    }
    const char *port = node && !output ? tarn_edit_through_port(node->type) : NULL;
    return (Socket){node && (output || port) ? node->id : NULL, port, .output = output};
}

const char *canvas_fitting_port(const TarnCanvas *self, const TarnNodeType *type)
{
    const Socket *held = &self->held;
    if (!type)
        return NULL;
    if (!held->output) {
        TarnDataType wanted =
            tarn_node_input_type(tarn_graph_find(self->session->graph, held->node), held->port);
        for (int i = 0; i < type->output_count; i++)
            if (tarn_data_type_accepts(wanted, type->outputs[i].type))
                return type->outputs[i].key;
        return NULL;
    }
    const char *through = tarn_edit_through_port(type);
    if (through && tarn_data_type_accepts(tarn_type_input(type, through)->type, held->type))
        return through;
    for (int i = 0; i < type->input_count; i++)
        if (tarn_data_type_accepts(type->inputs[i].type, held->type))
            return type->inputs[i].key;
    return NULL;
}

bool canvas_splice(TarnGraph *graph, const char *id, const Socket *end, GError **error)
{
    Socket entry = canvas_main_socket(graph, id, false);
    Socket exit = canvas_main_socket(graph, id, true);
    if (entry.node == exit.node || !entry.node || !exit.node)
        return tarn_edit_insert_on_wire(graph, id, end->node, end->port, error);
    TarnLink wire = *tarn_node_link(tarn_graph_find(graph, end->node), end->port);
    return tarn_edit_connect(graph, wire.from, wire.from_port, entry.node, entry.port, error) &&
           canvas_connect(graph, &exit, end, error);
}
