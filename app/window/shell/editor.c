/* The panels round the viewport: where they stand, and which has the keys. */
#include "app/window/shell/window.h"

#include "app/window/inspector/inspector.h"
#include "app/window/preferences.h"
#include "app/window/widgets.h"

void tarn_window_switch_view(TarnWindow *self)
{
    bool graph =
        g_strcmp0(gtk_stack_get_visible_child_name(GTK_STACK(self->views)), "graph") != 0 ||
        gtk_widget_get_visible(self->dock);
    gtk_stack_set_visible_child_name(GTK_STACK(self->views), graph ? "graph" : "layers");
    gtk_widget_grab_focus(graph ? self->canvas->area : self->layers->keys);
}

static void move_widget(GtkWidget *widget, GtkWidget *box)
{
    g_object_ref(widget);
    gtk_box_remove(GTK_BOX(gtk_widget_get_parent(widget)), widget);
    tarn_append(box, widget);
    g_object_unref(widget);
}

void tarn_window_toggle_dock(TarnWindow *self)
{
    bool docked = !gtk_widget_get_visible(self->dock);
    gtk_window_set_focus(self->window, NULL);
    gtk_stack_set_visible_child_name(GTK_STACK(self->views), docked ? "graph" : "layers");
    move_widget(self->layers->tools,
                docked ? gtk_widget_get_first_child(self->dock)
                       : gtk_stack_get_child_by_name(GTK_STACK(self->view_tools), "layers"));
    move_widget(self->layers->widget, docked ? self->dock : self->layers_page);
    gtk_widget_set_visible(self->dock, docked);
    gtk_widget_set_visible(self->switcher, !docked);
    tarn_preference_set_number("docked", docked);
}

/* Tab belongs to the canvas, so this is how the keyboard gets from panel to panel. */
void tarn_window_focus_next_panel(TarnWindow *self)
{
    GtkWidget *panels[] = {self->viewport->widget, self->canvas->area, self->layers->keys,
                           self->inspector};
    GtkWidget *focus = gtk_window_get_focus(self->window);
    size_t current = G_N_ELEMENTS(panels) - 1;
    for (size_t i = 0; focus && i < G_N_ELEMENTS(panels); i++)
        current = focus == panels[i] || gtk_widget_is_ancestor(focus, panels[i]) ? i : current;
    do
        current = (current + 1) % G_N_ELEMENTS(panels);
    while (!gtk_widget_get_mapped(panels[current]));
    if (current == 0)
        gtk_widget_grab_focus(self->viewport->show == SHOW_MAP ? self->viewport->map.area
                                                               : self->viewport->solid.area);
    else if (panels[current] == self->inspector)
        gtk_widget_child_focus(self->inspector, GTK_DIR_TAB_FORWARD);
    else
        gtk_widget_grab_focus(panels[current]);
}

/* Only the grown child takes up a change of size. */
static GtkWidget *split(GtkOrientation orientation, GtkWidget *start, GtkWidget *end,
                        GtkWidget *grown)
{
    return g_object_new(GTK_TYPE_PANED, "orientation", orientation, "start-child", start,
                        "end-child", end, "resize-start-child", !grown || grown == start,
                        "resize-end-child", !grown || grown == end, "shrink-start-child", FALSE,
                        "shrink-end-child", FALSE, "vexpand", TRUE, NULL);
}

GtkWidget *tarn_window_make_editor(TarnWindow *self, int height)
{
    self->viewport = tarn_viewport_new(self->session);
    self->canvas = tarn_canvas_new(self->session);
    self->layers = tarn_layer_panel_new(self->session);
    self->inspector = tarn_inspector_new(self->session);
    self->views = gtk_stack_new();
    self->view_tools = g_object_new(GTK_TYPE_STACK, "hhomogeneous", FALSE, NULL);
    gtk_stack_add_titled(GTK_STACK(self->views), self->canvas->widget, "graph", _("Graph"));
    gtk_stack_add_titled(GTK_STACK(self->views),
                         self->layers_page = tarn_column(0, self->layers->widget, NULL), "layers",
                         _("Layers"));
    gtk_stack_add_named(GTK_STACK(self->view_tools), self->canvas->tools, "graph");
    gtk_stack_add_named(GTK_STACK(self->view_tools), tarn_row(0, self->layers->tools, NULL),
                        "layers");
    g_object_bind_property(self->views, "visible-child-name", self->view_tools,
                           "visible-child-name", G_BINDING_DEFAULT);
    self->switcher = g_object_new(GTK_TYPE_STACK_SWITCHER, "stack", self->views, NULL);
    GtkWidget *bar =
        tarn_row(10, self->switcher, self->view_tools, tarn_spacer(),
                 tarn_icon_button("sidebar-show-symbolic",
                                  _("Dock the layers beside the viewport (F9)"), "win.dock"),
                 NULL);
    self->dock = tarn_column(0, tarn_styled(tarn_row(0, NULL), "bar dense"), NULL);
    g_object_set(self->dock, "visible", FALSE, "width-request", 420, "hexpand", FALSE, NULL);

    self->rows = split(GTK_ORIENTATION_VERTICAL, self->viewport->widget,
                       tarn_column(0, tarn_styled(bar, "bar dense"), self->views, NULL), NULL);
    gtk_paned_set_position(GTK_PANED(self->rows), (height - 70) * 6 / 10);
    GtkWidget *work = split(GTK_ORIENTATION_HORIZONTAL, self->dock, self->rows, self->rows);
    gtk_widget_set_hexpand(self->inspector, FALSE);
    return tarn_column(0, split(GTK_ORIENTATION_HORIZONTAL, work, self->inspector, work),
                       tarn_status_bar_new(self), NULL);
}
