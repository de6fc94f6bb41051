/* The build's size: a number to type, and a menu of the usual sizes that the target takes. */
#include "app/window/build/build.h"

#include "app/window/widgets.h"
#include "core/build/target.h"

typedef struct {
    TarnSession *session;
    GtkWidget *entry;
    int shown;
} Size;

void tarn_build_set_size(TarnSession *session, int size)
{
    const TarnNode *profile = tarn_graph_current_profile(session->graph);
    TarnEdit edit = tarn_session_edit(session, _("Change the build's size"));
    tarn_edit_set_param(edit.graph, profile->id, "size", size ? tarn_value_number(size) : NULL,
                        &edit.error);
    tarn_edit_set_param(edit.graph, profile->id, "size_north", NULL, NULL);
    tarn_edit_finish(&edit);
}

static void show(Size *self)
{
    const TarnNode *profile = tarn_graph_current_profile(self->session->graph);
    int size = profile ? tarn_profile_size(profile, &self->session->graph->world) : 0;
    g_autofree char *text = g_strdup_printf("%d", size);
    if (size != self->shown)
        gtk_editable_set_text(GTK_EDITABLE(self->entry), text);
    self->shown = size;
}

static void commit(Size *self)
{
    const TarnNode *profile =
        self->session->document ? tarn_graph_current_profile(self->session->graph) : NULL;
    g_autofree char *typed = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->entry))));
    gint64 size = 0;
    if (!profile)
        return;
    if (!g_ascii_string_to_signed(typed, 10, TARN_MIN_SAMPLES, TARN_MAX_SAMPLES, &size, NULL))
        tarn_session_notify(self->session, _("The size must be a whole number from %d to %d."),
                            TARN_MIN_SAMPLES, TARN_MAX_SAMPLES);
    else if (size != self->shown)
        tarn_session_set_param(self->session, profile->id, tarn_type_param(profile->type, "size"),
                               tarn_value_number((double)size));
    self->shown = -1;
    show(self);
}

static void on_chosen(void *session, const char *size)
{
    tarn_build_set_size(session, (int)g_ascii_strtoll(size, NULL, 10));
}

static GtkWidget *list_sizes(void *data)
{
    TarnSession *session = data;
    const TarnNode *profile = tarn_graph_current_profile(session->graph);
    GtkWidget *menu =
        tarn_column(0, tarn_menu_item(_("The world's own"), on_chosen, session, "0"), NULL);
    for (int steps = 256, last = 0; steps < TARN_MAX_SAMPLES; steps *= 2) {
        int size = tarn_target_best_size(profile, &session->graph->world, steps + 1);
        g_autofree char *text = g_strdup_printf("%d", size);
        if (size > last)
            tarn_append(menu, tarn_menu_item(text, on_chosen, session, text));
        last = size;
    }
    return menu;
}

GtkWidget *tarn_build_size_new(TarnSession *session)
{
    Size *self = g_new(Size, 1);
    *self = (Size){session,
                   tarn_named(tarn_expanding(gtk_entry_new()), _("Samples on the longer side"))};
    g_object_set_data_full(G_OBJECT(self->entry), "size", self, g_free);
    on(self->entry, "activate", commit, self);
    on(tarn_add_controller(self->entry, gtk_event_controller_focus_new()), "leave", commit, self);
    tarn_session_listen_while(session, "graph-changed", show, self, self->entry);
    show(self);
    return tarn_row(2, self->entry,
                    tarn_menu_button("pan-down-symbolic", NULL, _("Sizes that the target takes"),
                                     list_sizes, session),
                    NULL);
}
