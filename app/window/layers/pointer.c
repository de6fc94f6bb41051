/* What the pointer does in the list: selecting, and dragging to reorder. */
#include "app/window/layers/panel.h"

#include "app/window/layers/sources.h"
#include "app/window/widgets.h"
#include "core/build/materials.h"

#include <math.h>

/* The line at a height in the list, and how far down it that is, from 0 to 1. */
static const LayerLine *line_at(const TarnLayerPanel *self, double y, double *down)
{
    for (guint i = 0; i < self->lines->len; i++) {
        const LayerLine *line = self->lines->pdata[i];
        graphene_rect_t bounds;
        if (gtk_widget_compute_bounds(line->widget, self->list, &bounds) &&
            (y < bounds.origin.y + bounds.size.height || i + 1 == self->lines->len)) {
            *down = (y - bounds.origin.y) / bounds.size.height;
            return line;
        }
    }
    return NULL;
}

static void mark(TarnLayerPanel *self, GtkWidget *widget, const char *class)
{
    static const char *const classes[] = {"drop-above", "drop-below", "drop-into"};
    for (size_t i = 0; self->marked && i < G_N_ELEMENTS(classes); i++)
        gtk_widget_remove_css_class(self->marked, classes[i]);
    self->marked = widget ? tarn_styled(widget, class) : NULL;
}

void layer_panel_move_material(TarnLayerPanel *self, const char *id, int places_up)
{
    TarnEdit edit = tarn_session_edit(self->session, _("Reorder materials"));
    for (int step = 0; step < abs(places_up); step++)
        tarn_edit_move_material(edit.graph, id, places_up > 0 ? 1 : -1);
    tarn_edit_finish(&edit);
}

static bool drags_material(const TarnLayerPanel *self)
{
    const TarnNode *node = tarn_graph_find(self->session->graph, self->dragged);
    return node && tarn_node_is_raster(node, TARN_RASTER_MATERIAL);
}

/* A material takes the place of the one that it is dropped on. Marks that, and returns how far up
 * it is. */
static int find_material_landing(TarnLayerPanel *self, GtkGestureDrag *gesture)
{
    double start_y = 0;
    double offset_y = 0;
    double down = 0;
    gtk_gesture_drag_get_start_point(gesture, NULL, &start_y);
    gtk_gesture_drag_get_offset(gesture, NULL, &offset_y);
    const LayerLine *line = line_at(self, start_y + offset_y, &down);
    const TarnRow *row = line ? tarn_layers_row(self->session->layers, line->id) : NULL;
    const char *other = row ? tarn_row_root(row)->node->id : self->dragged;
    g_autoptr(TarnMaterials) materials = tarn_materials_new(self->session->graph, NULL);
    int from = tarn_materials_index(materials, self->dragged);
    int to = tarn_materials_index(materials, other);
    int places_up = from > 0 && to >= 0 ? MAX(to, 1) - from : 0;
    mark(self, places_up ? layer_panel_line(self, other)->widget : NULL, "drop-into");
    return places_up;
}

/* Where a row would land, which it also marks. */
static bool find_landing(TarnLayerPanel *self, GtkGestureDrag *gesture, TarnSlot *slot)
{
    double start[2];
    double offset[2];
    double down = 0;
    gtk_gesture_drag_get_start_point(gesture, &start[0], &start[1]);
    gtk_gesture_drag_get_offset(gesture, &offset[0], &offset[1]);
    const LayerLine *line =
        self->dragged && fabs(offset[1]) > 8 ? line_at(self, start[1] + offset[1], &down) : NULL;
    const TarnRow *row = line ? tarn_layers_row(self->session->layers, line->id) : NULL;
    GtkWidget *under =
        gtk_widget_pick(self->list, start[0] + offset[0], start[1] + offset[1], GTK_PICK_DEFAULT);
    if (!row) {
        mark(self, NULL, NULL);
    } else if (line->mask && under &&
               (under == line->mask || gtk_widget_is_ancestor(under, line->mask))) {
        *slot = (TarnSlot){line->id, "mask"};
        mark(self, line->mask, "drop-into");
    } else if (tarn_node_is_folder(row->node) && down > 0.25 && down < 0.75) {
        *slot = (TarnSlot){line->id, TARN_FOLDER_PORT};
        mark(self, line->widget, "drop-into");
    } else {
        bool below = down >= 0.5 || tarn_node_has_role(row->node, TARN_ROLE_RASTER);
        *slot = below ? (TarnSlot){line->id, "in"} : tarn_row_slot(row);
        mark(self, line->widget, below ? "drop-below" : "drop-above");
    }
    return row != NULL;
}

