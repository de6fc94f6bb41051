/* The canvas's commands: from keys and the menu. */
#include "app/window/graph/canvas.h"

#include "app/window/picker.h"
#include "app/window/widgets.h"
#include "core/document/json_form.h"
#include "core/graph/fragment.h"

#include <math.h>

TarnEdit canvas_edit(TarnCanvas *self, const char *label)
{
    TarnEdit edit = tarn_session_edit(self->session, label);
    for (guint i = 0; i < self->cards->len; i++) {
        const Card *card = &g_array_index(self->cards, Card, i);
        if (!card->node->placed)
            tarn_edit_move_node(edit.graph, card->node->id, card->place.x, card->place.y);
    }
    return edit;
}

static TarnPlace place_for_new(const TarnCanvas *self)
{
    return self->pointer_inside ? self->pointer
                                : canvas_from_widget(self, gtk_widget_get_width(self->area) / 2.0,
                                                     gtk_widget_get_height(self->area) / 2.0);
}

static void add(TarnCanvas *self)
{
    self->held = (Socket){0};
    canvas_show_search(self, place_for_new(self));
}

static void on_node_found(void *data, const char *id)
{
    TarnCanvas *self = data;
    tarn_session_select(self->session, id);
    canvas_reveal(self, id);
    gtk_widget_grab_focus(self->area);
}

static void find(TarnCanvas *self)
{
    GArray *picks = tarn_picks_new();
    for (int i = 0; i < tarn_graph_count(self->session->graph); i++) {
        const TarnNode *node = tarn_graph_at(self->session->graph, i);
        if (tarn_node_is_hidden(node))
            continue;
        TarnPick *pick = tarn_picks_add(picks, node->id, tarn_node_title(node), _("Nodes"),
                                        node->type ? _(node->type->label) : node->type_key);
        g_free(pick->keywords);
        pick->keywords = g_strjoin(" ", node->id, node->type_key, pick->help, NULL);
    }
    tarn_picker_show(self->area, gtk_widget_get_width(self->area) / 2.0, 0, picks, false,
                     on_node_found, self);
}

static void remove_selected(TarnCanvas *self, const char *label, bool bridge)
{
    TarnEdit edit = canvas_edit(self, label);
    tarn_edit_remove_nodes(edit.graph, self->session->selection, bridge);
    tarn_edit_finish(&edit);
}

static void delete_and_reconnect(TarnCanvas *self)
{
    remove_selected(self, _("Delete"), true);
}

static void delete_with_wires(TarnCanvas *self)
{
    remove_selected(self, _("Delete"), false);
}

static TarnGraph *copy_selection(TarnCanvas *self)
{
    g_autoptr(TarnGraph) placed = canvas_edit(self, "").graph;
    return tarn_fragment_copy(placed, self->session->selection);
}

static void copy(TarnCanvas *self)
{
    g_autoptr(TarnGraph) fragment = copy_selection(self);
    g_autofree char *json = tarn_json_form_print(fragment);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(self->area), json);
}

static void cut(TarnCanvas *self)
{
    copy(self);
    remove_selected(self, C_("verb", "Cut"), true);
}

static void paste_and_select(TarnCanvas *self, const TarnGraph *fragment, TarnPlace at,
                             const char *label)
{
    TarnEdit edit = canvas_edit(self, label);
    g_autoptr(GPtrArray) ids = canvas_paste_at(self, edit.graph, fragment, at);
    if (tarn_edit_finish(&edit))
        tarn_session_select_many(self->session, ids);
}

static void on_clipboard_read(GObject *clipboard, GAsyncResult *result, void *data)
{
    TarnCanvas *self = data;
    g_autoptr(TarnSession) session = self->session;
    g_autofree char *text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnGraph) fragment = tarn_json_form_parse(text ? text : "", -1, &error);
    if (fragment && session->document)
        paste_and_select(self, fragment, self->add_at, _("Paste"));
    else if (error)
        tarn_session_notify(session, _("The clipboard holds no nodes. %s"), error->message);
}

static void paste(TarnCanvas *self)
{
    self->add_at = place_for_new(self);
    g_object_ref(self->session);
    gdk_clipboard_read_text_async(gtk_widget_get_clipboard(self->area), NULL, on_clipboard_read,
                                  self);
}

/* The box round the selected cards, as its two corners. */
static void selection_bounds(const TarnCanvas *self, TarnPlace box[2])
{
    if (!canvas_bounds(self, true, box))
        box[0] = box[1] = place_for_new(self);
}

static void duplicate(TarnCanvas *self)
{
    TarnPlace box[2];
    selection_bounds(self, box);
    g_autoptr(TarnGraph) fragment = copy_selection(self);
    paste_and_select(self, fragment, (TarnPlace){box[0].x + 16, box[1].y + 24}, _("Duplicate"));
}

static void group(TarnCanvas *self)
{
    TarnEdit edit = canvas_edit(self, C_("verb", "Group"));
    tarn_edit_finish_and_select(&edit,
                                tarn_edit_group(edit.graph, self->session->selection, &edit.error));
}

static const char *active_group(const TarnCanvas *self)
{
    const TarnNode *node = tarn_session_active(self->session);
    return node && tarn_node_structure(node) == TARN_STRUCTURE_GROUP ? node->id : NULL;
}

static void ungroup(TarnCanvas *self)
{
    if (!active_group(self))
        return;
    TarnEdit edit = canvas_edit(self, _("Ungroup"));
    tarn_edit_ungroup(edit.graph, active_group(self));
    tarn_edit_finish(&edit);
}

static void enter(TarnCanvas *self)
{
    if (active_group(self))
        tarn_session_enter(self->session, active_group(self));
}

