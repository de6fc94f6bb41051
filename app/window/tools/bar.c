#include "app/window/tools/bar.h"

#include "app/window/widgets.h"
#include "app/window/wrapping.h"

static void free_bar(void *bar)
{
    g_ptr_array_unref(((ToolBar *)bar)->buttons);
    g_free(bar);
}

ToolBar *tarn_bar_new(Tool *tool, guint mode_count, BarClicked clicked)
{
    ToolBar *bar = g_new(ToolBar, 1);
    *bar = (ToolBar){NULL,
                     tarn_wrapping_row(),
                     tarn_paragraph("", "hint"),
                     g_ptr_array_new(),
                     mode_count,
                     tool,
                     clicked};
    gtk_label_set_max_width_chars(GTK_LABEL(bar->hint), -1);
    bar->widget = tarn_column(0, bar->row, bar->hint, NULL);
    gtk_widget_set_hexpand(bar->widget, FALSE);
    g_object_set_data_full(G_OBJECT(bar->widget), "bar", bar, free_bar);
    return tool->bar = bar;
}

static void on_clicked(ToolBar *bar, GtkWidget *button)
{
    guint number = 0;
    if (!g_ptr_array_find(bar->buttons, button, &number) || !tarn_tool_node(bar->tool))
        return;
    if (number < bar->mode_count)
        tarn_tool_take_pointer(bar->tool);
    bar->clicked(bar->tool, number);
}

GtkWidget *tarn_bar_add_button(ToolBar *bar, const char *label, const char *help)
{
    GtkWidget *button = g_object_new(
        bar->buttons->len < bar->mode_count ? GTK_TYPE_TOGGLE_BUTTON : GTK_TYPE_BUTTON, "label",
        _(label), "name", label, "tooltip-text", help, "focus-on-click", FALSE, NULL);
    on(button, "clicked", on_clicked, bar);
    g_ptr_array_add(bar->buttons, button);
    tarn_append(bar->row, tarn_styled(button, "flat"));
    return button;
}

void tarn_bar_add_separator(ToolBar *bar)
{
    tarn_append(bar->row, gtk_separator_new(GTK_ORIENTATION_VERTICAL));
}

void tarn_bar_mark(GtkWidget *button, bool chosen)
{
    tarn_set_class(button, "suggested-action", chosen);
    tarn_set_class(button, "flat", !chosen);
}

void tarn_bar_show(const ToolBar *bar, guint mode, const char *hint)
{
    for (guint i = 0; i < bar->mode_count; i++) {
        gtk_toggle_button_set_active(bar->buttons->pdata[i], i == mode);
        tarn_bar_mark(bar->buttons->pdata[i], i == mode);
    }
    if (!g_str_equal(gtk_label_get_text(GTK_LABEL(bar->hint)), hint))
        gtk_label_set_text(GTK_LABEL(bar->hint), hint);
}
