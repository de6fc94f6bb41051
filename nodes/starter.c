/* The graphs that new projects begin with. */
#include "nodes/nodes.h"

#include "core/graph/edit.h"

TarnGraph *tarn_project_with(const char *type, const char *id)
{
    TarnGraph *graph = tarn_graph_new();
    tarn_edit_add_node(graph, type, id, NULL);
    tarn_edit_add_node(graph, "output", "height", NULL);
    tarn_edit_set_param(graph, "height", "role", g_variant_new_string("height"), NULL);
    tarn_edit_connect(graph, id, NULL, "height", "in", NULL);
    return graph;
}

TarnGraph *tarn_project_starter(void)
{
    return tarn_project_with("noise", "base");
}
