/* The tool that places, selects, moves and captures objects. All edits are core/objects/edit.h's.
 */
#pragma once

#include "app/window/tools/tool.h"
#include "app/window/widgets.h"
#include "core/objects/assets.h"
#include "core/objects/edit.h"

typedef enum { PLACER_SELECT, PLACER_PLACE, PLACER_CAPTURE, PLACER_MODES } PlacerMode;

typedef enum {
    HOLD_NONE,
    HOLD_RAISE, /* from here to HOLD_MOVE, each has a knob */
    HOLD_SCALE,
    HOLD_WIDTH,
    HOLD_LENGTH,
    HOLD_HEIGHT,
    HOLD_MOVE,
    HOLD_TURN,
    HOLD_SELECTING,
    HOLD_CAPTURING,
} Hold;

/* The selection's handles, in a pane's pixels. */
typedef struct {
    Vector pivot; /* in the table's frame */
    double knobs[HOLD_MOVE + 1][2];
    bool shown[HOLD_MOVE + 1];
    double steps[2][2]; /* the pixels of a metre east, and of one north */
    double pixels_per_m, ring_m;
} Gizmo;

/* What a menu's items act on: the selection, or what is placed next. */
typedef struct {
    struct Placer *placer;
    bool for_selection;
} PlacerTarget;

typedef struct Placer {
    Tool tool;
    const char *node; /* the id that the rest is of, or NULL */
    TarnObjects *objects;
    Vector origin; /* of the table's frame */
    GHashTable *selection;
    PlacerMode mode;
    GVariant *chosen; /* the cells that say what is placed */
    bool floats;      /* a moved object keeps its height, and does not follow the ground */

    Hold held, hovered;
    ToolPointer pressed, pointer;
    TarnObjects *start; /* as they were at the press, */
    Gizmo gizmo;        /* and their handles */
    bool dragged;

    TarnBox box; /* that is being captured */
    GCancellable *capturing;
    PlacerTarget targets[2]; /* a file dialog may outlive its menu */
    GtkWidget *choice;       /* in the bar */
    GtkWidget *panel;        /* weak */
} Placer;

/* objects.c */
bool placer_sync(Placer *self); /* false if no node with objects is active */
void placer_changed(Placer *self);
void placer_finish(Placer *self, TarnEdit *edit);
const TarnAssets *placer_assets(const Placer *self);                            /* or NULL */
const TarnAsset *placer_asset_of(const Placer *self, const TarnObject *object); /* likewise */

/* What lies beneath the layer, if that is terrain and is known; else NULL. */
const TarnGround *placer_ground(const Placer *self, TarnGround *memory);

/* gizmo.c */
Vector placer_place_of(const Placer *self, const TarnObject *object); /* in the world */
Affine placer_frame_of(const Placer *self, const TarnObject *object, Extent *extent);
bool placer_gizmo(const Placer *self, const Pane *pane, Gizmo *gizmo); /* false if none shows */
bool gizmo_ring_pixel(const Placer *self, const Pane *pane, const Gizmo *gizmo, double share,
                      double pixel[2]);
Hold placer_find_hold(const Placer *self, const ToolPointer *pointer, Gizmo *gizmo);
const TarnObject *placer_pick(const Placer *self, const ToolPointer *pointer, bool selected_only);

/* pointer.c */
bool placer_press(Tool *tool, const ToolPointer *pointer);
void placer_drag(Tool *tool, const ToolPointer *pointer);
void placer_release(Tool *tool, const ToolPointer *pointer);
void placer_let_go(Tool *tool);
bool placer_click(Tool *tool, const ToolPointer *pointer);
void placer_hover(Tool *tool, const ToolPointer *pointer);

/* marks.c */
void placer_draw(Tool *tool, const Pane *pane, cairo_t *cr);

/* capturing.c */
void placer_capture(Placer *self);
void placer_stop_capturing(Placer *self);

/* bar.c */
GtkWidget *placer_bar_new(Tool *tool, const TarnNode *node);
void placer_bar_refresh(Placer *self);
bool placer_key(Tool *tool, guint key, GdkModifierType modifiers);
void placer_edit_asset(Placer *self);

/* choosing.c: a menu of all that can be placed. It sets the selection's cells, or what is placed.
 */
GtkWidget *placer_list_to_place(void *self);
GtkWidget *placer_list_to_become(void *self);
const char *placer_name_of(const Placer *self, GVariant *cells);

/* panel.c */
GtkWidget *placer_panel_new(Tool *tool, const TarnNode *node);
void placer_panel_refresh(Placer *self);
