/* A panel's commands as one table, from which its keys, its menu and the shortcuts window come. */
#pragma once

#include "app/window/session.h"

typedef struct {
    const char *label;
    const char *keys; /* as GtkShortcutTrigger parses them; the first is the one shown */
    void (*run)(void *panel);
    const char *action; /* or one of the window's actions */
    bool needs_selection;
    bool keys_only;
    const char *context; /* for translators, where label is marked with NC_ */
} TarnCommand;

const char *tarn_command_label(const TarnCommand *command); /* translated */

#define COMMAND(function) ((void (*)(void *))(function))

/* commands end with a zeroed entry. The keys work while the focus is in widget. */
void tarn_commands_bind(GtkWidget *widget, const TarnCommand *commands, void *panel,
                        TarnSession *session);

/* For a tool, which is offered its keys one by one. NULL if none has this one. */
const TarnCommand *tarn_commands_find(const TarnCommand *commands, guint key,
                                      GdkModifierType modifiers);

/* Those that need a selection, or those that do not. */
GtkWidget *tarn_commands_menu(GtkWidget *widget, const TarnCommand *commands, void *panel,
                              bool for_selection);
GtkWidget *tarn_command_button(const char *icon, const TarnCommand *command, void *panel);

/* Gives a widget the keys while the pointer is over it, unless text is being typed. */
void tarn_focus_under_pointer(GtkWidget *widget);

extern const TarnCommand *const tarn_canvas_commands, *const tarn_layer_commands,
                                                          *const tarn_viewport_commands;
extern const TarnCommand *const tarn_network_commands, *const tarn_object_commands;
