/* The editor of a drawn network. What each edit does is in core/network/edit.h. */
#pragma once

#include "app/window/commands.h"
#include "app/window/tools/tool.h"
#include "app/window/widgets.h"
#include "core/network/edit.h"

typedef enum { MODE_DRAW, MODE_MOVE, MODE_RAISE, MODE_ROTATE, MODE_COUNT } EditorMode;

typedef enum { GRIP_NONE, GRIP_POINT, GRIP_SEGMENT, GRIP_HANDLE, GRIP_WIDTH } GripKind;

/* Something under the pointer. */
typedef struct {
    GripKind kind;
    guint row;       /* a point, a segment, or a handle's end */
    double t;        /* along a segment */
    double place[3]; /* where it is drawn */
} Grip;

typedef struct {
    Tool tool;
    const char *node; /* the id of the one that the rest belongs to */
    TarnNetwork *network;
    TarnSelection selection;
    char *anchor; /* the id of the point that was chosen last, from which a run starts */
    EditorMode mode;

    /* Of a large network, only the points round the pointer are shown. */
    GArray *shown; /* guint; or NULL, to be found again */
    double focus_m[2], shown_radius_m;

    ToolPointer pointer; /* as it last hovered or dragged */
    Grip hovered;

    /* A drag works from the network as it was at the press. */
    TarnNetwork *start;
    ToolPointer pressed;
    Grip held;
    bool dragged, boxing;

    GtkWidget *panel; /* weak */
} Editor;

/* network.c */

/* Brings the editor up to date with the active node. False if that holds no network. */
bool editor_sync(Editor *self);

/* Makes an edited copy of the editor's network the node's. Takes it. */
void editor_commit(Editor *self, TarnNetwork *network, const char *label);

/* Call after changing the selection or the mode. */
void editor_changed(Editor *self);

void editor_select_point(Editor *self, const TarnNetwork *network, guint point);
guint editor_only_point(const Editor *self); /* or TARN_NONE */
const GArray *editor_shown_points(Editor *self);

/* grips.c */
void editor_point_place(const Editor *self, guint point, double place[3]);

/* The handles of the selected points, if they are few, as Grip. */
GArray *editor_handles(const Editor *self, const Pane *pane);

/* Where a segment is drawn at t. */
void editor_span_place(const Editor *self, guint segment, const TarnKnot *span, double t,
                       double place[3]);

/* Leaves out the point `except`. */
Grip editor_grip_point(Editor *self, const ToolPointer *pointer, guint except);
Grip editor_grip(Editor *self, const ToolPointer *pointer);

/* pointer.c */
bool editor_press(Tool *tool, const ToolPointer *pointer);
void editor_drag(Tool *tool, const ToolPointer *pointer);
void editor_release(Tool *tool, const ToolPointer *pointer);
void editor_let_go(Tool *tool);
bool editor_click(Tool *tool, const ToolPointer *pointer);
void editor_hover(Tool *tool, const ToolPointer *pointer);

/* marks.c */
void editor_draw(Tool *tool, const Pane *pane, cairo_t *cr);

/* bar.c */
GtkWidget *editor_bar_new(Tool *tool, const TarnNode *node);
void editor_bar_refresh(Editor *self);
bool editor_key(Tool *tool, guint key, GdkModifierType modifiers);

/* panel.c */
GtkWidget *editor_panel_new(Tool *tool, const TarnNode *node);
void editor_panel_refresh(Editor *self);
