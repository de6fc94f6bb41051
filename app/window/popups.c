#include "app/window/popups.h"

/* A key in a dialog moves a shown tooltip there, to coordinates of the window that it came from.
 * Those may lie off the screen, where GTK on X11 finds no monitor. */
static void on_tooltip_moved(GtkWidget *tooltip)
{
    gtk_widget_set_visible(tooltip, FALSE);
}

/* GTK leaks a menu that is still open when its window closes, and later asks it for a tooltip. */
static void on_popover_unmapped(GtkWidget *popover)
{
    if (gtk_widget_get_visible(popover))
        gtk_popover_popdown(GTK_POPOVER(popover));
}

void tarn_guard_popup(GtkWidget *native)
{
    if (GTK_IS_POPOVER(native))
        g_signal_connect_after(native, "unmap", G_CALLBACK(on_popover_unmapped), NULL);
    else if (g_str_equal(gtk_widget_get_css_name(native), "tooltip"))
        g_signal_connect(native, "notify::parent", G_CALLBACK(on_tooltip_moved), NULL);
}
