/* The viewport draws a town's houses and a road's bridges, but a build writes only outputs. */
#include "app/window/inspector/inspector.h"

#include "app/window/layers/adding.h"
#include "app/window/widgets.h"

typedef struct {
    TarnSession *session;
    TarnPortName port;
    GtkWidget *box;
} Offer;

static bool is_read(const TarnGraph *graph, TarnPortName port)
{
    const TarnNodeType *type = tarn_graph_find(graph, port.node)->type;
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *reader = tarn_graph_at(graph, i);
        for (guint k = 0; k < reader->links->len; k++) {
            const TarnLink *link = tarn_node_link_at(reader, k);
            if (link->from == port.node && tarn_type_output_index(type, link->from_port) ==
                                               tarn_type_output_index(type, port.port))
                return true;
        }
    }
    return false;
}

static void refresh(const Offer *self)
{
    const TarnSession *session = self->session;
    if (session->wish.dragging || !tarn_graph_find(session->graph, self->port.node))
        return;
    const TarnShapes *shapes =
        session->scene ? tarn_scene_shapes(session->scene, self->port) : NULL;
    gtk_widget_set_visible(self->box, shapes && shapes->instances->len &&
                                          !is_read(session->graph, self->port));
}

static void on_export(const Offer *self)
{
    TarnEdit edit = tarn_session_edit(self->session, _("Add a raster"));
    /* Not the node's own title, which a material may well want. */
    g_autofree char *name = g_strdup_printf(
        _("%s objects"), tarn_node_title(tarn_graph_find(edit.graph, self->port.node)));
    TarnSlot slot = tarn_add_named_raster(edit.graph, TARN_RASTER_SHAPES, name);
    tarn_edit_connect(edit.graph, self->port.node, self->port.port, slot.reader, slot.port,
                      &edit.error);
    tarn_edit_route_through_ports(edit.graph);
    tarn_edit_finish(&edit);
}

void tarn_exporting_add(TarnSession *session, GtkWidget *box)
{
    const TarnNode *node = tarn_session_active(session);
    const TarnPort *port = node->type->outputs;
    while (port && port->key && port->type != TARN_DATA_POINTS)
        port++;
    if (!port || !port->key)
        return;
    GtkWidget *button = tarn_named(gtk_button_new_with_label(_("Export them")),
                                   _("Add an output for these objects"));
    g_object_set(button, "name", "export-objects", "focus-on-click", FALSE, "valign",
                 GTK_ALIGN_CENTER, NULL);
    GtkWidget *words = tarn_paragraph(_("A build leaves out its objects."), "caption");
    Offer *self = g_new(Offer, 1);
    *self = (Offer){session,
                    {node->id, port->key},
                    tarn_styled(tarn_row(6, tarn_expanding(words), button, NULL), "note")};
    g_object_set_data_full(G_OBJECT(self->box), "offer", self, g_free);
    on(button, "clicked", on_export, self);
    tarn_session_listen_while(session, "results-changed", refresh, self, self->box);
    tarn_session_listen_while(session, "graph-changed", refresh, self, self->box);
    gtk_widget_set_visible(self->box, FALSE);
    refresh(self);
    tarn_append(box, self->box);
}
