/* The list of materials, top first, in the inspector of any one of them. */
#include "app/window/tools/tool.h"

#include "app/window/widgets.h"
#include "core/build/materials.h"

typedef struct {
    Tool tool;
    TarnKey shown;
} Panel;

static bool serves(const TarnNode *node)
{
    return tarn_node_is_raster(node, TARN_RASTER_MATERIAL);
}

static const char *id_of(void *widget)
{
    return g_object_get_data(widget, "material");
}

/* Calls function with the session and the widget, which knows its material. */
static GtkWidget *for_material(GtkWidget *widget, const char *signal, GCallback function,
                               TarnSession *session, const char *id)
{
    g_object_set_data(G_OBJECT(widget), "material", (char *)id);
    g_signal_connect_swapped(widget, signal, function, session);
    return widget;
}

static void move(TarnSession *session, const char *id, int by)
{
    TarnEdit edit = tarn_session_edit(session, _("Reorder materials"));
    tarn_edit_move_material(edit.graph, id, by);
    tarn_edit_finish(&edit);
}

static void on_raise(TarnSession *session, GtkWidget *button)
{
    move(session, id_of(button), 1);
}

static void on_lower(TarnSession *session, GtkWidget *button)
{
    move(session, id_of(button), -1);
}

static bool is_solo(const TarnSession *session, const char *id)
{
    return session->solo && session->pin.node == id;
}

static void on_solo(TarnSession *session, GtkWidget *button)
{
    tarn_session_pin(session, is_solo(session, id_of(button)) ? NULL : id_of(button), true);
}

static void on_colour(TarnSession *session, GtkColorChooser *chooser)
{
    GdkRGBA rgba;
    gtk_color_chooser_get_rgba(chooser, &rgba);
    const TarnNode *node = tarn_graph_find(session->graph, id_of(chooser));
    if (node)
        tarn_session_set_param(session, node->id, tarn_type_param(node->type, "colour"),
                               tarn_colour_value((float[]){rgba.red, rgba.green, rgba.blue}));
}

static void on_select(TarnSession *session, GtkWidget *button)
{
    tarn_session_select(session, id_of(button));
}

static void on_name_base(TarnSession *session, GtkWidget *button)
{
    g_autoptr(TarnMaterials) materials = tarn_materials_new(session->graph, NULL);
    TarnEdit edit = tarn_session_edit(session, _("Add a base material"));
    const char *id = tarn_layers_add_raster(edit.graph, TARN_RASTER_MATERIAL);
    tarn_edit_rename_node(edit.graph, id, materials->at[0].name);
    tarn_edit_set_param(edit.graph, id, "base", g_variant_new_boolean(TRUE), NULL);
    tarn_edit_set_param(edit.graph, id, "colour", tarn_colour_value(materials->at[0].colour), NULL);
    tarn_edit_finish_and_select(&edit, id);
}

static GtkWidget *arrow(TarnSession *session, const char *id, bool up, bool possible)
{
    GtkWidget *button =
        up ? tarn_icon_button("go-up-symbolic", _("Cover the one above"), NULL)
           : tarn_icon_button("go-down-symbolic", _("Go beneath the one below"), NULL);
    gtk_widget_set_sensitive(button, possible);
    return for_material(button, "clicked", G_CALLBACK(up ? on_raise : on_lower), session, id);
}

static GtkWidget *row_for(TarnSession *session, const TarnMaterials *materials, int index)
{
    const TarnMaterial *material = &materials->at[index];
    const char *id = material->node ? material->node->id : NULL;
    GtkWidget *swatch =
        tarn_named(gtk_color_button_new_with_rgba(&(GdkRGBA){
                       material->colour[0], material->colour[1], material->colour[2], 1}),
                   _("Its colour in the viewport"));
    g_object_set(swatch, "show-editor", TRUE, "can-target", id != NULL, "can-focus", id != NULL,
                 NULL);
    GtkWidget *name =
        tarn_styled(g_object_new(GTK_TYPE_BUTTON, "hexpand", TRUE, "child",
                                 tarn_label(material->name, id ? NULL : "dim-label"), NULL),
                    "flat");
    tarn_set_class(name, "current", id && tarn_session_is_selected(session, id));
    GtkWidget *row = tarn_row(
        2, for_material(swatch, "color-set", G_CALLBACK(on_colour), session, id),
        for_material(name, "clicked", G_CALLBACK(id ? on_select : on_name_base), session, id),
        NULL);
    if (!id)
        tarn_named(name, _("It takes the rest. Click to give it a name and a colour."));
    if (index > 0) {
        tarn_append(row, arrow(session, id, true, index + 1 < materials->count));
        tarn_append(row, arrow(session, id, false, index > 1));
    }
    if (id) {
        GtkWidget *solo = tarn_named(tarn_styled(gtk_button_new_with_label(_("Solo")), "flat"),
                                     _("Show only this weight"));
        tarn_set_class(solo, "current", is_solo(session, id));
        tarn_append(row, for_material(solo, "clicked", G_CALLBACK(on_solo), session, id));
    }
    return row;
}

static void fill(GtkWidget *box)
{
    Panel *self = g_object_get_data(G_OBJECT(box), "panel");
    TarnSession *session = self->tool.session;
    g_autoptr(TarnMaterials) materials = tarn_materials_new(session->graph, NULL);
    TarnKey key = tarn_key_add_text((TarnKey){0}, session->solo ? session->pin.node : NULL);
    for (int i = 0; i < materials->count; i++)
        key = tarn_key_add(tarn_key_add_text(key, materials->at[i].name), materials->at[i].colour,
                           sizeof materials->at[i].colour);
    if (gtk_widget_get_first_child(box) && tarn_key_equal(&key, &self->shown))
        return;
    self->shown = key;
    tarn_box_clear(box);
    tarn_append(box, tarn_label(_("Upper materials cover lower ones"), "section"));
    for (int i = materials->count; i-- > 0;)
        tarn_append(box, row_for(session, materials, i));
}

static GtkWidget *make_panel(Tool *tool, const TarnNode *node)
{
    GtkWidget *box = tarn_styled(tarn_column(2, NULL), "table-row");
    g_object_set_data(G_OBJECT(box), "panel", tool);
    tarn_session_listen_while(tool->session, "graph-changed", fill, box, box);
    tarn_session_listen_while(tool->session, "selection-changed", fill, box, box);
    fill(box);
    return box;
}

const TarnNodeTool tarn_materials_tool = {serves, sizeof(Panel), .panel = make_panel};
