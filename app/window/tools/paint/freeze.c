#include "app/window/tools/paint/freeze.h"

#include "app/window/tools/errand.h"
#include "app/window/widgets.h"
#include "core/paint/freeze.h"

enum { MOST_SAMPLES = 4097, MOST_TRIES = 3 };

static void *compute(const Errand *errand, GError **error)
{
    const TarnWorld *world = &errand->graph->world;
    TarnGrid grid = tarn_world_sized(world, MIN(tarn_grid_longer(world->samples), MOST_SAMPLES));
    return tarn_freeze_compute(errand->graph, errand->port, grid,
                               (const char *[]){"paint", "paint_colour"}, errand->engine,
                               errand->shelf, errand->options, error);
}

static void on_computed(Errand *errand)
{
    TarnSession *session = errand->session;
    if (session->graph != errand->graph) {
        tarn_session_notify(session, _("Nothing was frozen, since the project changed meanwhile."));
    } else if (errand->interrupted && errand->tries < MOST_TRIES) {
        tarn_errand_start(errand);
    } else if (errand->error) {
        tarn_session_notify(session, _("Nothing was frozen. %s"), errand->error->message);
    } else {
        TarnEdit edit = tarn_session_edit(session, _("Freeze into paint"));
        const char *id =
            tarn_edit_add_frozen(edit.graph, errand->port, errand->result, &edit.error);
        tarn_edit_finish_and_select(&edit, id);
    }
}

static TarnPortName viewed_port(const TarnSession *session)
{
    return (TarnPortName){tarn_session_result_of(session, tarn_session_active(session)->id),
                          session->output};
}

static void freeze(TarnSession *session)
{
    static const ErrandType freezing = {compute, (GDestroyNotify)tarn_node_unref, on_computed};
    tarn_session_notify(session, _("Computing the result to freeze…"));
    tarn_errand_start(&(Errand){&freezing, session, .port = viewed_port(session)});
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
