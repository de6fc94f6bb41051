/* The editor's commands, and the bar that offers them with a hint. */
#include "app/window/tools/network/editor.h"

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
    if (self->tool.viewport->tool >= TOOL_SUN)
        viewport_choose_tool(self->tool.viewport, TOOL_ORBIT);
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

static void let_go(Editor *self)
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
    {N_("End the path, or select nothing"), "Escape|Return", COMMAND(let_go)},
    {0},
};

const TarnCommand *const tarn_network_commands = commands;

bool editor_key(Tool *tool, guint key, GdkModifierType modifiers)
{
    Editor *self = (Editor *)tool;
    const TarnCommand *command = tarn_commands_find(commands, key, modifiers);
    if (!command || !editor_sync(self) ||
        (key == GDK_KEY_Escape && tool->viewport->tool != TOOL_ORBIT))
        return false;
    if (!self->start)
        command->run(self);
    return true;
}

typedef struct {
    GtkWidget *buttons[BUTTON_COUNT], *hint;
} Bar;

void editor_bar_refresh(Editor *self)
{
    const Bar *bar = self->bar ? g_object_get_data(G_OBJECT(self->bar), "bar") : NULL;
    if (!bar)
        return;
    for (EditorMode mode = 0; mode < MODE_COUNT; mode++) {
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(bar->buttons[mode]), mode == self->mode);
        tarn_set_class(bar->buttons[mode], "suggested-action", mode == self->mode);
        tarn_set_class(bar->buttons[mode], "flat", mode != self->mode);
    }
    gtk_widget_set_sensitive(bar->buttons[JOIN], count_selected(self, TARN_POINTS) == 2);
    gtk_widget_set_sensitive(bar->buttons[SPLIT], count_selected(self, TARN_POINTS) > 0);
    gtk_widget_set_sensitive(bar->buttons[DELETE], count_selected(self, TARN_POINTS) > 0);
    gtk_label_set_text(GTK_LABEL(bar->hint), _(hints[self->mode]));
}

static GtkWidget *list_more(void *self)
{
    return tarn_commands_menu(((Editor *)self)->bar, commands, self, false);
}

static GtkWidget *make_button(Editor *self, int index)
{
    static const char *const helps[BUTTON_COUNT] = {
        N_("Draw paths, point by point (N)"),
        N_("Select and move (V). Drop a point on another to join them. Ctrl+drag frees a handle."),
        N_("Raise and lower points (H)"),
        N_("Turn the selection (R)"),
        N_("Join two selected points by a segment (J)"),
        N_("Part the paths at the selected points (Y)"),
        N_("Delete the selected run, or the selected points (Delete)")};
    GtkWidget *button =
        g_object_new(index < MODE_COUNT ? GTK_TYPE_TOGGLE_BUTTON : GTK_TYPE_BUTTON, "label",
                     _(commands[index].label), "name", commands[index].label, "tooltip-text",
                     _(helps[index]), "focus-on-click", FALSE, NULL);
    on(button, "clicked", commands[index].run, self);
    return tarn_styled(button, "flat");
}

GtkWidget *editor_bar_new(Tool *tool, const TarnNode *node)
{
    Editor *self = (Editor *)tool;
    Bar *bar = g_new(Bar, 1);
    GtkWidget *row = tarn_row(2, NULL);
    for (int i = 0; i < BUTTON_COUNT; i++) {
        if (i == MODE_COUNT)
            tarn_append(row, gtk_separator_new(GTK_ORIENTATION_VERTICAL));
        tarn_append(row, bar->buttons[i] = make_button(self, i));
    }
    tarn_append(row, tarn_menu_button("view-more-symbolic", NULL, _("More"), list_more, self));
    bar->hint = tarn_label("", "hint");
    GtkWidget *box = tarn_column(0, row, bar->hint, NULL);
    g_object_set_data_full(G_OBJECT(box), "bar", bar, g_free);
    g_set_weak_pointer(&self->bar, box);
    editor_changed(self);
    return box;
}
