/* The usual bar of a tool: its modes, then other buttons and controls, and a hint beneath. */
#pragma once

#include "app/window/tools/tool.h"

/* number counts the buttons as they were added. */
typedef void (*BarClicked)(Tool *tool, guint number);

typedef struct ToolBar {
    GtkWidget *widget, *row, *hint;
    GPtrArray *buttons;
    guint mode_count;
    Tool *tool;
    BarClicked clicked;
} ToolBar;

/* It becomes tool->bar, and its widget owns it. Its first mode_count buttons are the modes. */
ToolBar *tarn_bar_new(Tool *tool, guint mode_count, BarClicked clicked);

/* label is marked with N_(), and names the widget too. */
GtkWidget *tarn_bar_add_button(ToolBar *bar, const char *label, const char *help);
void tarn_bar_add_separator(ToolBar *bar);

/* A mode past the last marks none. */
void tarn_bar_show(const ToolBar *bar, guint mode, const char *hint);
void tarn_bar_mark(GtkWidget *button, bool chosen);
