/* The build dialog. It edits the project's current profile, and is not modal. */
#include "app/window/build/build.h"

#include "app/window/inspector/field.h"
#include "app/window/widgets.h"
#include "core/build/target.h"

typedef struct {
    TarnWindow *window;
    TarnSession *session;
    GtkWindow *dialog;
    GtkWidget *chooser, *remove, *target, *folder, *settings, *progress, *working;
    GPtrArray *fields;
    TarnKey shape;        /* of what the settings' widgets were made for */
    GHashTable *opened;   /* the names of the groups that are open */
    TarnGraph *untouched; /* as it was once opening the dialog had added a profile; or NULL */
    bool showing;
    guint renewing, timer;
} Dialog;

static const TarnNode *profile_of(const Dialog *self)
{
    return tarn_graph_current_profile(self->session->graph);
}

static void commit_folder(Dialog *self)
{
    const TarnNode *profile = self->session->document ? profile_of(self) : NULL;
    const char *typed = gtk_editable_get_text(GTK_EDITABLE(self->folder));
    if (profile && !g_str_equal(typed, tarn_node_text(profile, "folder")))
        tarn_session_set_param(self->session, profile->id, tarn_type_param(profile->type, "folder"),
                               g_variant_new_string(typed));
}

static void close_dialog(Dialog *self)
{
    gtk_window_close(self->dialog);
}

static void start_build(Dialog *self)
{
    commit_folder(self);
    g_clear_pointer(&self->untouched, tarn_graph_unref);
    tarn_window_build(self->window, profile_of(self)->id);
    close_dialog(self);
}

static void on_build(Dialog *self)
{
    GtkWidget *focus = gtk_root_get_focus(GTK_ROOT(self->dialog));
    if (focus && !gtk_widget_is_ancestor(focus, self->folder))
        tarn_finish_typing(self->folder);
    start_build(self);
}

/* The dialog may be gone by the time that these answers come, so they take the session. */
static void on_folder_chosen(void *data, const char *path)
{
    TarnSession *session = data;
    const TarnNode *profile = tarn_graph_current_profile(session->graph);
    const char *project = tarn_document_path(session->document);
    g_autofree char *from = project ? g_path_get_dirname(project) : NULL;
    g_autofree char *kept =
        from && g_str_has_prefix(path, from) ? tarn_path_relative_to(path, from) : g_strdup(path);
    if (profile)
        tarn_session_set_param(session, profile->id, tarn_type_param(profile->type, "folder"),
                               g_variant_new_take_string(g_utf8_make_valid(kept, -1)));
}

static void on_choose(void *session, const char *id)
{
    TarnEdit edit = tarn_session_edit(session, _("Choose a build profile"));
    tarn_edit_choose_profile(edit.graph, id);
    tarn_edit_finish(&edit);
}

static void on_named_copy(void *data, const char *name)
{
    TarnSession *session = data;
    TarnEdit edit = tarn_session_edit(session, _("Add a build profile"));
    tarn_edit_add_profile(edit.graph, name, tarn_graph_current_profile(session->graph));
    tarn_edit_finish(&edit);
}

static void on_renamed(void *data, const char *name)
{
    TarnSession *session = data;
    const TarnNode *profile = tarn_graph_current_profile(session->graph);
    TarnEdit edit = tarn_session_edit(session, _("Rename a build profile"));
    if (profile)
        tarn_edit_rename_node(edit.graph, profile->id, name);
    tarn_edit_finish(&edit);
}

