/* The evaluator's thread reads the box, and the result becomes one edit. */
#include "app/window/tools/objects/placer.h"

#include "core/objects/capture.h"

typedef struct {
    TarnGraph *graph;
    const char *layer;
    TarnBox box;
} Order;

static void free_order(void *order)
{
    tarn_graph_unref(((Order *)order)->graph);
    g_free(order);
}

static void take(GTask *task, TarnEngine *engine, TarnShelf *shelf, const TarnRequest *options)
{
    const Order *order = g_task_get_task_data(task);
    GError *error = NULL;
    TarnCapture *capture =
        tarn_capture_take(engine, shelf, order->graph, order->layer, order->box, options, &error);
    if (capture)
        g_task_return_pointer(task, capture, (GDestroyNotify)tarn_capture_free);
    else
        g_task_return_error(task, error);
}

static void on_taken(GObject *source, GAsyncResult *result, void *data)
{
    if (g_cancellable_is_cancelled(g_task_get_cancellable(G_TASK(result))))
        return; /* the layer was left, or the window is gone */
    Placer *self = data;
    TarnSession *session = self->tool.session;
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnCapture) capture = g_task_propagate_pointer(G_TASK(result), &error);
    g_clear_object(&self->capturing);
    if (g_error_matches(error, TARN_ERROR, TARN_ERROR_CANCELLED) && session->evaluator) {
        placer_capture(self); /* a preview came between */
        return;
    }
    if (!capture) {
        tarn_session_notify(session, "%s", error->message);
        placer_changed(self);
        return;
    }
    self->mode = PLACER_SELECT;
    TarnEdit edit = tarn_session_edit(session, _("Capture ground"));
    const char *asset = tarn_edit_add_capture(edit.graph, capture, self->selection, &edit.error);
    if (asset) {
        g_variant_unref(self->chosen);
        self->chosen =
            g_variant_ref_sink(tarn_object_with(NULL, "prefab", g_variant_new_string(asset)));
        tarn_session_notify(session, _("Captured as “%s”. Drag it, or place more of it."),
                            tarn_node_title(tarn_graph_find(edit.graph, asset)));
    }
    placer_finish(self, &edit);
}

void placer_capture(Placer *self)
{
    TarnSession *session = self->tool.session;
    self->capturing = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(NULL, self->capturing, on_taken, self);
    Order order = {tarn_graph_ref(session->graph), self->node, self->box};
    g_task_set_task_data(task, g_memdup2(&order, sizeof order), free_order);
    tarn_evaluator_run_errand(session->evaluator, take, task);
}

void placer_stop_capturing(Placer *self)
{
    g_cancellable_cancel(self->capturing);
    g_clear_object(&self->capturing);
}
