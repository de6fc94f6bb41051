#include "app/window/inspector/inspector.h"

#include "app/window/widgets.h"

typedef struct {
    TarnSession *session;
    const char *id;
    GtkWidget *box;
    TarnKey shown;
} Notes;

static void on_cure(GtkButton *button, const Notes *self)
{
    GVariant *values = g_object_get_data(G_OBJECT(button), "cure");
    g_autofree char *label = g_strdup(gtk_button_get_label(button));
    TarnEdit edit = tarn_session_edit(self->session, label);
    for (size_t i = 0; i < tarn_value_length(values) && !edit.error; i++) {
        const char *key = NULL;
        GVariant *value = tarn_object_entry(values, i, &key);
        tarn_edit_set_param(edit.graph, self->id, key, value, &edit.error);
    }
    tarn_edit_finish(&edit);
}

static GtkWidget *make_note(Notes *self, const TarnNote *note)
{
    GtkWidget *box = tarn_styled(tarn_column(6, tarn_paragraph(note->text, "caption"), NULL),
                                 note->warning ? "note caution" : "note");
    if (note->cure) {
        GtkWidget *button = gtk_button_new_with_label(_(note->cure_label));
        g_object_set_data_full(G_OBJECT(button), "cure", g_variant_ref(note->cure),
                               (GDestroyNotify)g_variant_unref);
        gtk_widget_set_focus_on_click(button, FALSE); /* it goes, and an entry would get the keys */
        g_signal_connect(button, "clicked", G_CALLBACK(on_cure), self);
        tarn_append(box, button);
    }
    return box;
}

/* Not during a drag, when a note that comes or goes would move the slider from under the hand. */
static void show_notes(Notes *self)
{
    const GArray *notes = g_hash_table_lookup(self->session->notes, self->id);
    TarnKey key = {0};
    for (guint i = 0; notes && i < notes->len; i++)
        key = tarn_key_add_text(key, g_array_index(notes, TarnNote, i).text);
    if (tarn_key_equal(&key, &self->shown) || self->session->wish.dragging)
        return;
    self->shown = key;
    tarn_box_clear(self->box);
    for (guint i = 0; notes && i < notes->len; i++)
        tarn_append(self->box, make_note(self, &g_array_index(notes, TarnNote, i)));
    gtk_widget_set_visible(self->box, notes != NULL);
}

GtkWidget *tarn_notes_panel_new(TarnSession *session, const char *id)
{
    Notes *self = g_new(Notes, 1);
    *self = (Notes){session, id, tarn_column(4, NULL)};
    gtk_widget_set_visible(self->box, FALSE);
    g_object_set_data_full(G_OBJECT(self->box), "notes", self, g_free);
    tarn_session_listen_while(session, "results-changed", show_notes, self, self->box);
    tarn_session_listen_while(session, "graph-changed", show_notes, self, self->box);
    show_notes(self);
    return self->box;
}
