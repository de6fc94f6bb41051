/* The button that locks a node's result, and the panel of one that is locked. */
#include "app/window/inspector/inspector.h"

#include "app/window/widgets.h"
#include "core/eval/lock.h"

/* A group is locked at its first output. */
static const TarnNode *lockable(const TarnSession *session)
{
    const TarnNode *node = tarn_graph_find(
        session->graph, tarn_session_result_of(session, tarn_session_active(session)->id));
    return tarn_node_can_lock_result(node) ? node : NULL;
}

static void lock(TarnSession *session)
{
    session->wish.lock = lockable(session)->id;
    tarn_session_notify(session, _("Computing the result to lock…"));
    tarn_session_refresh(session);
}

static void unlock(TarnSession *session)
{
    TarnEdit edit = tarn_session_edit(session, _("Unlock a result"));
    tarn_edit_lock_result(edit.graph, lockable(session)->id, NULL);
    tarn_edit_finish(&edit);
}

static GtkWidget *clicking(GtkWidget *button, const char *name, void (*clicked)(TarnSession *),
                           TarnSession *session)
{
    gtk_widget_set_name(button, name);
    on(button, "clicked", clicked, session);
    return button;
}

void tarn_locking_add(TarnSession *session, GtkWidget *title, GtkWidget *box)
{
    const TarnNode *node = lockable(session);
    if (node && !tarn_node_has_locked_result(node))
        tarn_append(
            title,
            clicking(tarn_icon_button(
                         "weather-snow-symbolic",
                         _("Lock the result: store it in the project, the same on every machine"),
                         NULL),
                     "lock-result", lock, session));
    if (!node || !tarn_node_has_locked_result(node))
        return;
    GtkWidget *words =
        tarn_paragraph(tarn_type_locks_shapes(node->type)
                           ? _("Its paths and areas are locked. What it makes of them stays live.")
                           : _("Its result is locked. Only its blend, opacity and mask stay live."),
                       "caption");
    GtkWidget *buttons =
        tarn_row(4,
                 tarn_expanding(clicking(gtk_button_new_with_label(_("Lock again")), "lock-again",
                                         lock, session)),
                 tarn_expanding(clicking(gtk_button_new_with_label(_("Unlock")), "unlock-result",
                                         unlock, session)),
                 NULL);
    tarn_append(box, tarn_styled(tarn_column(6, words, buttons, NULL), "note"));
}
