/* Wiring without wires: what lets every input be fed from the layer view, or from the keyboard. */
#include "app/window/inspector/inspector.h"

#include "app/window/layers/adding.h"
#include "app/window/widgets.h"

typedef struct {
    TarnSession *session;
    TarnSlot slot;
    GtkWidget *button;
} Input;

static void on_disconnect(void *data, const char *text)
{
    const Input *self = data;
    TarnEdit edit = tarn_session_edit(self->session, _("Disconnect"));
    tarn_edit_disconnect(edit.graph, self->slot.reader, self->slot.port);
    tarn_edit_finish(&edit);
}

static void on_new_layer(void *data, const char *text)
{
    const Input *self = data;
    tarn_show_gallery(self->session, self->button, self->slot);
}

static void on_existing(void *data, const char *text)
{
    const Input *self = data;
    tarn_show_sources(self->session, self->button, self->slot, false);
}

static void on_go(void *data, const char *id)
{
    tarn_session_select(((Input *)data)->session, id);
}

static GtkWidget *list_options(void *data)
{
    const Input *self = data;
    const TarnLink *link =
        tarn_node_link(tarn_graph_find(self->session->graph, self->slot.reader), self->slot.port);
    GtkWidget *menu =
        tarn_column(0, tarn_menu_item(_("Read a raster or a layer…"), on_existing, data, NULL),
                    tarn_menu_item(_("Add a new layer here…"), on_new_layer, data, NULL), NULL);
    if (link && tarn_graph_find(self->session->graph, link->from))
        tarn_append(menu, tarn_menu_item(_("Go to its source"), on_go, data,
                                         tarn_graph_true_source(self->session->graph, *link).from));
    if (link)
        tarn_append(menu, tarn_menu_item(_("Disconnect"), on_disconnect, data, NULL));
    return menu;
}

GtkWidget *tarn_input_row_new(TarnSession *session, const TarnNode *node, const char *port,
                              const char *label)
{
    const TarnPort *input = tarn_type_input(node->type, port);
    const TarnLink *link = tarn_node_link(node, port);
    g_autofree char *own = tarn_input_label(node, port);
    Input *self = g_new(Input, 1);
    *self = (Input){session,
                    {node->id, g_intern_string(port)},
                    tarn_choice_button(label ? label : own, list_options, self)};
    g_autofree char *source = link ? tarn_source_label(session->graph, *link) : NULL;
    tarn_choice_button_show(self->button, source ? source : "—");
    GtkWidget *row =
        tarn_row(6, tarn_field_label(label ? label : own, input ? _(input->help) : NULL),
                 tarn_expanding(self->button), NULL);
    g_object_set_data_full(G_OBJECT(row), "input", self, g_free);
    return row;
}
