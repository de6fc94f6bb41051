/* The places where a layer can go, and what belongs in each. */
#include "core/layers/edit.h"

#include "core/graph/analysis.h"

TarnSlot tarn_row_slot(const TarnRow *row)
{
    if (tarn_node_has_role(row->node, TARN_ROLE_RASTER))
        return (TarnSlot){row->node->id, "in"};
    if (row->place > 0)
        return (TarnSlot){tarn_stack_row(row->stack, row->place - 1)->node->id, "in"};
    return row->stack->owner ? (TarnSlot){row->stack->owner->node->id, row->stack->port}
                             : (TarnSlot){.over = row->node->id};
}

TarnSlotKind tarn_slot_kind(const TarnLayers *layers, TarnSlot slot)
{
    const char *port = slot.reader ? slot.port : "in";
    const TarnRow *row = tarn_layers_row(layers, slot.reader ? slot.reader : slot.over);
    for (; row; port = row->stack->port, row = row->stack->owner) {
        TarnDataType type = tarn_node_input_type(row->node, port);
        if (type == TARN_DATA_COLOUR)
            return TARN_SLOT_COLOUR;
        if (tarn_data_type_is_vector(type))
            return TARN_SLOT_SHAPES;
        if (type == TARN_DATA_FIELD && !g_str_equal(port, "in"))
            return g_str_equal(port, "terrain") ? TARN_SLOT_HEIGHT : TARN_SLOT_MASK;
        const char *top = tarn_stack_row(row->stack, 0)->node->id;
        if (row->stack->owner)
            continue;
        if (tarn_graph_output_type(layers->graph, top, NULL) == TARN_DATA_COLOUR)
            return TARN_SLOT_COLOUR;
        if (tarn_data_type_is_vector(tarn_graph_output_type(layers->graph, top, NULL)))
            return TARN_SLOT_SHAPES;
        return tarn_graph_output_meaning(layers->graph, top, NULL) == TARN_MEANS_HEIGHT
                   ? TARN_SLOT_HEIGHT
                   : TARN_SLOT_MASK;
    }
    return TARN_SLOT_HEIGHT;
}

const TarnPort *tarn_slot_shapes_port(const TarnGraph *graph, TarnSlot slot,
                                      const TarnNodeType *type)
{
    const TarnNode *reader = tarn_graph_find(graph, slot.reader);
    TarnDataType wanted = reader ? tarn_node_input_type(reader, slot.port) : TARN_DATA_SHAPES;
    for (const TarnPort *port = type->outputs; port && port->key; port++)
        if (tarn_data_type_is_vector(port->type) && tarn_data_type_accepts(wanted, port->type))
            return port;
    return NULL;
}

bool tarn_type_gives_shapes(const TarnNodeType *type)
{
    for (int i = 0; i < type->output_count; i++)
        if (tarn_data_type_is_vector(type->outputs[i].type))
            return true;
    return false;
}

bool tarn_slot_kind_suits(TarnSlotKind kind, const TarnNodeType *type)
{
    if (!tarn_type_is_layer(type) || kind == TARN_SLOT_SHAPES)
        return false;
    const TarnPort *main = &type->outputs[0];
    if (main->type == TARN_DATA_ANY || main->type == TARN_DATA_COLOUR)
        return main->type == TARN_DATA_ANY || kind == TARN_SLOT_COLOUR;
    if (kind == TARN_SLOT_MASK) /* a road is built on the land, and offers its masks from there */
        return type->role != TARN_ROLE_FILTER || !tarn_type_gives_shapes(type);
    return kind == TARN_SLOT_HEIGHT && type->role != TARN_ROLE_ANALYSER;
}
