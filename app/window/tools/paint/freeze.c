#include "app/window/tools/paint/freeze.h"

#include "app/window/widgets.h"
#include "core/paint/freeze.h"

enum { MOST_SAMPLES = 4097, MOST_TRIES = 3 };

typedef struct {
    TarnGraph *graph;
    TarnPortName port;
    int tries;
} Freezing;

static void begin(TarnSession *session, Freezing freezing);

static void free_freezing(void *data)
{
    tarn_graph_unref(((Freezing *)data)->graph);
    g_free(data);
}

static void compute(GTask *task, TarnEngine *engine, TarnShelf *shelf, const TarnRequest *options)
{
    const Freezing *self = g_task_get_task_data(task);
    const TarnWorld *world = &self->graph->world;
    TarnGrid grid = tarn_world_sized(world, MIN(tarn_grid_longer(world->samples), MOST_SAMPLES));
    GError *error = NULL;
    TarnNode *frozen = tarn_freeze_compute(self->graph, self->port, grid,
                                           (const char *[]){"paint", "paint_colour"}, engine, shelf,
                                           options, &error);
    if (frozen)
        g_task_return_pointer(task, frozen, (GDestroyNotify)tarn_node_unref);
    else
        g_task_return_error(task, error);
}

static void on_computed(GObject *source, GAsyncResult *result, void *data)
{
    TarnSession *session = TARN_SESSION(source);
    const Freezing *self = g_task_get_task_data(G_TASK(result));
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnNode) frozen = g_task_propagate_pointer(G_TASK(result), &error);
    if (!session->document || !session->evaluator)
        return;
    /* Any new wish cancels an errand, even one that only turns the sun. */
    bool cancelled = error && !g_error_matches(error, TARN_ERROR, TARN_ERROR_FAILED);
    if (session->graph != self->graph) {
        tarn_session_notify(session, _("Nothing was frozen, since the project changed meanwhile."));
    } else if (cancelled && self->tries < MOST_TRIES) {
        begin(session, *self);
    } else if (error) {
        tarn_session_notify(session, _("Nothing was frozen. %s"), error->message);
    } else {
        TarnEdit edit = tarn_session_edit(session, _("Freeze into paint"));
        const char *id = tarn_edit_add_frozen(edit.graph, self->port, frozen, &edit.error);
        tarn_edit_finish_and_select(&edit, id);
    }
}

static void begin(TarnSession *session, Freezing freezing)
{
    g_autoptr(GTask) task = g_task_new(session, NULL, on_computed, NULL);
    freezing.graph = tarn_graph_ref(session->graph);
    freezing.tries++;
    g_task_set_task_data(task, g_memdup2(&freezing, sizeof freezing), free_freezing);
    tarn_evaluator_run_errand(session->evaluator, compute, task);
}

static TarnPortName viewed_port(const TarnSession *session)
{
    return (TarnPortName){tarn_session_result_of(session, tarn_session_active(session)->id),
                          session->output};
}

static void freeze(TarnSession *session)
{
    tarn_session_notify(session, _("Computing the result to freeze…"));
    begin(session, (Freezing){.port = viewed_port(session)});
}

void tarn_freezing_add(TarnSession *session, GtkWidget *title)
{
    if (!tarn_port_can_freeze(session->graph, viewed_port(session)))
        return;
    GtkWidget *button =
        tarn_icon_button("applications-graphics-symbolic",
                         _("Freeze the result into a paint layer, to change it by hand"), NULL);
    gtk_widget_set_name(button, "freeze-result");
    on(button, "clicked", freeze, session);
    tarn_append(title, button);
}