static void on_browse(Dialog *self)
{
    tarn_ask_file(self->folder, _("Build into"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL, NULL,
                  on_folder_chosen, self->session);
}

static void on_add(Dialog *self)
{
    commit_folder(self);
    tarn_ask_text(self->folder, _("Copy this profile as"), "", on_named_copy, self->session);
}

static void on_rename(Dialog *self)
{
    tarn_ask_text(self->folder, _("Rename the profile"), tarn_node_title(profile_of(self)),
                  on_renamed, self->session);
}

static void on_remove(Dialog *self)
{
    TarnEdit edit = tarn_session_edit(self->session, _("Remove a build profile"));
    tarn_edit_remove_node(edit.graph, profile_of(self)->id, false);
    tarn_edit_finish(&edit);
}

static GtkWidget *list_profiles(void *session)
{
    g_autoptr(GPtrArray) profiles = tarn_graph_profiles(((TarnSession *)session)->graph);
    GtkWidget *menu = tarn_column(0, NULL);
    for (guint i = 0; i < profiles->len; i++) {
        const TarnNode *profile = profiles->pdata[i];
        tarn_append(menu,
                    tarn_menu_item(tarn_node_title(profile), on_choose, session, profile->id));
    }
    return menu;
}

static void on_target(Dialog *self)
{
    if (self->showing)
        return;
    TarnEdit edit = tarn_session_edit(self->session, _("Change the build's target"));
    tarn_edit_set_target(edit.graph, profile_of(self)->id,
                         (TarnTargetKind)gtk_drop_down_get_selected(GTK_DROP_DOWN(self->target)));
    tarn_edit_finish(&edit);
}

static TarnKey shape_of(const TarnNode *profile)
{
    TarnKey key = tarn_key_add_text((TarnKey){0}, profile->id);
    for (const TarnParam *param = profile->type->params; param->key; param++)
        key = tarn_key_add_text(key, tarn_node_shows_param(profile, param) ? param->key : NULL);
    return key;
}

static gboolean renew_settings(void *data)
{
    Dialog *self = data;
    const TarnNode *profile = profile_of(self);
    self->renewing = 0;
    self->shape = shape_of(profile);
    g_ptr_array_set_size(self->fields, 0);
    tarn_box_clear(self->settings);
    GtkWidget *rows = self->settings;
    const char *group = NULL;
    for (const TarnParam *param = profile->type->params; param->key; param++) {
        if (param->own_editor || !tarn_node_shows_param(profile, param))
            continue;
        if (g_strcmp0(group, param->group) != 0) {
            rows = tarn_section_add(self->settings, _(group = param->group), false, self->opened);
            gtk_widget_set_margin_top(gtk_widget_get_last_child(self->settings), 4);
        }
        tarn_param_row_add(rows, self->fields, self->session, profile, param);
    }
    return G_SOURCE_REMOVE;
}

static void show_profile(Dialog *self, const TarnNode *profile)
{
    g_autoptr(GPtrArray) profiles = tarn_graph_profiles(self->session->graph);
    gtk_widget_set_sensitive(self->remove, profiles->len > 1);
    tarn_choice_button_show(self->chooser, tarn_node_title(profile));
    self->showing = true;
    gtk_drop_down_set_selected(GTK_DROP_DOWN(self->target),
                               (guint)tarn_node_choice(profile, "target"));
    self->showing = false;
    g_autofree char *usual = tarn_window_usual_build_folder(self->window);
    gtk_entry_set_placeholder_text(GTK_ENTRY(self->folder), usual);
    const char *folder = tarn_node_text(profile, "folder");
    if (g_strcmp0(folder, g_object_get_data(G_OBJECT(self->folder), "shown")) != 0)
        gtk_editable_set_text(GTK_EDITABLE(self->folder), folder);
    g_object_set_data_full(G_OBJECT(self->folder), "shown", g_strdup(folder), g_free);
}

/* New widgets wait for the main loop, since the change may come from one of the old ones. */
static void on_changed(Dialog *self)
{
    const TarnNode *profile = profile_of(self);
    if (!profile) {
        gtk_window_destroy(self->dialog);
        return;
    }
    show_profile(self, profile);
    TarnKey shape = shape_of(profile);
    if (!tarn_key_equal(&shape, &self->shape) && !self->renewing)
        self->renewing = g_idle_add_full(G_PRIORITY_HIGH, renew_settings, self, NULL);
    for (guint i = 0; !self->renewing && i < self->fields->len; i++)
        tarn_field_refresh(self->fields->pdata[i]);
}

static gboolean show_progress(void *data)
{
    Dialog *self = data;
    TarnEvaluatorStatus status = self->session->evaluator
                                     ? tarn_evaluator_status(self->session->evaluator)
                                     : (TarnEvaluatorStatus){0};
    gtk_widget_set_child_visible(self->working, status.building);
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(self->progress), status.build_fraction);
    return G_SOURCE_CONTINUE;
}

