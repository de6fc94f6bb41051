/* Putting a network in a graph: into its node, or in place of one that finds or imports paths. */
#include "core/graph/edit.h"
#include "core/network/edit.h"

bool tarn_edit_set_network(TarnGraph *graph, const char *id, const TarnNetwork *network,
                           GError **error)
{
    static const char *const keys[] = {"points", "segments"};
    for (TarnNetworkTable table = TARN_POINTS; table <= TARN_SEGMENTS; table++) {
        const TarnNode *node = tarn_graph_require(graph, id, error);
        GVariant *rows = tarn_network_count(network, table) ? network->tables[table] : NULL;
        if (!node || (tarn_object_get(node->params, keys[table]) != rows &&
                      !tarn_edit_set_param(graph, id, keys[table], rows, error)))
            return false;
    }
    return true;
}

const char *tarn_node_editable_port(const TarnNode *node)
{
    int index = node && node->type ? tarn_type_output_index(node->type, "paths") : -1;
    return index >= 0 && node->type->outputs[index].type == TARN_DATA_PATHS &&
                   !tarn_node_holds_network(node)
               ? node->type->outputs[index].key
               : NULL;
}

static void copy_section(TarnNode *network, const TarnNode *old)
{
    /* A river's paths lie at the bottom of its water. */
    if (tarn_type_output_index(old->type, "water_depth") >= 0 &&
        !tarn_type_param(old->type, "wet")) {
        tarn_node_put_param(network, "wet", g_variant_new_boolean(TRUE));
        tarn_node_put_param(network, "path_at", g_variant_new_string("bottom"));
    }
    for (const TarnParam *param = network->type->params; param->key; param++) {
        const TarnParam *own = tarn_type_param(old->type, param->key);
        /* A search's grid is too coarse to follow the ground on. */
        if (!own || param->type == TARN_PARAM_TABLE || g_str_equal(param->key, "grid"))
            continue;
        GVariant *value = tarn_node_value(old, param->key);
        if (tarn_param_check(param, value, NULL) &&
            !tarn_value_equal(value, tarn_param_default(param)))
            tarn_node_put_param(network, param->key, value);
    }
}

/* Leaves the old node what the network has no use for. */
static void take_place(TarnNode *network, const TarnNode *old)
{
    network->ordinal = old->ordinal;
    /* An id that was made for the old type would show as the new one's title. */
    const char *title = tarn_node_title(old);
    network->name = title != old->id ? g_strdup(title) : NULL;
    network->parent = old->parent;
    network->placed = old->placed;
    network->position[0] = old->position[0];
    network->position[1] = old->position[1];
    network->link_order = old->link_order;
    for (guint i = 0; i < old->links->len; i++) {
        const TarnLink *link = tarn_node_link_at(old, i);
        if (tarn_type_input(network->type, link->port))
            tarn_node_put_link(network, link->port, link->from, link->from_port);
    }
}

/* Returns whether some wire now comes from spare, because the network lacks its port. */
static bool rewire(TarnGraph *graph, const TarnNode *old, const TarnNodeType *network,
                   const char *spare)
{
    bool needed = false;
    for (int i = 0; i < tarn_graph_count(graph); i++)
        for (guint k = 0; k < tarn_graph_at(graph, i)->links->len; k++) {
            TarnLink link = *tarn_node_link_at(tarn_graph_at(graph, i), k);
            const char *port = link.from_port ? link.from_port : old->type->outputs[0].key;
            int index = tarn_type_output_index(network, port);
            if (link.from != old->id || index == 0)
                continue;
            needed |= index < 0;
            tarn_node_put_link(tarn_graph_change(graph, tarn_graph_at(graph, i)->id), link.port,
                               index < 0 ? spare : old->id, port);
        }
    return needed;
}

static double limit_of(const TarnNode *node, const char *key)
{
    return tarn_type_param(node->type, key) ? tarn_node_number(node, key) : 0;
}

bool tarn_edit_make_editable(TarnGraph *graph, const char *id, const TarnShapes *paths,
                             const char *network_key, GError **error)
{
    if (!tarn_graph_require(graph, id, error))
        return false;
    g_autoptr(TarnNode) old = tarn_node_ref(tarn_graph_find(graph, id));
    if (!tarn_node_editable_port(old) || paths->features->len == 0)
        return tarn_fail(error, _("%s has no paths to edit yet."), tarn_node_title(old));
    const TarnNodeType *type = tarn_registry_find(network_key, 0);
    TarnNode *node = tarn_node_new(old->id, type->key, type->version);
    take_place(node, old);
    copy_section(node, old);
    const char *spare_id = tarn_edit_new_id(graph, old->type_key);
    bool spared = rewire(graph, old, node->type, spare_id);

    int index = tarn_graph_index(graph, id);
    tarn_node_unref(graph->nodes->pdata[index]);
    graph->nodes->pdata[index] = node;
    if (spared) {
        TarnNode *spare = tarn_node_clone(old);
        spare->id = spare_id;
        spare->placed = false;
        spare->link_order++;
        if (!tarn_graph_add(graph, spare, error))
            return false;
    }
    TarnFitLimits limits = {0.25, limit_of(old, "max_grade"), limit_of(old, "min_radius_m")};
    g_autoptr(TarnNetwork) network = tarn_network_from_paths(paths, &limits);
    return tarn_edit_set_network(graph, id, network, error);
}