static void escape(TarnCanvas *self)
{
    const TarnNode *scope = tarn_graph_find(self->session->graph, self->scope);
    if (self->drag) {
        tarn_document_end_gesture(self->session->document, false);
        canvas_end_drag(self);
    } else if (scope) {
        tarn_session_enter(self->session, scope->parent);
        tarn_session_select(self->session, scope->id);
    } else {
        tarn_session_select(self->session, NULL);
    }
}

static void frame(TarnCanvas *self)
{
    TarnPlace box[2];
    selection_bounds(self, box);
    TarnEdit edit = canvas_edit(self, _("Add a frame"));
    const char *id = canvas_add(self, &edit, tarn_structure_key(TARN_STRUCTURE_FRAME),
                                (TarnPlace){box[0].x - 24, box[0].y - 40});
    if (self->session->selection->len)
        tarn_edit_set_editor_state(
            edit.graph, id, "size",
            tarn_value_numbers((double[]){box[1].x - box[0].x + 48, box[1].y - box[0].y + 60}, 2));
    tarn_edit_finish_and_select(&edit, id);
}

static void lay_out(TarnCanvas *self)
{
    TarnEdit edit = tarn_session_edit(self->session, _("Lay out"));
    tarn_edit_lay_out(edit.graph, self->scope, true);
    tarn_edit_finish(&edit);
    canvas_fit(self, false);
}

static void fit_all(TarnCanvas *self)
{
    canvas_fit(self, false);
}

static void fit_selection(TarnCanvas *self)
{
    canvas_fit(self, self->session->selection->len > 0);
}

static void select_all(TarnCanvas *self)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    for (guint i = 0; i < self->cards->len; i++)
        g_ptr_array_add(ids, (char *)g_array_index(self->cards, Card, i).node->id);
    tarn_session_select_many(self->session, ids);
}

/* The arrows step to the nearest card that lies that way. */
static gboolean on_key(TarnCanvas *self, guint key)
{
    int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    int dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    const TarnNode *active = tarn_session_active(self->session);
    const Card *from = canvas_card(self, active ? active->id : NULL);
    const Card *best = NULL;
    double least = INFINITY;
    for (guint i = 0; (dx || dy) && i < self->cards->len; i++) {
        const Card *card = &g_array_index(self->cards, Card, i);
        TarnPlace away =
            from ? (TarnPlace){card->place.x - from->place.x, card->place.y - from->place.y}
                 : (TarnPlace){dx, dy};
        double ahead = away.x * dx + away.y * dy;
        double cost = ahead + 3 * fabs(away.x * dy - away.y * dx);
        if (ahead > 0 && cost < least) {
            least = cost;
            best = card;
        }
    }
    if (best)
        on_node_found(self, best->node->id);
    return dx || dy;
}

static const TarnCommand commands[] = {
    {N_("Add a node…"), "Tab|<Shift>a", COMMAND(add)},
    {N_("Paste"), "<Control>v", COMMAND(paste)},
    {N_("Find a node…"), "<Control>f", COMMAND(find)},
    {N_("Lay out"), "l", COMMAND(lay_out)},
    {N_("Fit all"), "h|Home", COMMAND(fit_all)},
    {N_("Frame"), "<Control>j", COMMAND(frame)},
    {N_("Rename"), "F2", .action = "win.rename", .needs_selection = true},
    {N_("Bypass"), "b", .action = "win.bypass", .needs_selection = true},
    {N_("Pin the view"), "p", .action = "win.pin", .needs_selection = true},
    {N_("Duplicate"), "<Control>d", COMMAND(duplicate), .needs_selection = true},
    {N_("Copy"), "<Control>c", COMMAND(copy), .needs_selection = true},
    {NC_("verb", "Cut"), "<Control>x", COMMAND(cut), .needs_selection = true, .context = "verb"},
    {NC_("verb", "Group"), "<Control>g", COMMAND(group), .needs_selection = true,
     .context = "verb"},
    {N_("Ungroup"), "<Control><Shift>g", COMMAND(ungroup), .needs_selection = true},
    {N_("Delete and reconnect"), "Delete|x|BackSpace", COMMAND(delete_and_reconnect),
     .needs_selection = true},
    {N_("Delete with its wires"), "<Shift>Delete", COMMAND(delete_with_wires),
     .needs_selection = true},
    {N_("Fit the selection"), "f", COMMAND(fit_selection), .keys_only = true},
    {N_("Select all"), "<Control>a", COMMAND(select_all), .keys_only = true},
    {N_("Enter the group"), "Return|i", COMMAND(enter), .keys_only = true},
    {N_("Leave the group, or select nothing"), "Escape|u", COMMAND(escape), .keys_only = true},
    {N_("Menu"), "Menu|<Shift>F10", COMMAND(canvas_show_menu), .keys_only = true},
    {0},
};

const TarnCommand *const tarn_canvas_commands = commands;

void canvas_show_menu(TarnCanvas *self)
{
    TarnPlace at = canvas_to_widget(self, place_for_new(self));
    tarn_pop_up(tarn_popover(tarn_commands_menu(self->area, commands, self,
                                                canvas_card_at(self, self->pointer) != NULL)),
                self->area, at.x, at.y);
}

void canvas_add_commands(TarnCanvas *self)
{
    tarn_commands_bind(self->area, commands, self, self->session);
    on(tarn_add_controller(self->area, gtk_event_controller_key_new()), "key-pressed", on_key,
       self);
    self->tools = tarn_row(0, tarn_command_button("list-add-symbolic", &commands[0], self),
                           tarn_command_button("edit-find-symbolic", &commands[2], self),
                           tarn_command_button("view-grid-symbolic", &commands[3], self),
                           tarn_command_button("zoom-fit-best-symbolic", &commands[4], self), NULL);
}
