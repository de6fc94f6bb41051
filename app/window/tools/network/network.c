/* The network editor's state, and how it follows the document. */
#include "app/window/tools/network/editor.h"

enum { ALL_SHOWN_UP_TO = 1500, SHOWN_OF_MORE = 500 };

static bool serves(const TarnNode *node)
{
    return tarn_node_holds_network(node) && !tarn_node_is_locked(node);
}

static void forget(Editor *self)
{
    self->node = NULL;
    self->hovered = (Grip){0};
    self->pointer.pane = NULL;
    self->dragged = self->boxing = false;
    tarn_selection_empty(&self->selection);
    g_clear_pointer(&self->anchor, g_free);
    g_clear_pointer(&self->shown, g_array_unref);
    g_clear_pointer(&self->network, tarn_network_unref);
    g_clear_pointer(&self->start, tarn_network_unref);
}

static void adopt(Editor *self, TarnNetwork *network)
{
    if (self->network && network->joints != self->network->joints) {
        g_clear_pointer(&self->shown, g_array_unref);
        self->hovered = (Grip){0};
        self->dragged = false; /* an undo may have taken away what is held */
    }
    g_clear_pointer(&self->network, tarn_network_unref);
    self->network = network;
}

bool editor_sync(Editor *self)
{
    const TarnNode *node = tarn_tool_node(&self->tool);
    if (!node || node->id != self->node)
        forget(self);
    if (!node)
        return false;
    adopt(self, tarn_network_of_node(node, self->network));
    if (!self->node)
        self->mode = self->network->point_count ? MODE_MOVE : MODE_DRAW;
    self->node = node->id;
    return true;
}

void editor_changed(Editor *self)
{
    if (!editor_sync(self))
        return;
    editor_bar_refresh(self);
    editor_panel_refresh(self);
    tarn_tool_redraw(&self->tool);
}

void editor_commit(Editor *self, TarnNetwork *network, const char *label)
{
    adopt(self, tarn_network_ref(network)); /* so that it need not be read again */
    TarnEdit edit = tarn_session_edit(self->tool.session, label);
    tarn_edit_set_network(edit.graph, self->node, network, &edit.error);
    tarn_network_unref(network);
    tarn_edit_finish(&edit);
    editor_changed(self);
}

void editor_select_point(Editor *self, const TarnNetwork *network, guint point)
{
    tarn_selection_empty(&self->selection);
    g_clear_pointer(&self->anchor, g_free);
    if (point == TARN_NONE)
        return;
    tarn_selection_set(&self->selection, network, TARN_POINTS, point, true);
    self->anchor = g_strdup(network->points[point].row.id);
}

guint editor_only_point(const Editor *self)
{
    GHashTableIter ids;
    void *id = NULL;
    g_hash_table_iter_init(&ids, self->selection.ids[TARN_POINTS]);
    g_hash_table_iter_next(&ids, &id, NULL);
    return g_hash_table_size(self->selection.ids[TARN_POINTS]) == 1
               ? tarn_network_find(self->network, TARN_POINTS, id)
               : TARN_NONE;
}

static double squared_from_focus(const Editor *self, guint point)
{
    const double *at = self->network->points[point].at;
    return (at[0] - self->focus_m[0]) * (at[0] - self->focus_m[0]) +
           (at[1] - self->focus_m[1]) * (at[1] - self->focus_m[1]);
}

/* Counts the points in rings that double in area. */
static double radius_to_show_m(const Editor *self)
{
    enum { RINGS = 64 };
    guint counts[RINGS] = {0};
    for (guint i = 0; i < self->network->point_count; i++)
        counts[MIN(g_bit_storage((gulong)squared_from_focus(self, i)), RINGS - 1)]++;
    int ring = 0;
    for (guint total = counts[0]; ring + 1 < RINGS && total < SHOWN_OF_MORE;)
        total += counts[++ring];
    return sqrt(ldexp(1, ring));
}

const GArray *editor_shown_points(Editor *self)
{
    if (self->shown)
        return self->shown;
    self->shown = g_array_new(FALSE, FALSE, sizeof(guint));
    double radius_m =
        self->network->point_count > ALL_SHOWN_UP_TO ? radius_to_show_m(self) : INFINITY;
    self->shown_radius_m = radius_m;
    for (guint i = 0; i < self->network->point_count && self->shown->len < 2 * ALL_SHOWN_UP_TO; i++)
        if (squared_from_focus(self, i) <= radius_m * radius_m)
            g_array_append_val(self->shown, i);
    return self->shown;
}

static void init(Tool *tool)
{
    Editor *self = (Editor *)tool;
    tarn_selection_init(&self->selection);
    tarn_session_listen(tool->session, "opened", forget, self);
    tarn_session_listen(tool->session, "graph-changed", editor_changed, self);
    tarn_session_listen(tool->session, "selection-changed", editor_changed, self);
}

static void clear(Tool *tool)
{
    Editor *self = (Editor *)tool;
    forget(self);
    tarn_selection_clear(&self->selection);

    g_clear_weak_pointer(&self->panel);
}

const TarnNodeTool tarn_network_tool = {
    serves,
    sizeof(Editor),
    init,
    clear,
    .panel = editor_panel_new,
    .bar = editor_bar_new,
    .press = editor_press,
    .drag = editor_drag,
    .release = editor_release,
    .let_go = editor_let_go,
    .click = editor_click,
    .hover = editor_hover,
    .key = editor_key,
    .draw = editor_draw,
};