static void on_drag_begin(GtkGestureDrag *gesture, double x, double y, TarnLayerPanel *self)
{
    double down = 0;
    const LayerLine *line = line_at(self, y, &down);
    GtkWidget *under = gtk_widget_pick(self->list, x, y, GTK_PICK_DEFAULT);
    self->dragged = NULL;
    if (under && (gtk_widget_get_ancestor(under, GTK_TYPE_BUTTON) ||
                  gtk_widget_get_ancestor(under, GTK_TYPE_MENU_BUTTON) ||
                  (line && line->opacity && gtk_widget_is_ancestor(under, line->opacity))))
        return;
    gtk_widget_grab_focus(self->keys);
    self->dragged = line && down <= 1 ? line->id : NULL;
    self->selects_by_pointer = true;
    if (self->dragged && tarn_modifiers(gesture))
        tarn_session_toggle_selected(self->session, self->dragged);
    else
        tarn_session_select(self->session, self->dragged);
    self->selects_by_pointer = false;
}

static void on_drag_update(GtkGestureDrag *gesture, double dx, double dy, TarnLayerPanel *self)
{
    TarnSlot slot;
    double x = 0;
    double y = 0;
    gtk_gesture_drag_get_start_point(gesture, &x, &y);
    if (drags_material(self) ? find_material_landing(self, gesture) != 0
                             : find_landing(self, gesture, &slot))
        gtk_adjustment_clamp_page(
            gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scrolled)), y + dy - 6,
            y + dy + 6);
}

static void on_drag_end(GtkGestureDrag *gesture, double dx, double dy, TarnLayerPanel *self)
{
    TarnSlot slot;
    int places_up = drags_material(self) ? find_material_landing(self, gesture) : 0;
    bool landed = !drags_material(self) && find_landing(self, gesture, &slot);
    mark(self, NULL, NULL);
    if (places_up)
        layer_panel_move_material(self, self->dragged, places_up);
    if (!landed)
        return;
    TarnEdit edit = tarn_session_edit(self->session, _("Move a layer"));
    tarn_layers_move(edit.graph, self->dragged, slot, &edit.error);
    tarn_edit_finish(&edit);
}

static void on_secondary_click(TarnLayerPanel *self, int presses, double x, double y)
{
    double down = 0;
    const LayerLine *line = line_at(self, y, &down);
    self->selects_by_pointer = true;
    if (line && !tarn_session_is_selected(self->session, line->id))
        tarn_session_select(self->session, line->id);
    self->selects_by_pointer = false;
    tarn_pop_up(
        tarn_popover(tarn_commands_menu(self->list, tarn_layer_commands, self, line != NULL)),
        self->list, x, y);
}

void layer_panel_add_pointer_input(TarnLayerPanel *self)
{
    GtkEventController *drag = tarn_add_controller(self->list, gtk_gesture_drag_new());
    g_signal_connect(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
    g_signal_connect(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    g_signal_connect(drag, "drag-end", G_CALLBACK(on_drag_end), self);
    GtkEventController *click = tarn_add_controller(self->list, gtk_gesture_click_new());
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), GDK_BUTTON_SECONDARY);
    on(click, "released", on_secondary_click, self);
}
