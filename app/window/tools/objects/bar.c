/* The tool's commands, and the bar that offers them with a hint. */
#include "app/window/tools/objects/placer.h"

#include "app/window/tools/bar.h"

static void choose_mode(Placer *self, PlacerMode mode)
{
    self->mode = mode;
    placer_stop_capturing(self);
    tarn_tool_take_pointer(&self->tool);
    placer_changed(self);
}

static void select_mode(Placer *self)
{
    choose_mode(self, PLACER_SELECT);
}

static void place_mode(Placer *self)
{
    choose_mode(self, PLACER_PLACE);
}

static void capture_mode(Placer *self)
{
    if (tarn_node_is_stamp(tarn_session_active(self->tool.session)))
        choose_mode(self, PLACER_CAPTURE);
}

/* NULL, and a word to the user, if nothing is selected. */
static GPtrArray *require_selection(Placer *self)
{
    g_autoptr(GPtrArray) chosen = tarn_objects_selected(self->objects, self->selection);
    if (!chosen->len)
        tarn_session_notify(self->tool.session, _("Select some objects first."));
    return chosen->len ? g_steal_pointer(&chosen) : NULL;
}

static void duplicate(Placer *self)
{
    g_autoptr(GPtrArray) chosen = require_selection(self);
    if (!chosen)
        return;
    TarnViewport *viewport = self->tool.viewport;
    double aside_m =
        round(30 /
              pane_pixels_per_m(viewport->show == SHOW_MAP ? &viewport->map : &viewport->solid) *
              10) /
        10;
    TarnEdit edit = tarn_session_edit(self->tool.session, _("Duplicate objects"));
    tarn_edit_duplicate_objects(edit.graph, self->node, self->selection,
                                vector(aside_m, -aside_m, 0), &edit.error);
    self->mode = PLACER_SELECT;
    placer_finish(self, &edit);
}

static void delete_selected(Placer *self)
{
    g_autoptr(GPtrArray) chosen = require_selection(self);
    if (!chosen)
        return;
    TarnEdit edit = tarn_session_edit(self->tool.session, _("Delete objects"));
    tarn_edit_delete_objects(edit.graph, self->node, self->selection, &edit.error);
    placer_finish(self, &edit);
}

static void drop(Placer *self)
{
    g_autoptr(GPtrArray) chosen = require_selection(self);
    TarnGround ground;
    TarnObjectMove move = {
        .ground = placer_ground(self, &ground), .drops = true, placer_assets(self)};
    if (chosen && !move.ground)
        tarn_session_notify(self->tool.session, _("No terrain lies beneath this layer."));
    if (!chosen || !move.ground)
        return;
    TarnEdit edit = tarn_session_edit(self->tool.session, _("Drop objects"));
    tarn_edit_move_objects(edit.graph, self->node, self->objects, self->selection, &move,
                           &edit.error);
    placer_finish(self, &edit);
}

static void on_prefab_named(void *data, const char *name)
{
    Placer *self = data;
    g_autoptr(GPtrArray) chosen = placer_sync(self) ? require_selection(self) : NULL;
    if (!chosen)
        return;
    TarnEdit edit = tarn_session_edit(self->tool.session, _("Make a prefab"));
    tarn_edit_make_prefab(edit.graph, self->node, self->selection, name, tarn_objects_pivot(chosen),
                          &edit.error);
    placer_finish(self, &edit);
}

static void make_prefab(Placer *self)
{
    g_autoptr(GPtrArray) chosen = require_selection(self);
    if (chosen)
        tarn_ask_text(self->tool.session->window, _("Name the prefab"), _("Prefab"),
                      on_prefab_named, self);
}

/* An object that has no asset node yet gets one. */
void placer_edit_asset(Placer *self)
{
    g_autoptr(GPtrArray) chosen = require_selection(self);
    if (!chosen)
        return;
    TarnSession *session = self->tool.session;
    const TarnObject *object = chosen->pdata[0];
    const TarnAsset *asset = placer_asset_of(self, object);
    const TarnUse *use = tarn_objects_use(self->objects, object->placed.kind);
    const char *known = use->prefab ? use->prefab : asset ? asset->id : NULL;
    if (tarn_graph_find(session->graph, known)) {
        tarn_session_select(session, known);
        return;
    }
    TarnEdit edit = tarn_session_edit(session, _("Make an asset"));
    const char *made = use->file && tarn_asset_file_is_mesh(use->file)
                           ? tarn_edit_make_asset_of_mesh(
                                 edit.graph, use->file, placer_place_of(self, object), &edit.error)
                           : tarn_edit_make_prefab(edit.graph, self->node, self->selection,
                                                   placer_name_of(self, object->cells),
                                                   tarn_objects_pivot(chosen), &edit.error);
    tarn_edit_finish_and_select(&edit, made);
}

static void select_where(Placer *self, const bool *uses)
{
    for (guint i = 0; i < self->objects->count; i++)
        if (!uses || uses[self->objects->rows[i].placed.kind])
            g_hash_table_add(self->selection, g_strdup(self->objects->rows[i].id));
    select_mode(self);
}

static void select_all(Placer *self)
{
    select_where(self, NULL);
}

static void select_alike(Placer *self)
{
    g_autoptr(GPtrArray) chosen = require_selection(self);
    g_autoptr(GHashTable) assets = g_hash_table_new(NULL, NULL);
    for (guint i = 0; chosen && i < chosen->len; i++)
        g_hash_table_add(assets, (void *)placer_asset_of(self, chosen->pdata[i]));
    g_autofree bool *uses = g_new0(bool, self->objects->uses->len + 1);
    for (guint i = 0; placer_assets(self) && i < self->objects->uses->len; i++)
        uses[i] = g_hash_table_contains(
            assets, tarn_assets_find(placer_assets(self), tarn_objects_use(self->objects, i)));
    select_where(self, uses);
}

