#include "app/window/tools/errand.h"

static void free_errand(void *data)
{
    Errand *self = data;
    tarn_graph_unref(self->graph);
    g_clear_pointer(&self->result, self->type->free_result);
    g_clear_error(&self->error);
    g_free(self);
}

static void run(GTask *task, TarnEngine *engine, TarnShelf *shelf, const TarnRequest *options)
{
    Errand *self = g_task_get_task_data(task);
    self->engine = engine;
    self->shelf = shelf;
    self->options = options;
    self->result = self->type->run(self, &self->error);
    self->interrupted = g_error_matches(self->error, TARN_ERROR, TARN_ERROR_CANCELLED);
    g_task_return_boolean(task, TRUE);
}

/* The task holds no reference to the session, whose last one must not go on the other thread. */
static void on_returned(GObject *source, GAsyncResult *result, void *data)
{
    g_autoptr(TarnSession) session = data;
    Errand *self = g_task_get_task_data(G_TASK(result));
    if (g_cancellable_is_cancelled(self->called_off) || !session->document || !session->evaluator)
        return;
    if (!g_task_propagate_boolean(G_TASK(result), self->error ? NULL : &self->error))
        self->interrupted = true;
    self->type->done(self);
}

void tarn_errand_start(const Errand *model)
{
    Errand *self = g_memdup2(model, sizeof *model);
    self->graph = tarn_graph_ref(self->session->graph);
    self->result = self->error = NULL;
    self->tries++;
    g_autoptr(GTask) task =
        g_task_new(NULL, self->called_off, on_returned, g_object_ref(self->session));
    g_task_set_task_data(task, self, free_errand);
    tarn_evaluator_run_errand(self->session->evaluator, run, task);
}
