/* Drawing areas in the viewport, corner by corner or freehand, and changing them. */
#pragma once

#include "app/window/inspector/field.h"
#include "app/window/tools/tool.h"
#include "core/paint/areas.h"

typedef enum { HOLD_NOTHING, HOLD_PEN, HOLD_CORNER, HOLD_AREA } Hold;

typedef struct {
    Tool tool;
    bool moving;    /* the mode; otherwise it draws */
    char *selected; /* a row's id, or NULL */
    int corner;     /* of that, or -1 */
    GArray *drawn;  /* TarnCorner: the outline under way */
    bool freehand;
    Hold hold;
    GArray *grabbed; /* the selected area's corners when the drag began */
    double from_m[2], pointer_m[2];
    bool on_ground;

    /* In the bar. */
    GtkWidget *settings;
    TarnParamField *fields[3];
} Drafter;

/* areas.c */
GVariant *drafter_rows(const Drafter *self);
size_t drafter_selected_index(const Drafter *self); /* the number of rows if nothing is selected */
GVariant *drafter_selected_row(const Drafter *self);
void drafter_select(Drafter *self, GVariant *row, int corner);
void drafter_remove_selected(Drafter *self);
void drafter_choose_mode(Drafter *self, bool moving);
bool drafter_is_on_heights(const Drafter *self);
TarnCorner drafter_middle_of_side(const GArray *outline, guint corners, guint side);

/* Replaces the selected row, or with none selected adds one. NULL removes it. */
void drafter_put_row(Drafter *self, GVariant *row, const char *label);

/* pointer.c */
bool drafter_press(Tool *tool, const ToolPointer *pointer);
void drafter_drag(Tool *tool, const ToolPointer *pointer);
void drafter_release(Tool *tool, const ToolPointer *pointer);
void drafter_let_go(Tool *tool);
bool drafter_click(Tool *tool, const ToolPointer *pointer);
void drafter_hover(Tool *tool, const ToolPointer *pointer);
bool drafter_key(Tool *tool, guint key, GdkModifierType modifiers);

/* marks.c */
void drafter_draw(Tool *tool, const Pane *pane, cairo_t *cr);

/* bar.c */
GtkWidget *drafter_bar_new(Tool *tool, const TarnNode *node);
void drafter_refresh(Drafter *self);
