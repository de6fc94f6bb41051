/* The editor's commands, and the bar that offers them with a hint. */
#include "app/window/tools/network/editor.h"

#include "app/window/tools/bar.h"

static const char *const hints[MODE_COUNT] = {
    N_("Click to add points. Click a point or a path to branch from it or to end on it. Esc ends."),
    N_("Drag points and handles. Shift+click selects a run, Ctrl+drag a box. Double-click "
       "inserts."),
    N_("Drag a point up or down. Shift+click selects a run, Ctrl+drag a box."),
    N_("Drag to turn the selection, or one point's direction. Shift+click selects a run."),
};

static void choose_mode(Editor *self, EditorMode mode)
{
    self->mode = mode;
    if (mode == MODE_DRAW && editor_only_point(self) == TARN_NONE)
        editor_select_point(self, self->network, TARN_NONE);
    tarn_tool_take_pointer(&self->tool);
    editor_changed(self);
}

static void draw_mode(Editor *self)
{
    choose_mode(self, MODE_DRAW);
}

static void move_mode(Editor *self)
{
    choose_mode(self, MODE_MOVE);
}

static void raise_mode(Editor *self)
{
    choose_mode(self, MODE_RAISE);
}

static void rotate_mode(Editor *self)
{
    choose_mode(self, MODE_ROTATE);
}

static guint count_selected(const Editor *self, TarnNetworkTable table)
{
    return g_hash_table_size(self->selection.ids[table]);
}

static void join(Editor *self)
{
    g_autoptr(GArray) two = tarn_selection_rows(&self->selection, self->network, TARN_POINTS);
    g_autoptr(TarnNetwork) network = tarn_network_ref(self->network);
    if (two->len != 2)
        tarn_session_notify(self->tool.session, _("Select two points to join, with Ctrl+click."));
    else if (!tarn_network_join(&network, g_array_index(two, guint, 0),
                                g_array_index(two, guint, 1)))
        tarn_session_notify(self->tool.session, _("Those two points are joined already."));
    else
        editor_commit(self, g_steal_pointer(&network), _("Join two points"));
}

static void apply(Editor *self, void (*edit)(TarnNetwork **, const TarnSelection *),
                  const char *label)
{
    TarnNetwork *network = tarn_network_ref(self->network);
    edit(&network, &self->selection);
    if (edit == tarn_network_delete)
        editor_select_point(self, network, TARN_NONE);
    editor_commit(self, network, label);
}

static void split(Editor *self)
{
    apply(self, tarn_network_split, _("Split a path"));
}

static void delete_selected(Editor *self)
{
    apply(self, tarn_network_delete, _("Delete points"));
}

static bool has_run(Editor *self)
{
    if (!count_selected(self, TARN_SEGMENTS))
        tarn_session_notify(self->tool.session,
                            _("Select a run first: click one point and Shift+click another."));
    return count_selected(self, TARN_SEGMENTS);
}

static void reverse(Editor *self)
{
    if (has_run(self))
        apply(self, tarn_network_reverse, _("Reverse a path"));
}

static void even_grade(Editor *self)
{
    if (!has_run(self))
        return;
    TarnGround ground;
    TarnNetwork *network = tarn_network_ref(self->network);
    tarn_network_even_grade(&network, &self->selection, tarn_tool_ground(&self->tool, &ground));
    editor_commit(self, network, _("Even the grade"));
}

static void select_chains(Editor *self)
{
    tarn_selection_add_chains(&self->selection, self->network);
    choose_mode(self, MAX(self->mode, MODE_MOVE));
}

static void select_all(Editor *self)
{
    for (TarnNetworkTable table = TARN_POINTS; table <= TARN_SEGMENTS; table++)
        for (guint i = 0; i < tarn_network_count(self->network, table); i++)
            tarn_selection_set(&self->selection, self->network, table, i, true);
    choose_mode(self, MAX(self->mode, MODE_MOVE));
}

static void select_nothing(Editor *self)
{
    bool idle = !count_selected(self, TARN_POINTS);
    editor_select_point(self, self->network, TARN_NONE);
    choose_mode(self, idle ? MODE_MOVE : self->mode);
}

/* The modes come first, in their order. Those with keys_only have a button instead of a menu item.
 */
enum { JOIN = MODE_COUNT, SPLIT, DELETE, BUTTON_COUNT };
static const TarnCommand commands[] = {
    {N_("Draw"), "n", COMMAND(draw_mode), .keys_only = true},
    {N_("Move"), "v", COMMAND(move_mode), .keys_only = true},
    {N_("Raise"), "h", COMMAND(raise_mode), .keys_only = true},
    {N_("Rotate"), "r", COMMAND(rotate_mode), .keys_only = true},
    {N_("Join"), "j", COMMAND(join), .keys_only = true},
    {N_("Split"), "y", COMMAND(split), .keys_only = true},
    {N_("Delete"), "Delete|x|BackSpace", COMMAND(delete_selected), .keys_only = true},
    {N_("Even the run's grade"), "g", COMMAND(even_grade)},
    {N_("Reverse the run"), "i", COMMAND(reverse)},
    {N_("Select to the next junctions"), "k", COMMAND(select_chains)},
    {N_("Select all"), "<Control>a", COMMAND(select_all)},
    {N_("End the path, or select nothing"), "Escape|Return", COMMAND(select_nothing)},
    {0},
};

const TarnCommand *const tarn_network_commands = commands;

bool editor_key(Tool *tool, guint key, GdkModifierType modifiers)
{
    Editor *self = (Editor *)tool;
    const TarnCommand *command = tarn_tool_command(tool, commands, key, modifiers);
    if (!command || !editor_sync(self))
        return false;
    if (!self->start)
        command->run(self);
    return true;
}

static void on_clicked(Tool *tool, guint number)
{
    commands[number].run(tool);
}

void editor_bar_refresh(Editor *self)
{
    const ToolBar *bar = self->tool.bar;
    if (!bar)
        return;
    guint points = count_selected(self, TARN_POINTS);
    tarn_bar_show(bar, self->mode, _(hints[self->mode]));
    for (int i = JOIN; i < BUTTON_COUNT; i++)
        gtk_widget_set_sensitive(bar->buttons->pdata[i], i == JOIN ? points == 2 : points > 0);
}

static GtkWidget *list_more(void *self)
{
    return tarn_commands_menu(((Tool *)self)->bar->widget, commands, self, false);
}

GtkWidget *editor_bar_new(Tool *tool, const TarnNode *node)
{
    static const char *const helps[BUTTON_COUNT] = {
        N_("Draw paths, point by point (N)"),
        N_("Select and move (V). Drop a point on another to join them. Ctrl+drag frees a handle."),
        N_("Raise and lower points (H)"),
        N_("Turn the selection (R)"),
        N_("Join two selected points by a segment (J)"),
        N_("Part the paths at the selected points (Y)"),
        N_("Delete the selected run, or the selected points (Delete)")};
    ToolBar *bar = tarn_bar_new(tool, MODE_COUNT, on_clicked);
    for (int i = 0; i < BUTTON_COUNT; i++) {
        if (i == MODE_COUNT)
            tarn_bar_add_separator(bar);
        tarn_bar_add_button(bar, commands[i].label, _(helps[i]));
    }
    tarn_append(bar->row, tarn_menu_button("view-more-symbolic", NULL, _("More"), list_more, tool));
    editor_changed((Editor *)tool);
    return bar->widget;
}
