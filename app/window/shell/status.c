/* The status bar: what lies under the pointer, and what the evaluator is doing. */
#include "app/window/shell/window.h"

#include "app/window/widgets.h"

typedef struct {
    TarnWindow *window;
    GtkWidget *facts, *activity, *progress, *working, *retry;
    const char *busy_node;
    guint timer;
} Status;

static void show_facts(Status *self)
{
    const TarnSession *session = self->window->session;
    if (!session->evaluator || !session->device_name || !session->scene)
        return;
    TarnEvaluatorStatus status = tarn_evaluator_status(session->evaluator);
    g_autofree char *time = tarn_format_time(session->latency_ms);
    g_autofree char *text = g_strdup_printf(
        _("%s   %.0f of %.0f MiB   %d × %d in %s"), session->device_name,
        (double)(status.used_bytes >> 20), (double)(status.budget_bytes >> 20),
        session->scene->height->grid.width, session->scene->height->grid.height, time);
    gtk_label_set_text(GTK_LABEL(self->facts), text);
}

static const char *activity_of(const TarnSession *session, const TarnEvaluatorStatus *status)
{
    if (status->build_waits)
        return _("Waiting for another build of the same folder");
    const TarnNode *node = tarn_graph_find(session->graph, status->node);
    return status->building ? _("Building") : node ? tarn_node_title(node) : "";
}

static gboolean poll_evaluator(void *data)
{
    Status *self = data;
    const TarnSession *session = self->window->session;
    TarnEvaluatorStatus status =
        session->evaluator ? tarn_evaluator_status(session->evaluator) : (TarnEvaluatorStatus){0};
    bool busy = status.building || status.previewing;
    if (!session->evaluator || !busy)
        self->timer = 0;
    if (!session->evaluator)
        return G_SOURCE_REMOVE;
    gtk_label_set_text(GTK_LABEL(self->activity), activity_of(session, &status));
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(self->progress),
                                  status.building ? status.build_fraction : status.fraction);
    gtk_widget_set_child_visible(self->working, busy);
    if (self->busy_node != status.node)
        gtk_widget_queue_draw(self->window->canvas->area);
    self->busy_node = status.node;
    show_facts(self);
    return busy;
}

static void on_work_started(Status *self)
{
    if (!self->timer)
        self->timer = g_timeout_add(300, poll_evaluator, self);
}

static void on_cancel(Status *self)
{
    tarn_evaluator_cancel(self->window->session->evaluator);
}

static void on_retry(Status *self)
{
    TarnSession *session = self->window->session;
    if (tarn_evaluator_status(session->evaluator).building)
        tarn_session_refresh(session);
    else
        tarn_session_restart_evaluator(session);
}

static void on_scene_changed(Status *self)
{
    gtk_widget_set_visible(self->retry, self->window->session->failure != NULL);
    show_facts(self);
}

static void clear_status(void *data)
{
    g_clear_handle_id(&((Status *)data)->timer, g_source_remove);
}

GtkWidget *tarn_status_bar_new(TarnWindow *window)
{
    Status *self = tarn_session_own(window->session, sizeof *self, clear_status);
    *self =
        (Status){window, tarn_label("", "dim-label numeric"), tarn_label("", NULL),
                 tarn_named(g_object_new(GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER, NULL),
                            _("Progress"))};
    GtkWidget *cancel = tarn_icon_button("process-stop-symbolic", _("Cancel"), NULL);
    on(cancel, "clicked", on_cancel, self);
    self->working = tarn_row(8, self->activity, self->progress, cancel, NULL);
    self->retry =
        tarn_styled(g_object_new(GTK_TYPE_BUTTON, "label", _("Try again"), "visible", FALSE, NULL),
                    "suggested-action");
    on(self->retry, "clicked", on_retry, self);
    tarn_session_listen(window->session, "work-started", on_work_started, self);
    tarn_session_listen(window->session, "scene-changed", on_scene_changed, self);
    GtkWidget *bar = tarn_row(16, tarn_expanding(window->viewport->readout), self->working,
                              self->retry, self->facts, NULL);
    gtk_widget_set_child_visible(self->working, FALSE);
    return tarn_styled(bar, "status dense");
}
