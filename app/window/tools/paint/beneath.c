/* Keeps a copy of what lies beneath the active paint layer. The viewport's scene will not do: it
 * lags behind a stroke, and may show the layers above. */
#include "app/window/tools/paint/painter.h"

#include "app/window/tools/errand.h"
#include "core/paint/freeze.h"

enum { MOST_SAMPLES = 2049 };

static GPtrArray *compute_port(const Errand *errand, const TarnGraph *sealed, TarnPortName port,
                               GError **error)
{
    TarnGrid grid = tarn_world_sized(&sealed->world, MIN(errand->size, MOST_SAMPLES));
    return tarn_grounds_compute(sealed, port, grid, errand->engine, errand->shelf, errand->options,
                                error);
}

static GPtrArray *compute_blurred(const Errand *errand, const TarnNode *layer, GError **error)
{
    g_autoptr(TarnGraph) graph = tarn_graph_copy(errand->graph);
    const char *blur = tarn_edit_add_node(graph, "blur", NULL, NULL);
    const TarnLink *in = tarn_node_link(layer, "in");
    TarnNode *node = tarn_graph_change(graph, blur);
    tarn_node_put_link(node, "in", in->from, in->from_port);
    tarn_node_put_param(node, "radius_m", tarn_node_value(layer, "smoothing_m"));
    return compute_port(errand, tarn_graph_seal(graph), (TarnPortName){blur}, error);
}

static void *compute(const Errand *errand, GError **error)
{
    const TarnNode *layer = tarn_graph_find(errand->graph, errand->port.node);
    const TarnLink *in = tarn_node_link(layer, "in");
    g_autoptr(GPtrArray) planes =
        compute_port(errand, errand->graph, (TarnPortName){in->from, in->from_port}, error);
    if (planes && tarn_type_param(layer->type, "smoothing_m")) {
        GPtrArray *blurred = compute_blurred(errand, layer, error);
        if (!blurred)
            return NULL;
        g_ptr_array_extend_and_steal(planes, blurred);
    }
    return g_steal_pointer(&planes);
}

static void on_computed(Errand *errand)
{
    Painter *self = errand->owner;
    self->beneath.asking = false;
    if (errand->interrupted)
        return; /* the next result or move of the pointer asks again */
    g_clear_pointer(&self->beneath.graph, tarn_graph_unref);
    g_clear_pointer(&self->beneath.planes, g_ptr_array_unref);
    self->beneath.graph = tarn_graph_ref(errand->graph);
    self->beneath.id = errand->port.node;
    self->beneath.size = errand->size;
    self->beneath.planes = g_steal_pointer(&errand->result);
    painter_ask_beneath(self);
}

static bool is_of_active_node(const Painter *self)
{
    const TarnNode *node = tarn_session_active(self->tool.session);
    const TarnNode *then =
        self->beneath.id == node->id ? tarn_graph_find(self->beneath.graph, node->id) : NULL;
    const TarnLink *old = then ? tarn_node_link(then, "in") : NULL;
    const TarnLink *now = tarn_node_link(node, "in");
    return old && now && old->from == now->from && old->from_port == now->from_port &&
           tarn_world_equal(&self->beneath.graph->world, &self->tool.session->graph->world);
}

static bool is_up_to_date(const Painter *self)
{
    const TarnGraph *graph = self->tool.session->graph;
    bool same = is_of_active_node(self) && self->beneath.size == self->tool.session->wish.size;
    for (int i = 0; same && i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        const TarnNode *then = tarn_graph_find(self->beneath.graph, node->id);
        same = then == node ||
               (node->id == self->beneath.id && tarn_key_equal(&then->key, &node->key));
    }
    return same;
}

void painter_ask_beneath(Painter *self)
{
    static const ErrandType asking = {compute, (GDestroyNotify)g_ptr_array_unref, on_computed};
    TarnSession *session = self->tool.session;
    const TarnNode *node = tarn_tool_node(&self->tool);
    if (!node || !tarn_node_link(node, "in") || !session->evaluator || self->beneath.asking ||
        is_up_to_date(self))
        return;
    self->beneath.asking = true;
    tarn_errand_start(&(Errand){&asking, session, self, {node->id}, .size = session->wish.size});
}

bool painter_knows_beneath(const Painter *self)
{
    return !tarn_node_link(tarn_session_active(self->tool.session), "in") ||
           (self->beneath.planes && is_of_active_node(self));
}

TarnBeneath painter_beneath(const Painter *self)
{
    TarnBeneath beneath = {{NULL}};
    const GPtrArray *planes = is_of_active_node(self) ? self->beneath.planes : NULL;
    for (guint c = 0; planes && c < G_N_ELEMENTS(beneath.planes); c++)
        beneath.planes[c] = planes->pdata[planes->len > 2 ? c : 0];
    beneath.blurred = planes && planes->len == 2 ? planes->pdata[1] : NULL;
    return beneath;
}
