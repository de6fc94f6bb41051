/* The commands of the whole window, and when each can be used. */
#include "app/window/shell/window.h"

#include "app/window/help/help.h"
#include "app/window/preferences.h"
#include "app/window/widgets.h"
#include "core/layers/defaults.h"

static void step_by(TarnWindow *self, int steps)
{
    tarn_document_go_to_step(self->session->document,
                             tarn_document_step(self->session->document) + steps);
}

static void undo(TarnWindow *self)
{
    step_by(self, -1);
}

static void redo(TarnWindow *self)
{
    step_by(self, 1);
}

static void on_renamed(void *session, const char *name)
{
    TarnEdit edit = tarn_session_edit(session, _("Rename"));
    tarn_edit_name_node(edit.graph, tarn_session_active(session)->id, name);
    tarn_edit_finish(&edit);
}

static void rename_active(TarnWindow *self)
{
    const TarnNode *node = tarn_session_active(self->session);
    if (node)
        tarn_ask_text(self->pages, _("Rename"), tarn_node_title(node), on_renamed, self->session);
}

/* A group is bypassed by bypassing all that it holds. */
static void bypass(TarnWindow *self)
{
    const TarnSession *session = self->session;
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    bool all_bypassed = true;
    for (int i = 0; i < tarn_graph_count(session->graph); i++) {
        const TarnNode *node = tarn_graph_at(session->graph, i);
        const TarnNode *shown = tarn_graph_stand_in(session->graph, node->id, session->scope);
        if (tarn_node_is_layer(node) && (tarn_session_is_selected(session, node->id) ||
                                         (shown && tarn_session_is_selected(session, shown->id)))) {
            g_ptr_array_add(ids, (char *)node->id);
            all_bypassed &= tarn_node_is_bypassed(node);
        }
    }
    TarnEdit edit = tarn_session_edit(self->session, _("Bypass"));
    for (guint i = 0; i < ids->len; i++)
        tarn_edit_set_param(edit.graph, ids->pdata[i], "bypass",
                            all_bypassed ? NULL : g_variant_new_boolean(TRUE), NULL);
    tarn_edit_finish(&edit);
}

static void unpin(TarnWindow *self)
{
    tarn_session_pin(self->session, NULL, false);
}

/* With nothing selected, it pins the whole terrain. */
static void pin(TarnWindow *self)
{
    const TarnNode *node = tarn_session_active(self->session);
    if (!node && !self->session->pin.node)
        node = tarn_graph_raster(self->session->graph, TARN_RASTER_HEIGHT);
    bool same = !node || self->session->pin.node == tarn_session_result_of(self->session, node->id);
    tarn_session_pin(self->session, same ? NULL : node->id, false);
}

static void toggle_pin(TarnWindow *self)
{
    (self->session->pin.node ? unpin : pin)(self);
}

static void toggle_packed(TarnWindow *self)
{
    bool packed = g_hash_table_size(self->session->graph->files) > 0;
    TarnEdit edit = tarn_session_edit(self->session, packed ? _("Link files") : _("Pack files"));
    (packed ? tarn_edit_unpack_files : tarn_edit_pack_files)(edit.graph, &edit.error);
    if (tarn_edit_finish(&edit))
        tarn_session_notify(self->session, "%s",
                            g_hash_table_size(self->session->graph->files)
                                ? _("The project now holds copies of its files.")
                                : _("The project holds no copies of files."));
}

static void show_preferences(TarnWindow *self)
{
    tarn_preferences_show(self->session, self->window);
}

static void show_help(TarnWindow *self)
{
    tarn_help_show(self->session);
}

static void show_about(TarnWindow *self)
{
    adw_show_about_window(self->window, "application-name", "Tarn", "application-icon", TARN_APP_ID,
                          "version", TARN_VERSION, "comments", _("Node-based terrain for games"),
                          "translator-credits", _("translator-credits"), "license-type",
                          GTK_LICENSE_MIT_X11, NULL);
}

static void quit(TarnWindow *self)
{
    gtk_window_close(self->window);
}

#define ACTION(name, function) COMMAND(function), "win." name

/* Those with no keys of their own here get them from the panels. */
static const TarnCommand commands[] = {
    {N_("New…"), "<Control>n", ACTION("new", tarn_window_show_start)},
    {N_("Open…"), "<Control>o", ACTION("open", tarn_window_ask_open)},
    {N_("Import a file…"), "<Control>i", ACTION("import", tarn_window_ask_import)},
    {N_("Save"), "<Control>s", ACTION("save", tarn_window_save)},
    {N_("Save as…"), "<Control><Shift>s", ACTION("save-as", tarn_window_save_as)},
    {N_("Pack or link the files"), NULL, ACTION("pack", toggle_packed)},
    {N_("World…"), "<Control>w", ACTION("world", tarn_window_show_world)},
    {N_("Build…"), "<Control>b", ACTION("build", tarn_window_show_build)},
    {N_("Dock the layers"), "F9", ACTION("dock", tarn_window_toggle_dock)},
    {N_("Preferences"), "<Control>comma", ACTION("preferences", show_preferences)},
    {N_("Help"), "F1", ACTION("help", show_help)},
    {N_("Keyboard shortcuts"), "<Control>question",
     ACTION("shortcuts", tarn_window_show_shortcuts)},
    {N_("About Tarn"), NULL, ACTION("about", show_about)},
    {N_("Quit"), "<Control>q", ACTION("quit", quit)},
    {N_("Undo"), "<Control>z", ACTION("undo", undo), .keys_only = true},
    {N_("Redo"), "<Control><Shift>z|<Control>y", ACTION("redo", redo), .keys_only = true},
    {N_("Graph or layers"), "<Control>l", ACTION("switch-view", tarn_window_switch_view),
     .keys_only = true},
    {N_("Next panel"), "F6", ACTION("next-panel", tarn_window_focus_next_panel), .keys_only = true},
    {"", NULL, ACTION("rename", rename_active), .keys_only = true},
    {"", NULL, ACTION("bypass", bypass), .keys_only = true},
    {"", NULL, ACTION("pin", pin), .keys_only = true},
    {"", NULL, ACTION("unpin", unpin), .keys_only = true},
    {"", NULL, ACTION("toggle-pin", toggle_pin), .keys_only = true},
    {0},
};

const TarnCommand *const tarn_window_commands = commands;

void tarn_window_add_actions(TarnWindow *self, GtkApplication *application)
{
    for (const TarnCommand *command = commands; command->label; command++) {
        g_autoptr(GSimpleAction) action =
            g_simple_action_new(command->action + strlen("win."), NULL);
        on(action, "activate", command->run, self);
        g_action_map_add_action(G_ACTION_MAP(self->window), G_ACTION(action));
        g_auto(GStrv) keys = g_strsplit(command->keys ? command->keys : "", "|", -1);
        gtk_application_set_accels_for_action(application, command->action,
                                              (const char *const *)keys);
    }
}

static void enable(TarnWindow *self, const char *name, bool enabled)
{
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->window), name)), enabled);
}

void tarn_window_update_actions(TarnWindow *self)
{
    static const char *const for_editing[] = {"save",  "save-as", "pack",        "world",
                                              "build", "dock",    "switch-view", "next-panel"};
    const TarnDocument *document = self->session->document;
    bool editing = tarn_window_is_editing(self);
    for (size_t i = 0; i < G_N_ELEMENTS(for_editing); i++)
        enable(self, for_editing[i], editing);
    enable(self, "undo", editing && tarn_document_step(document) > 0);
    enable(self, "redo",
           editing && tarn_document_step(document) + 1 < tarn_document_step_count(document));
}
