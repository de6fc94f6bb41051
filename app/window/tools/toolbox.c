/* Which tools serve the active node, and the bar that they share over the viewport. */
#include "app/window/tools/tool.h"

#include "app/lists.h"
#include "app/window/tools/pen.h"
#include "app/window/widgets.h"

#define DECLARE(name) extern const TarnNodeTool tarn_##name##_tool;
#define ADDRESS(name) &tarn_##name##_tool,
EACH_NODE_TOOL(DECLARE)

static const TarnNodeTool *const types[] = {EACH_NODE_TOOL(ADDRESS)};

typedef struct {
    Tool *tools[G_N_ELEMENTS(types)];
    TarnViewport *viewport;
    GtkWidget *bars;
    TarnKey shown; /* of what the bars were made for */
    guint renewing;
} Toolbox;

GPtrArray *tarn_active_tools(TarnSession *session)
{
    const Toolbox *self = g_object_get_data(G_OBJECT(session), "tools");
    const TarnNode *node = session->document ? tarn_session_active(session) : NULL;
    GPtrArray *active = g_ptr_array_new();
    for (size_t i = 0; self && node && node->type && i < G_N_ELEMENTS(types); i++)
        if (types[i]->serves(node))
            g_ptr_array_add(active, self->tools[i]);
    return active;
}

static TarnKey shape_of(TarnSession *session)
{
    g_autoptr(GPtrArray) active = tarn_active_tools(session);
    const TarnNode *node = active->len ? tarn_session_active(session) : NULL;
    return tarn_key_add((TarnKey){node ? (uintptr_t)node->id : 0}, active->pdata,
                        active->len * sizeof(Tool *));
}

static gboolean renew_bars(void *data)
{
    Toolbox *self = data;
    TarnSession *session = self->viewport->session;
    self->renewing = 0;
    if (!session->document)
        return G_SOURCE_REMOVE;
    self->shown = shape_of(session);
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        self->tools[i]->bar = NULL;
    tarn_box_clear(self->bars);
    g_autoptr(GPtrArray) active = tarn_active_tools(session);
    for (guint i = 0; i < active->len; i++) {
        Tool *tool = active->pdata[i];
        GtkWidget *bar =
            tool->type->bar ? tool->type->bar(tool, tarn_session_active(session)) : NULL;
        if (bar)
            tarn_append(self->bars, tarn_styled(bar, "floating dense"));
    }
    return G_SOURCE_REMOVE;
}

/* The bars wait for the main loop, since the change may come from one of their own buttons. */
static void on_changed(Toolbox *self)
{
    TarnKey shape = shape_of(self->viewport->session);
    if (self->viewport->held && (!tarn_document_in_gesture(self->viewport->session->document) ||
                                 !tarn_key_equal(&shape, &self->shown))) {
        Tool *tool = g_steal_pointer(&self->viewport->held);
        if (tool->type->let_go)
            tool->type->let_go(tool);
    }
    if (!tarn_key_equal(&shape, &self->shown) && !self->renewing)
        self->renewing = g_idle_add_full(G_PRIORITY_HIGH, renew_bars, self, NULL);
}

static void clear_toolbox(void *data)
{
    Toolbox *self = data;
    g_clear_handle_id(&self->renewing, g_source_remove);
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (types[i]->clear)
            types[i]->clear(self->tools[i]);
        g_free(self->tools[i]);
    }
}

GtkWidget *tarn_tools_new(TarnViewport *viewport)
{
    TarnSession *session = viewport->session;
    Toolbox *self = tarn_session_own(session, sizeof *self, clear_toolbox);
    *self = (Toolbox){.viewport = viewport, .bars = tarn_styled(tarn_column(0, NULL), "tool-bars")};
    g_object_set(self->bars, "halign", GTK_ALIGN_START, "valign", GTK_ALIGN_START, NULL);
    tarn_pane_follow_pen(&viewport->solid);
    tarn_pane_follow_pen(&viewport->map);
    /* Ahead of the tools, so that they have let go when they hear of the change. */
    tarn_session_listen(session, "graph-changed", on_changed, self);
    tarn_session_listen(session, "selection-changed", on_changed, self);
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        self->tools[i] = g_malloc0(MAX(types[i]->state_size, sizeof(Tool)));
        *self->tools[i] = (Tool){types[i], session, viewport};
        if (types[i]->init)
            types[i]->init(self->tools[i]);
    }
    g_object_set_data(G_OBJECT(session), "tools", self);
    return self->bars;
}