static void select_nothing(Placer *self)
{
    if (self->mode == PLACER_SELECT)
        g_hash_table_remove_all(self->selection);
    select_mode(self);
}

/* The modes come first, in their order. Those with keys_only have a button instead of a menu item.
 */
enum { DUPLICATE = PLACER_MODES, DELETE, BUTTON_COUNT };
static const TarnCommand commands[] = {
    {N_("Select"), "v", COMMAND(select_mode), .keys_only = true},
    {N_("Place"), "n", COMMAND(place_mode), .keys_only = true},
    {N_("Capture"), "c", COMMAND(capture_mode), .keys_only = true},
    {N_("Duplicate"), "<Control>d", COMMAND(duplicate), .keys_only = true},
    {N_("Delete"), "Delete|x|BackSpace", COMMAND(delete_selected), .keys_only = true},
    {N_("Drop to the ground"), "g", COMMAND(drop)},
    {N_("Make a prefab…"), "<Control>g", COMMAND(make_prefab)},
    {N_("Edit the asset"), "Return", COMMAND(placer_edit_asset)},
    {N_("Select all of the same asset"), "k", COMMAND(select_alike)},
    {N_("Select all"), "<Control>a", COMMAND(select_all)},
    {N_("Stop placing, or select nothing"), "Escape", COMMAND(select_nothing)},
    {0},
};

const TarnCommand *const tarn_object_commands = commands;

bool placer_key(Tool *tool, guint key, GdkModifierType modifiers)
{
    Placer *self = (Placer *)tool;
    const TarnCommand *command = tarn_tool_command(tool, commands, key, modifiers);
    if (!command || !placer_sync(self))
        return false;
    if (!self->held)
        command->run(self);
    return true;
}

static void on_clicked(Tool *tool, guint number)
{
    commands[number].run(tool);
}

static const char *hint_of(const Placer *self)
{
    static const char *const holds[] = {
        [HOLD_RAISE] = N_("Drag to raise or lower."),
        [HOLD_SCALE] = N_("Drag to scale."),
        [HOLD_WIDTH] = N_("Drag to change its width."),
        [HOLD_LENGTH] = N_("Drag to change its length."),
        [HOLD_HEIGHT] = N_("Drag to change its height."),
        [HOLD_MOVE] = N_("Drag to move. Shift then keeps it to east or north."),
        [HOLD_TURN] = N_("Drag to turn. Shift then turns in steps of 15°.")};
    static const char *const modes[] = {
        N_("Click an object. Shift+click adds to the selection, and Ctrl+drag selects a box."),
        N_("Click the terrain to place it. Esc stops."),
        N_("Drag a box round the ground. Selected objects become part of the asset.")};
    return self->capturing ? _("Capturing…")
           : self->hovered ? _(holds[self->hovered])
                           : _(modes[self->mode]);
}

void placer_bar_refresh(Placer *self)
{
    const ToolBar *bar = self->tool.bar;
    if (!bar)
        return;
    tarn_bar_show(bar, self->mode, hint_of(self));
    for (int i = DUPLICATE; i < BUTTON_COUNT; i++)
        gtk_widget_set_sensitive(bar->buttons->pdata[i], g_hash_table_size(self->selection) > 0);
    tarn_choice_button_show(self->choice, placer_name_of(self, self->chosen));
}

static void on_follow(Placer *self, GtkCheckButton *button)
{
    self->floats = !gtk_check_button_get_active(button);
}

static GtkWidget *list_more(void *data)
{
    Placer *self = data;
    GtkWidget *follow = g_object_new(GTK_TYPE_CHECK_BUTTON, "label", _("Moves follow the ground"),
                                     "active", !self->floats, NULL);
    on(follow, "toggled", on_follow, self);
    return tarn_column(0, tarn_commands_menu(self->tool.bar->widget, commands, self, false), follow,
                       NULL);
}

GtkWidget *placer_bar_new(Tool *tool, const TarnNode *node)
{
    static const char *const helps[BUTTON_COUNT] = {
        N_("Select, move, turn and scale objects (V)"), N_("Place objects by clicking (N)"),
        N_("Turn a box of ground and its masks into an asset (C)"),
        N_("Duplicate the selection (Ctrl+D)"), N_("Delete the selection (Delete)")};
    Placer *self = (Placer *)tool;
    ToolBar *bar = tarn_bar_new(tool, PLACER_MODES, on_clicked);
    self->choice = tarn_choice_button(_("What to place"), placer_list_to_place, self);
    g_object_set(self->choice, "width-request", 110, "hexpand", FALSE, NULL);
    for (int i = 0; i < BUTTON_COUNT; i++) {
        tarn_bar_add_button(bar, commands[i].label, _(helps[i]));
        if (i == PLACER_PLACE)
            tarn_append(bar->row, self->choice);
        if (i == PLACER_CAPTURE)
            tarn_bar_add_separator(bar);
    }
    gtk_widget_set_visible(bar->buttons->pdata[PLACER_CAPTURE], tarn_node_is_stamp(node));
    tarn_append(bar->row, tarn_menu_button("view-more-symbolic", NULL, _("More"), list_more, self));
    placer_changed(self);
    return bar->widget;
}
