/* What the window offers for some node types beyond their parameters: a panel in the inspector,
 * and ways to work in the viewport while such a node is the active one. Any hook may be NULL. */
#pragma once

#include "app/window/viewport/viewport.h"
#include "core/geometry/ground.h"

typedef struct {
    Pane *pane;
    double pixel[2];
    double ground[3]; /* under it; during a drag in 3D, on the level where the drag began */
    bool on_ground;
    GdkModifierType modifiers;
    bool twice; /* the second press of a double click */
} ToolPointer;

typedef struct TarnNodeTool TarnNodeTool;

/* One for each tool and window. It starts a struct of state_size zeroed bytes, the tool's own. */
typedef struct Tool {
    const TarnNodeTool *type;
    TarnSession *session;
    TarnViewport *viewport;
    struct ToolBar *bar; /* from tarn_bar_new, while that shows; else NULL */
} Tool;

struct TarnNodeTool {
    bool (*serves)(const TarnNode *node);
    size_t state_size;
    void (*init)(Tool *);
    void (*clear)(Tool *);

    /* It goes above the parameters. To follow the session, use tarn_session_listen_while. */
    GtkWidget *(*panel)(Tool *, const TarnNode *node);

    /* Buttons and hints that float over the viewport. */
    GtkWidget *(*bar)(Tool *, const TarnNode *node);

    /* The primary button. If press returns true, drag and release follow, and all their edits are
     * one undo step. Otherwise a drag moves a handle or the view, and a mere click goes to click.
     */
    bool (*press)(Tool *, const ToolPointer *);
    void (*drag)(Tool *, const ToolPointer *);
    void (*release)(Tool *, const ToolPointer *);
    bool (*click)(Tool *, const ToolPointer *);
    /* Comes instead of release if an undo, a save or another selection cuts the drag short. */
    void (*let_go)(Tool *);
    void (*hover)(Tool *, const ToolPointer *);

    bool (*key)(Tool *, guint key, GdkModifierType modifiers);
    void (*draw)(Tool *, const Pane *pane, cairo_t *cr);
    bool draws_shapes; /* so the viewport need not outline the node's own */
};

/* The Tool of each type that serves the active node. */
GPtrArray *tarn_active_tools(TarnSession *session);
/* Makes the window's tools, and returns the widget that holds their bars. */
GtkWidget *tarn_tools_new(TarnViewport *viewport);

/* The active node, if the project is open and the tool serves that node; else NULL. */
const TarnNode *tarn_tool_node(const Tool *tool);

void tarn_tool_redraw(const Tool *tool);

/* Leaves the sun's or the section's tool, which would take the drags. */
void tarn_tool_take_pointer(const Tool *tool);

/* The command that has this key, or NULL. Escape first leaves the viewport's own tools. */
const TarnCommand *tarn_tool_command(const Tool *tool, const TarnCommand *commands, guint key,
                                     GdkModifierType modifiers);

/* From the pointer to where a place is drawn, in pixels; infinite if it is not drawn. */
double tarn_pixels_to(const ToolPointer *pointer, const double place_m[3]);
double tarn_pixels_to_ground(const ToolPointer *pointer, double x_m, double y_m);

/* Whether a place is drawn within the box that two pointers span. */
bool tarn_pointers_enclose(const ToolPointer *from, const ToolPointer *to, const double place_m[3]);

/* One of the active node's vector outputs, as the viewport last had it; or NULL. */
const TarnShapes *tarn_tool_shapes(const Tool *tool, const char *port);

/* The ground beneath the active node, before it carves that; or NULL. It is described in memory,
 * and holds until the main loop runs again. */
const TarnGround *tarn_tool_ground(const Tool *tool, TarnGround *memory);
