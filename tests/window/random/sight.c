/* What a person would see of the window, and could reach. */
#include "tests/window/random/random.h"

bool window_is_open(void)
{
    return ui && ui->session->document;
}

static void collect(GtkWidget *widget, bool (*suits)(GtkWidget *), GPtrArray *found)
{
    if (!gtk_widget_get_mapped(widget) || !gtk_widget_is_sensitive(widget) ||
        GTK_IS_WINDOW_CONTROLS(widget))
        return;
    if (suits(widget))
        g_ptr_array_add(found, widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        collect(child, suits, found);
}

GPtrArray *widgets_in(GtkWidget *within, bool (*suits)(GtkWidget *))
{
    GPtrArray *found = g_ptr_array_new();
    collect(within, suits, found);
    return found;
}

static bool grabs_input(GtkWidget *widget)
{
    return GTK_IS_POPOVER(widget)
               ? gtk_popover_get_autohide(GTK_POPOVER(widget))
               : GTK_IS_WINDOW(widget) && gtk_window_get_modal(GTK_WINDOW(widget));
}

GtkWidget *front_widget(void)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    GListModel *windows = gtk_window_get_toplevels();
    for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
        g_autoptr(GtkWidget) window = g_list_model_get_item(windows, i);
        collect(window, grabs_input, found);
    }
    return found->len ? found->pdata[found->len - 1] : NULL;
}

void give_keys(GtkWidget *widget)
{
    g_autoptr(GtkWindow) window = g_object_ref(GTK_WINDOW(gtk_widget_get_root(widget)));
    if (gtk_widget_get_focusable(widget))
        gtk_widget_grab_focus(widget);
    if (gtk_window_is_active(window) || front_widget())
        return;
    gtk_window_present(window);
    for (int tries = 0; tries < 50 && !gtk_window_is_active(window); tries++)
        pump(10);
}

bool find_any_point(GtkWidget *widget, Point *point)
{
    GtkWidget *native = GTK_WIDGET(gtk_widget_get_native(widget));
    double pixel[2] = {between(0, 1) * gtk_widget_get_width(widget),
                       between(0, 1) * gtk_widget_get_height(widget)};
    double x = 0;
    double y = 0;
    if (!gtk_widget_get_mapped(widget) ||
        !gtk_widget_translate_coordinates(widget, native, pixel[0], pixel[1], &x, &y))
        return false;
    *point = point_at_pixel(widget, pixel);
    GtkWidget *hit =
        point->x < 0 || point->x >= DRIVER_WIDTH || point->y < 0 || point->y >= DRIVER_HEIGHT
            ? NULL
            : gtk_widget_pick(native, x, y, GTK_PICK_DEFAULT);
    return hit && (hit == widget || gtk_widget_is_ancestor(hit, widget));
}
