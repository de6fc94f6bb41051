/* What the window offers for some node types beyond their parameters: a panel in the inspector,
 * and ways to work in the viewport while such a node is the active one. Any hook may be NULL. */
#pragma once

#include "app/window/viewport/viewport.h"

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
    void (*hover)(Tool *, const ToolPointer *);

    bool (*key)(Tool *, guint key, GdkModifierType modifiers);
    void (*draw)(Tool *, const Pane *pane, cairo_t *cr);
    bool draws_shapes; /* so the viewport need not outline the node's own */
};

/* The Tool of each type that serves the active node. */
GPtrArray *tarn_active_tools(TarnSession *session);
/* Makes the window's tools, and returns the widget that holds their bars. */
GtkWidget *tarn_tools_new(TarnViewport *viewport);

void tarn_tool_redraw(const Tool *tool);

/* One of the active node's vector outputs, as the viewport last had it; or NULL. */
const TarnShapes *tarn_tool_shapes(const Tool *tool, const char *port);
