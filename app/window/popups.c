#include "app/window/popups.h"

#include "app/window/widgets.h"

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

static gboolean on_realise(GSignalInvocationHint *hint, guint count, const GValue *values,
                           void *unused)
{
    GObject *widget = g_value_get_object(values);
    if (!GTK_IS_NATIVE(widget) || g_object_get_data(widget, "guarded"))
        return TRUE;
    g_object_set_data(widget, "guarded", widget);
    if (GTK_IS_POPOVER(widget))
        g_signal_connect_after(widget, "unmap", G_CALLBACK(on_popover_unmapped), NULL);
    else if (g_str_equal(gtk_widget_get_css_name(GTK_WIDGET(widget)), "tooltip"))
        g_signal_connect(widget, "notify::parent", G_CALLBACK(on_tooltip_moved), NULL);
    return TRUE;
}

void tarn_guard_popups(void)
{
    static void *class;
    if (class)
        return;
    class = g_type_class_ref(GTK_TYPE_WIDGET);
    g_signal_add_emission_hook(g_signal_lookup("realize", GTK_TYPE_WIDGET), 0, on_realise, NULL,
                               NULL);
}
