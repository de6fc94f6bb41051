/* The settlement's tool: picks and edits buildings, and draws streets and areas. */
#pragma once

#include "app/window/tools/tool.h"
#include "nodes/settlements/edit.h"

typedef enum {
    MODE_BUILDINGS,
    MODE_DRAW,
    MODE_MOVE,
    MODE_ERASE,
    MODE_DISTRICT,
    MODE_KEEP_OUT,
    MODES
} TownMode;

typedef enum { HOLD_NOTHING, HOLD_BUILDING, HOLD_TURN, HOLD_GRIP, HOLD_STREET } TownHold;

typedef struct {
    Tool tool;
    TownMode mode;
    guint class, pattern; /* of the next street and the next district */

    const char *node;   /* that these belong to */
    const char *picked; /* a building's or a plot's id, interned; "" for bare ground; or NULL */
    Xy picked_at;
    GArray *sketch; /* the points of what is being drawn */
    Xy pointer;

    TownHold hold;
    Xy grabbed;
    bool dragged;
    TownBuilding held, moved; /* as it was at the press, and as it is now */
    TownGrip grip;

    GtkWidget *classes, *patterns; /* in the bar */
    GtkWidget *panel;              /* weak */
    TarnKey shown;                 /* of what the panel was filled for */
} TownTool;

void town_tool_follow(TownTool *self); /* starts afresh if another node is active */
bool town_tool_building(const TownTool *self, TownBuilding *building); /* the picked one */
void town_tool_pick(TownTool *self, const char *id);
void town_tool_place(TownTool *self, const char *label, TownBuilding *building);
void town_tool_turn(TownTool *self, double degrees);
void town_tool_delete(TownTool *self);
void town_tool_toggle_pin(TownTool *self);
Xy town_turn_grip(const TownBuilding *building); /* where the handle that turns it lies */

GtkWidget *town_tool_panel(Tool *tool, const TarnNode *node); /* panel.c */
void town_tool_refresh(TownTool *self);

GtkWidget *town_tool_bar(Tool *tool, const TarnNode *node); /* bar.c */

void town_tool_draw(Tool *tool, const Pane *pane, cairo_t *cr); /* marks.c */
