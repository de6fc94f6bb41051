/* The shortcuts window, made from the same tables as the shortcuts themselves. */
#include "app/window/shell/window.h"

static void add_shortcut(GString *xml, int *count, const char *title, const char *property,
                         const char *value)
{
    g_autofree char *entry = g_markup_printf_escaped(
        "<child><object class='GtkShortcutsShortcut'><property name='title'>%s</property>"
        "<property name='%s'>%s</property></object></child>",
        title, property, value);
    enum { MOST_IN_A_COLUMN = 13 };
    if (*count > 0 && *count % MOST_IN_A_COLUMN == 0)
        g_string_append(xml, "</object></child><child><object class='GtkShortcutsGroup'>");
    g_string_append(xml, entry);
    ++*count;
}

/* gestures holds pairs of what is done and how. */
static void add_section(GString *xml, const char *title, const TarnCommand *commands,
                        const char *const *gestures)
{
    g_autofree char *start = g_markup_printf_escaped(
        "<child><object class='GtkShortcutsSection'><property name='title'>%s</property>"
        "<property name='section-name'>%s</property><property name='max-height'>13</property>"
        "<child><object class='GtkShortcutsGroup'>",
        title, title);
    g_string_append(xml, start);
    int count = 0;
    for (; commands->label; commands++) {
        g_auto(GStrv) keys = g_strsplit(commands->keys ? commands->keys : "", "|", 2);
        if (keys[0])
            add_shortcut(xml, &count, tarn_command_label(commands), "accelerator", keys[0]);
    }
    for (; gestures && *gestures; gestures += 2)
        add_shortcut(xml, &count, gestures[0], "subtitle", gestures[1]);
    g_string_append(xml, "</object></child></object></child>");
}

void tarn_window_show_shortcuts(TarnWindow *self)
{
    g_autoptr(GString) xml =
        g_string_new("<interface><object class='GtkShortcutsWindow' id='window'>"
                     "<property name='modal'>1</property>");
    add_section(xml, _("Everywhere"), tarn_window_commands, NULL);
    add_section(xml, _("Viewport"), tarn_viewport_commands,
                (const char *[]){_("Move"), _("W, A, S, D, Q and E; faster with Shift"),
                                 _("Turn and zoom"), _("The arrows, plus and minus"),
                                 _("Fine drag of a slider"), _("Hold Shift"), _("Reset a slider"),
                                 _("Ctrl-click, or Backspace"), NULL});
    add_section(xml, _("Drawn paths"), tarn_network_commands,
                (const char *[]){_("Select a run"), _("Shift-click its other end"),
                                 _("Select a box"), _("Ctrl-drag"), _("Insert a point"),
                                 _("Double-click a path"), _("Move one handle alone"),
                                 _("Ctrl-drag it"), NULL});
    add_section(xml, _("Objects"), tarn_object_commands,
                (const char *[]){_("Add to the selection"), _("Shift-click"), _("Select a box"),
                                 _("Ctrl-drag"), NULL});
    add_section(xml, _("Layers"), tarn_layer_commands, NULL);
    add_section(xml, _("Graph"), tarn_canvas_commands,
                (const char *[]){_("Pan"), _("Drag with the middle or right button"),
                                 _("Cut wires"), _("Ctrl-drag across them"), _("Add a dot"),
                                 _("Double-click a wire"), NULL});
    g_autoptr(GtkBuilder) builder =
        gtk_builder_new_from_string(g_string_append(xml, "</object></interface>")->str, -1);
    GtkWindow *window = GTK_WINDOW(gtk_builder_get_object(builder, "window"));
    gtk_window_set_transient_for(window, self->window);
    gtk_window_present(window);
}
