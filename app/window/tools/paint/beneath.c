/* Keeps a copy of what lies beneath the active paint layer. The viewport's scene will not do: it
 * lags behind a stroke, and may show the layers above. */
#include "app/window/tools/paint/painter.h"

#include "core/paint/freeze.h"

enum { MOST_SAMPLES = 2049 };

typedef struct {
    TarnGraph *graph;
    const char *id;
    int size;
} Question;

static void free_question(void *data)
{
    tarn_graph_unref(((Question *)data)->graph);
    g_free(data);
}

static GPtrArray *compute_blurred(const Question *question, TarnPortName port, TarnGrid grid,
                                  TarnEngine *engine, TarnShelf *shelf, const TarnRequest *options,
                                  GError **error)
{
    g_autoptr(TarnGraph) graph = tarn_graph_copy(question->graph);
    const char *blur = tarn_edit_add_node(graph, "blur", NULL, NULL);
    TarnNode *node = tarn_graph_change(graph, blur);
    tarn_node_put_link(node, "in", port.node, port.port);
    tarn_node_put_param(
        node, "radius_m",
        tarn_node_value(tarn_graph_find(question->graph, question->id), "smoothing_m"));
    return tarn_grounds_compute(tarn_graph_seal(graph), (TarnPortName){blur}, grid, engine, shelf,
                                options, error);
}

static void compute(GTask *task, TarnEngine *engine, TarnShelf *shelf, const TarnRequest *options)
{
    const Question *question = g_task_get_task_data(task);
    const TarnNode *node = tarn_graph_find(question->graph, question->id);
    TarnPortName port = {tarn_node_link(node, "in")->from, tarn_node_link(node, "in")->from_port};
    TarnGrid grid = tarn_world_sized(&question->graph->world, MIN(question->size, MOST_SAMPLES));
    GError *error = NULL;
    g_autoptr(GPtrArray) planes =
        tarn_grounds_compute(question->graph, port, grid, engine, shelf, options, &error);
    GPtrArray *blurred = planes && tarn_type_param(node->type, "smoothing_m")
                             ? compute_blurred(question, port, grid, engine, shelf, options, &error)
                             : NULL;
    if (blurred)
        g_ptr_array_extend_and_steal(planes, blurred);
    if (!error)
        g_task_return_pointer(task, g_steal_pointer(&planes), (GDestroyNotify)g_ptr_array_unref);
    else
        g_task_return_error(task, error);
}

static void on_computed(GObject *session, GAsyncResult *result, void *data)
{
    Painter *self = data;
    const Question *question = g_task_get_task_data(G_TASK(result));
    g_autoptr(GError) error = NULL;
    GPtrArray *planes = g_task_propagate_pointer(G_TASK(result), &error);
    self->beneath.asking = false;
    if (error && !g_error_matches(error, TARN_ERROR, TARN_ERROR_FAILED))
        return; /* the next result or move of the pointer asks again */
    g_clear_pointer(&self->beneath.graph, tarn_graph_unref);
    g_clear_pointer(&self->beneath.planes, g_ptr_array_unref);
    self->beneath.graph = tarn_graph_ref(question->graph);
    self->beneath.id = question->id;
    self->beneath.size = question->size;
    self->beneath.planes = planes;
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
    TarnSession *session = self->tool.session;
    const TarnNode *node = session->document ? tarn_session_active(session) : NULL;
    if (!node || !tarn_node_is_painted(node) || !tarn_node_link(node, "in") ||
        !session->evaluator || self->beneath.asking || is_up_to_date(self))
        return;
    g_autoptr(GTask) task = g_task_new(session, NULL, on_computed, self);
    Question question = {tarn_graph_ref(session->graph), node->id, session->wish.size};
    g_task_set_task_data(task, g_memdup2(&question, sizeof question), free_question);
    self->beneath.asking = true;
    tarn_evaluator_run_errand(session->evaluator, compute, task);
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
