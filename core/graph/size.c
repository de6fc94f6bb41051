#include "core/graph/size.h"

bool tarn_check_node_count(size_t count, GError **error)
{
    return count <= TARN_MOST_NODES ||
           tarn_fail(error, _("A project may have %d nodes, and this has more. Split it."),
                     TARN_MOST_NODES);
}

bool tarn_check_member_count(const char *id, size_t count, GError **error)
{
    return count <= TARN_MOST_NODE_MEMBERS ||
           tarn_fail(error, _("The node %s has over %d parameters or wires. Remove some."), id,
                     TARN_MOST_NODE_MEMBERS);
}

/* A short ring of parents is only a fault of its nodes. */
static bool lies_too_deep(const TarnGraph *graph, const TarnNode *node)
{
    const TarnNode *passed[TARN_MOST_GROUP_DEPTH + 1];
    for (size_t depth = 0; depth < G_N_ELEMENTS(passed); depth++) {
        passed[depth] = node;
        if (!(node = tarn_graph_find(graph, node->parent)))
            return false;
    }
    for (size_t depth = 0; depth < G_N_ELEMENTS(passed); depth++)
        if (passed[depth] == node)
            return false;
    return true;
}

bool tarn_graph_check_size(const TarnGraph *graph, GError **error)
{
    if (!tarn_check_node_count(graph->nodes->len, error))
        return false;
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        size_t values = MAX(tarn_value_length(node->params), tarn_value_length(node->editor));
        if (!tarn_check_member_count(node->id, MAX(values, node->links->len), error))
            return false;
        if (lies_too_deep(graph, node))
            return tarn_fail(error, _("The node %s lies over %d groups deep. Ungroup some."),
                             node->id, TARN_MOST_GROUP_DEPTH);
    }
    return true;
}
