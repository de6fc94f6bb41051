/* Above a raster import's parameters: how large it is on the ground, and fitting the world to it.
 */
#include "app/window/tools/import/import.h"

#include "app/window/widgets.h"
#include "nodes/files/raster_load.h"

typedef struct {
    Tool *tool;
    GtkWidget *extent, *sides[2], *fit;
    bool showing; /* so a field's change is not the user's */
} Panel;

static bool is_base(const TarnNode *node)
{
    return g_str_equal(node->type_key, "import") && !tarn_node_link(node, "in");
}

/* The world follows the file that its heights start from. Any other gets a size of its own. */
static void on_side_changed(GtkSpinButton *field, Panel *self)
{
    if (self->showing || !import_loaded(self->tool))
        return;
    TarnSession *session = self->tool->session;
    const TarnNode *node = tarn_session_active(session);
    const double *old_m = session->graph->world.size_m;
    int axis = GTK_WIDGET(field) == self->sides[1];
    double size_m[2];
    size_m[axis] = gtk_spin_button_get_value(field);
    size_m[!axis] = round(old_m[!axis] * size_m[axis] / old_m[axis] * 100) / 100;
    if (fabs(size_m[axis] - old_m[axis]) < 0.06) /* it only rounded what it showed */
        return;
    TarnEdit edit = tarn_session_edit(session, _("Change the extent"));
    if (is_base(node)) {
        tarn_edit_scale_world(edit.graph, size_m, &edit.error);
    } else {
        tarn_edit_set_param(edit.graph, node->id, "placement", g_variant_new_string("sized"), NULL);
        tarn_edit_set_param(edit.graph, node->id, axis ? "length_m" : "width_m",
                            tarn_value_number(size_m[axis]), &edit.error);
    }
    tarn_edit_finish(&edit);
}

static void on_fit(Panel *self)
{
    const TarnResource *loaded = import_loaded(self->tool);
    if (!loaded)
        return;
    const char *id = tarn_session_active(self->tool->session)->id;
    TarnEdit edit = tarn_session_edit(self->tool->session, _("Fit the world"));
    tarn_import_fit_world(edit.graph, id, loaded, &edit.error);
    tarn_edit_finish(&edit);
}

static void show(Panel *self)
{
    const TarnResource *loaded = import_loaded(self->tool);
    if (self->tool->session->wish.dragging)
        return;
    if (!loaded) {
        gtk_widget_set_visible(self->extent, FALSE);
        gtk_widget_set_visible(self->fit, FALSE);
        return;
    }
    const TarnPlacedRaster *placed = loaded->data;
    const TarnWorld *world = &self->tool->session->graph->world;
    const TarnNode *node = tarn_session_active(self->tool->session);
    TarnAdjustment adjustment = tarn_adjustment_of(node, world);
    TarnWorld own = placed->header->own_world;
    own.sea_level_m = world->sea_level_m;
    own.samples = world->samples;
    bool unsized = placed->frame.stretched && !placed->frame.sized;
    bool alike =
        unsized
            ? fabs(own.size_m[0] / own.size_m[1] * world->size_m[1] / world->size_m[0] - 1) < 0.01
            : tarn_world_equal(&own, world);
    bool cropped = tarn_adjustment_crops(&adjustment);
    gtk_button_set_label(GTK_BUTTON(self->fit),
                         cropped ? _("Fit the world to the crop") : _("Fit the world to the file"));
    gtk_widget_set_visible(self->fit, cropped || (!alike && !tarn_adjustment_moves(&adjustment)));
    gtk_widget_set_visible(self->extent, unsized);
    self->showing = true;
    for (int axis = 0; axis < 2; axis++)
        if (fabs(gtk_spin_button_get_value(GTK_SPIN_BUTTON(self->sides[axis])) -
                 world->size_m[axis]) > 0.05)
            gtk_spin_button_set_value(GTK_SPIN_BUTTON(self->sides[axis]), world->size_m[axis]);
    self->showing = false;
}

GtkWidget *import_panel_new(Tool *tool, const TarnNode *node)
{
    if (!tarn_type_param(node->type, "mosaic"))
        return NULL;
    Panel *self = g_new(Panel, 1);
    *self = (Panel){tool, tarn_column(4, NULL), .fit = gtk_button_new_with_label("")};
    const char *labels[] = {_("Width in m"), _("Length in m")};
    for (int axis = 0; axis < 2; axis++) {
        self->sides[axis] = tarn_number_entry(labels[axis], 1, 0.1, 1e8, 1);
        gtk_spin_button_set_increments(GTK_SPIN_BUTTON(self->sides[axis]), 100, 1000);
        g_signal_connect(self->sides[axis], "value-changed", G_CALLBACK(on_side_changed), self);
        tarn_append(
            self->extent,
            tarn_row(8,
                     tarn_field_label(labels[axis],
                                      _("The file does not say how large it is on the ground.")),
                     tarn_expanding(self->sides[axis]), NULL));
    }
    on(self->fit, "clicked", on_fit, self);
    GtkWidget *box = tarn_column(6, self->extent, self->fit, NULL);
    g_object_set_data_full(G_OBJECT(box), "panel", self, g_free);
    tarn_session_listen_while(tool->session, "results-changed", show, self, box);
    tarn_session_listen_while(tool->session, "graph-changed", show, self, box);
    show(self);
    return box;
}
