/* Grouping nodes, and leading wires through groups' ports. */
#include "core/graph/structure.h"

#include "core/base/limits.h"
#include "core/layers/edit.h"

/* The group's port that carries what link reads; a new one if there is none. */
static const char *port_for(TarnGraph *graph, const char *group, TarnStructure kind, TarnLink link,
                            const char *name)
{
    g_autoptr(GPtrArray) ports = tarn_group_ports(graph, group, kind);
    for (guint i = 0; i < ports->len; i++) {
        const TarnLink *carried = tarn_node_link(ports->pdata[i], "in");
        if (carried && carried->from == link.from && carried->from_port == link.from_port)
            return ((TarnNode *)ports->pdata[i])->id;
    }
    TarnNode *port =
        tarn_graph_change(graph, tarn_edit_add_node(graph, tarn_structure_key(kind), NULL, NULL));
    port->parent = group;
    port->name = g_strdup(name);
    tarn_node_put_link(port, "in", link.from, link.from_port);
    return port->id;
}

/* Takes a wire across one edge. Returns false if it crosses none. */
static bool route_once(TarnGraph *graph, const char *id, guint index)
{
    const TarnNode *reader = tarn_graph_find(graph, id);
    TarnLink link = *tarn_node_link_at(reader, index);
    const TarnNode *source = tarn_graph_find(graph, link.from);
    const char *from = source ? tarn_graph_scope(graph, source, true) : NULL;
    const char *to = tarn_graph_scope(graph, reader, false);
    if (!source || from == to || tarn_graph_is_inside(graph, from ? from : "", from ? from : ""))
        return false;
    const char *port = NULL;
    if (!from || tarn_graph_is_inside(graph, to, from)) {
        const TarnPort *input = reader->type ? tarn_type_input(reader->type, link.port) : NULL;
        port = port_for(graph, tarn_graph_stand_in(graph, to, from)->id, TARN_STRUCTURE_GROUP_INPUT,
                        link, input ? _(input->label) : NULL);
    } else {
        int output = source->type ? tarn_type_output_index(source->type, link.from_port) : -1;
        port = port_for(graph, from, TARN_STRUCTURE_GROUP_OUTPUT, link,
                        output >= 0 ? _(source->type->outputs[output].label) : NULL);
    }
    if (port == id)
        return false;
    TarnNode *node = tarn_graph_change(graph, id);
    if (g_str_equal(link.port, "in"))
        tarn_graph_change(graph, port)->link_order = node->link_order;
    tarn_node_put_link(node, link.port, port, NULL);
    return true;
}

void tarn_edit_route_through_ports(TarnGraph *graph)
{
    enum { MOST_EDGES = 2 * TARN_MOST_GROUP_DEPTH };
    g_autoptr(TarnLayers) before = tarn_layers_new(graph);
    int count = tarn_graph_count(graph);
    for (int i = 0; i < count; i++)
        for (guint k = 0; k < tarn_graph_at(graph, i)->links->len; k++)
            for (int edge = 0;
                 edge < MOST_EDGES && route_once(graph, tarn_graph_at(graph, i)->id, k); edge++) {
            }
    if (tarn_graph_count(graph) > count)
        tarn_layers_keep_homes(graph, before, NULL);
}

const char *tarn_edit_group(TarnGraph *graph, const GPtrArray *ids, GError **error)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    for (guint i = 0; i < ids->len; i++) {
        const TarnNode *node = tarn_graph_find(graph, ids->pdata[i]);
        TarnStructure kind = node ? tarn_node_structure(node) : TARN_STRUCTURE_NONE;
        if (node && !tarn_node_has_role(node, TARN_ROLE_RASTER) &&
            kind != TARN_STRUCTURE_GROUP_INPUT && kind != TARN_STRUCTURE_GROUP_OUTPUT &&
            (!members->len || node->parent == ((TarnNode *)members->pdata[0])->parent))
            g_ptr_array_add(members, tarn_graph_change(graph, node->id));
    }
    if (!members->len) {
        tarn_fail(error, _("Select the nodes to group first. Outputs stay outside a group."));
        return NULL;
    }
    TarnNode *group = tarn_graph_change(
        graph, tarn_edit_add_node(graph, tarn_structure_key(TARN_STRUCTURE_GROUP), NULL, NULL));
    group->parent = ((TarnNode *)members->pdata[0])->parent;
    double middle[2] = {0};
    for (guint i = 0; i < members->len; i++) {
        TarnNode *member = members->pdata[i];
        member->parent = group->id;
        for (int axis = 0; axis < 2; axis++)
            middle[axis] += member->position[axis] / members->len;
    }
    if (((TarnNode *)members->pdata[0])->placed)
        tarn_edit_move_node(graph, group->id, middle[0], middle[1]);
    tarn_edit_route_through_ports(graph);
    return group->id;
}

void tarn_edit_ungroup(TarnGraph *graph, const char *group)
{
    const char *outer = tarn_graph_find(graph, group)->parent;
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        TarnStructure kind = tarn_node_structure(node);
        if (node->parent == group && kind != TARN_STRUCTURE_GROUP_INPUT &&
            kind != TARN_STRUCTURE_GROUP_OUTPUT) {
            TarnNode *freed = tarn_graph_change(graph, node->id);
            freed->parent = outer;
            freed->placed = false;
            freed->position[0] = freed->position[1] = 0;
        }
    }
    tarn_edit_remove_node(graph, group, true); /* and with it the ports, whose wires are bridged */
}