static void on_stop(Dialog *self)
{
    if (tarn_evaluator_status(self->session->evaluator).building)
        tarn_evaluator_cancel(self->session->evaluator);
}

/* Only having looked at the dialog leaves the project as it was. */
static gboolean on_close_request(Dialog *self)
{
    commit_folder(self);
    TarnDocument *document = self->session->document;
    if (!document || self->untouched != self->session->graph)
        return FALSE;
    tarn_document_go_to_step(document, tarn_document_step(document) - 1);
    return TRUE; /* with no profile left, on_changed has closed it */
}

static void on_unrealize(Dialog *self)
{
    g_clear_handle_id(&self->renewing, g_source_remove);
    g_clear_handle_id(&self->timer, g_source_remove);
    g_signal_handlers_disconnect_by_data(self->session, self);
    g_object_set_data(G_OBJECT(self->session), "build dialog", NULL);
}

static void free_dialog(void *data)
{
    Dialog *self = data;
    g_clear_handle_id(&self->renewing, g_source_remove);
    g_clear_pointer(&self->untouched, tarn_graph_unref);
    g_ptr_array_unref(self->fields);
    g_hash_table_unref(self->opened);
    g_free(self);
}

static GtkWidget *button_for(Dialog *self, GtkWidget *button, void (*clicked)(Dialog *))
{
    on(button, "clicked", clicked, self);
    return button;
}

static GtkWidget *labelled(const TarnNode *profile, const char *key, GtkWidget *control)
{
    const TarnParam *param = tarn_type_param(profile->type, key);
    return tarn_row(6, tarn_field_label(_(param->label), _(param->help)), tarn_expanding(control),
                    NULL);
}

static GtkWidget *make_settings(Dialog *self)
{
    const TarnNode *profile = profile_of(self);
    self->chooser = tarn_choice_button(_("Profile"), list_profiles, self->session);
    self->remove = button_for(
        self, tarn_icon_button("user-trash-symbolic", _("Remove this profile"), NULL), on_remove);
    self->target = tarn_drop_down(tarn_type_param(profile->type, "target")->choices, _("Target"));
    self->folder = tarn_named(g_object_new(GTK_TYPE_ENTRY, "hexpand", TRUE, NULL), _("Folder"));
    self->settings = tarn_column(3, NULL);
    on(self->target, "notify::selected", on_target, self);
    on(self->folder, "activate", start_build, self);
    on(tarn_add_controller(self->folder, gtk_event_controller_focus_new()), "leave", commit_folder,
       self);
    GtkWidget *profiles = tarn_row(
        2, tarn_expanding(self->chooser),
        button_for(self, tarn_icon_button("list-add-symbolic", _("Copy as a new profile"), NULL),
                   on_add),
        button_for(self, tarn_icon_button("document-edit-symbolic", _("Rename this profile"), NULL),
                   on_rename),
        self->remove, NULL);
    GtkWidget *browse = button_for(
        self, tarn_icon_button("folder-open-symbolic", _("Choose a folder"), NULL), on_browse);
    return tarn_column(
        3,
        tarn_row(6, tarn_field_label(_("Profile"), _("Settings that are saved with the project.")),
                 profiles, NULL),
        labelled(profile, "target", self->target),
        labelled(profile, "folder", tarn_row(2, self->folder, browse, NULL)),
        labelled(profile, "size", tarn_build_size_new(self->session)), self->settings, NULL);
}

static GtkWidget *make_foot(Dialog *self)
{
    self->progress = tarn_named(
        g_object_new(GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER, "hexpand", TRUE, NULL),
        _("Progress"));
    self->working = tarn_row(
        8, gtk_label_new(_("Building")), self->progress,
        button_for(self, tarn_icon_button("process-stop-symbolic", _("Cancel the build"), NULL),
                   on_stop),
        NULL);
    GtkWidget *build = tarn_styled(
        tarn_named(gtk_button_new_with_mnemonic(_("_Build")), _("Build now")), "suggested-action");
    return tarn_styled(
        tarn_row(8, self->working,
                 button_for(self, gtk_button_new_with_mnemonic(_("_Close")), close_dialog),
                 button_for(self, build, on_build), NULL),
        "inspector-content");
}

