#include "app/window/commands.h"

#include "app/window/widgets.h"

typedef struct {
    const TarnCommand *command;
    void *panel;
    GtkWidget *widget;
    TarnSession *session; /* NULL where the selection has been checked */
} Bound;

static gboolean run_bound(GtkWidget *widget, GVariant *arguments, void *data)
{
    Bound bound = *(Bound *)data;
    GtkWidget *focus = bound.session ? gtk_root_get_focus(gtk_widget_get_root(bound.widget)) : NULL;
    if (bound.session &&
        (GTK_IS_TEXT(focus) || (bound.command->needs_selection && !bound.session->selection->len)))
        return FALSE;
    if (!bound.command->action)
        bound.command->run(bound.panel);
    else
        gtk_widget_activate_action(bound.widget, bound.command->action, NULL);
    return TRUE;
}

static Bound *bind(Bound bound)
{
    return g_memdup2(&bound, sizeof bound);
}

void tarn_commands_bind(GtkWidget *widget, const TarnCommand *commands, void *panel,
                        TarnSession *session)
{
    GtkEventController *shortcuts = tarn_add_controller(widget, gtk_shortcut_controller_new());
    for (const TarnCommand *command = commands; command->label; command++)
        if (command->keys)
            gtk_shortcut_controller_add_shortcut(
                GTK_SHORTCUT_CONTROLLER(shortcuts),
                gtk_shortcut_new(
                    gtk_shortcut_trigger_parse_string(command->keys),
                    gtk_callback_action_new(
                        run_bound, bind((Bound){command, panel, widget, session}), g_free)));
}

const char *tarn_command_label(const TarnCommand *command)
{
    return command->context ? g_dpgettext2(GETTEXT_PACKAGE, command->context, command->label)
                            : _(command->label);
}

static char *keys_label(const TarnCommand *command)
{
    g_auto(GStrv) each = g_strsplit(command->keys ? command->keys : "", "|", 2);
    guint key = 0;
    GdkModifierType modifiers = 0;
    return each[0] && gtk_accelerator_parse(each[0], &key, &modifiers)
               ? gtk_accelerator_get_label(key, modifiers)
               : g_strdup("");
}

static void on_chosen(void *bound, const char *text)
{
    run_bound(NULL, NULL, bound);
}

GtkWidget *tarn_commands_menu(GtkWidget *widget, const TarnCommand *commands, void *panel,
                              bool for_selection)
{
    GtkWidget *menu = tarn_column(0, NULL);
    for (const TarnCommand *command = commands; command->label; command++) {
        if (command->keys_only || command->needs_selection != for_selection)
            continue;
        Bound *bound = bind((Bound){command, panel, widget});
        GtkWidget *item = tarn_menu_item("", on_chosen, bound, NULL);
        g_autofree char *keys = keys_label(command);
        g_object_set_data_full(G_OBJECT(item), "bound", bound, g_free);
        gtk_button_set_child(GTK_BUTTON(item),
                             tarn_row(24, gtk_label_new(tarn_command_label(command)), tarn_spacer(),
                                      tarn_styled(gtk_label_new(keys), "dim-label"), NULL));
        tarn_append(menu, item);
    }
    return menu;
}

GtkWidget *tarn_command_button(const char *icon, const TarnCommand *command, void *panel)
{
    g_autofree char *keys = keys_label(command);
    g_autofree char *name = *keys ? g_strdup_printf("%s (%s)", tarn_command_label(command), keys)
                                  : g_strdup(tarn_command_label(command));
    GtkWidget *button = tarn_icon_button(icon, name, NULL);
    on(button, "clicked", command->run, panel);
    return button;
}

static void on_pointer_enters(GtkWidget *widget)
{
    GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(widget));
    if (!focus || !(GTK_IS_TEXT(focus) || GTK_IS_TEXT_VIEW(focus) ||
                    gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER)))
        gtk_widget_grab_focus(widget);
}

void tarn_focus_under_pointer(GtkWidget *widget)
{
    on(tarn_add_controller(widget, gtk_event_controller_motion_new()), "enter", on_pointer_enters,
       widget);
}

static bool has_key(const TarnCommand *command, guint key, GdkModifierType modifiers)
{
    g_auto(GStrv) each = g_strsplit(command->keys, "|", -1);
    for (char **text = each; *text; text++) {
        guint own = 0;
        GdkModifierType own_modifiers = 0;
        gtk_accelerator_parse(*text, &own, &own_modifiers);
        if (own == gdk_keyval_to_lower(key) && own_modifiers == modifiers)
            return true;
    }
    return false;
}

const TarnCommand *tarn_commands_find(const TarnCommand *commands, guint key,
                                      GdkModifierType modifiers)
{
    while (commands->label && !has_key(commands, key, modifiers))
        commands++;
    return commands->label ? commands : NULL;
}