static GtkWidget *pane_of(GtkWidget *content)
{
    GtkWidget *pane =
        tarn_styled(tarn_scrolled(tarn_styled(content, "inspector-content")), "inspector dense");
    gtk_widget_set_size_request(pane, 380, -1);
    return tarn_expanding(pane);
}

static TarnGraph *add_first_profile(TarnWindow *window)
{
    g_autofree char *folder = tarn_window_usual_build_folder(window);
    TarnEdit edit = tarn_session_edit(window->session, _("Add a build profile"));
    const char *id = tarn_edit_add_profile(edit.graph, _("Default"), NULL);
    tarn_edit_set_param(edit.graph, id, "folder",
                        g_variant_new_take_string(g_utf8_make_valid(folder, -1)), NULL);
    tarn_edit_set_param(edit.graph, id, "range", g_variant_new_string("keep"), NULL);

    tarn_edit_finish(&edit);
    return tarn_graph_ref(window->session->graph);
}

static void open_dialog(Dialog *self)
{
    GtkWidget *outlook = tarn_column(8, tarn_build_outlook_new(self->window),
                                     tarn_build_numbers_new(self->window), NULL);
    GtkWidget *panes =
        tarn_row(0, pane_of(make_settings(self)), gtk_separator_new(GTK_ORIENTATION_VERTICAL),
                 pane_of(outlook), NULL);
    gtk_widget_set_vexpand(panes, TRUE);
    gtk_window_set_child(self->dialog,
                         tarn_column(0, panes, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL),
                                     make_foot(self), NULL));
    gtk_window_set_titlebar(self->dialog,
                            g_object_new(GTK_TYPE_HEADER_BAR, "decoration-layout", ":close", NULL));
    g_object_set_data_full(G_OBJECT(self->dialog), "dialog", self, free_dialog);
    g_object_set_data(G_OBJECT(self->session), "build dialog", self->dialog);
    GtkEventController *keys =
        tarn_add_controller(GTK_WIDGET(self->dialog), gtk_shortcut_controller_new());
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(keys),
                                         gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                                                          gtk_named_action_new("window.close")));
    on(self->dialog, "close-request", on_close_request, self);
    on(self->dialog, "unrealize", on_unrealize, self);
    tarn_session_listen_while(self->session, "graph-changed", on_changed, self, self->settings);
    tarn_session_listen_while(self->session, "opened", gtk_window_destroy, self->dialog,
                              self->settings);
    g_hash_table_add(self->opened, (char *)g_intern_string(_("Region and tiles")));
    g_hash_table_add(self->opened, (char *)g_intern_string(_("Heights")));
    show_profile(self, profile_of(self));
    renew_settings(self);
    show_progress(self);
    self->timer = g_timeout_add(250, show_progress, self);
    gtk_window_present(self->dialog);
    gtk_widget_grab_focus(self->folder);
}

void tarn_window_show_build(TarnWindow *self)
{
    tarn_finish_typing(self->pages);
    GtkWindow *open = g_object_get_data(G_OBJECT(self->session), "build dialog");
    if (open) {
        gtk_window_present(open);
        return;
    }
    Dialog *dialog = g_new(Dialog, 1);
    *dialog = (Dialog){self,
                       self->session,
                       g_object_new(GTK_TYPE_WINDOW, "title", _("Build"), "transient-for",
                                    self->window, "destroy-with-parent", TRUE, "default-width", 820,
                                    "default-height", 700, NULL),
                       .fields = g_ptr_array_new(),
                       .opened = g_hash_table_new(NULL, NULL),
                       .untouched = tarn_graph_current_profile(self->session->graph)
                                        ? NULL
                                        : add_first_profile(self)};
    open_dialog(dialog);
}
