#include "app/window/shell/window.h"

#include "app/window/inspector/inspector.h"
#include "app/window/preferences.h"
#include "app/window/widgets.h"
#include "nodes/files/importing.h"

static bool is_editing(const TarnWindow *self)
{
    return gtk_stack_get_visible_child(GTK_STACK(self->pages)) != self->start;
}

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
    tarn_edit_rename_node(edit.graph, tarn_session_active(session)->id, name);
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

static void switch_view(TarnWindow *self)
{
    bool graph =
        g_strcmp0(gtk_stack_get_visible_child_name(GTK_STACK(self->views)), "graph") != 0 ||
        gtk_widget_get_visible(self->dock);
    gtk_stack_set_visible_child_name(GTK_STACK(self->views), graph ? "graph" : "layers");
    gtk_widget_grab_focus(graph ? self->canvas->area : self->layers->keys);
}

static void move_widget(GtkWidget *widget, GtkWidget *box)
{
    g_object_ref(widget);
    gtk_box_remove(GTK_BOX(gtk_widget_get_parent(widget)), widget);
    tarn_append(box, widget);
    g_object_unref(widget);
}

static void toggle_dock(TarnWindow *self)
{
    bool docked = !gtk_widget_get_visible(self->dock);
    gtk_window_set_focus(self->window, NULL);
    gtk_stack_set_visible_child_name(GTK_STACK(self->views), docked ? "graph" : "layers");
    move_widget(self->layers->tools,
                docked ? gtk_widget_get_first_child(self->dock)
                       : gtk_stack_get_child_by_name(GTK_STACK(self->view_tools), "layers"));
    move_widget(self->layers->widget, docked ? self->dock : self->layers_page);
    gtk_widget_set_visible(self->dock, docked);
    gtk_widget_set_visible(self->switcher, !docked);
    tarn_preference_set_number("docked", docked);
}

/* Tab belongs to the canvas, so this is how the keyboard gets from panel to panel. */
static void focus_next_panel(TarnWindow *self)
{
    GtkWidget *panels[] = {self->viewport->widget, self->canvas->area, self->layers->keys,
                           self->inspector};
    GtkWidget *focus = gtk_window_get_focus(self->window);
    size_t current = G_N_ELEMENTS(panels) - 1;
    for (size_t i = 0; focus && i < G_N_ELEMENTS(panels); i++)
        current = focus == panels[i] || gtk_widget_is_ancestor(focus, panels[i]) ? i : current;
    do
        current = (current + 1) % G_N_ELEMENTS(panels);
    while (!gtk_widget_get_mapped(panels[current]));
    if (current == 0)
        gtk_widget_grab_focus(self->viewport->show == SHOW_MAP ? self->viewport->map.area
                                                               : self->viewport->solid.area);
    else if (panels[current] == self->inspector)
        gtk_widget_child_focus(self->inspector, GTK_DIR_TAB_FORWARD);
    else
        gtk_widget_grab_focus(panels[current]);
}

static void show_preferences(TarnWindow *self)
{
    tarn_preferences_show(self->session, self->window);
}

static void show_about(TarnWindow *self)
{
    adw_show_about_window(self->window, "application-name", "Tarn", "application-icon", TARN_APP_ID,
                          "version", TARN_VERSION, "comments", _("Node-based terrain for games"),
                          "license-type", GTK_LICENSE_MIT_X11, NULL);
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
    {N_("Dock the layers"), "F9", ACTION("dock", toggle_dock)},
    {N_("Preferences"), "<Control>comma", ACTION("preferences", show_preferences)},
    {N_("Keyboard shortcuts"), "<Control>question",
     ACTION("shortcuts", tarn_window_show_shortcuts)},
    {N_("About Tarn"), NULL, ACTION("about", show_about)},
    {N_("Quit"), "<Control>q", ACTION("quit", quit)},
    {N_("Undo"), "<Control>z", ACTION("undo", undo), .keys_only = true},
    {N_("Redo"), "<Control><Shift>z|<Control>y", ACTION("redo", redo), .keys_only = true},
    {N_("Graph or layers"), "<Control>l", ACTION("switch-view", switch_view), .keys_only = true},
    {N_("Next panel"), "F6", ACTION("next-panel", focus_next_panel), .keys_only = true},
    {"", NULL, ACTION("rename", rename_active), .keys_only = true},
    {"", NULL, ACTION("bypass", bypass), .keys_only = true},
    {"", NULL, ACTION("pin", pin), .keys_only = true},
    {"", NULL, ACTION("unpin", unpin), .keys_only = true},
    {"", NULL, ACTION("toggle-pin", toggle_pin), .keys_only = true},
    {0},
};

const TarnCommand *const tarn_window_commands = commands;

static void add_actions(TarnWindow *self, GtkApplication *application)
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

static void update_state(TarnWindow *self)
{
    static const char *const for_editing[] = {"save",  "save-as", "pack",        "world",
                                              "build", "dock",    "switch-view", "next-panel"};
    const TarnDocument *document = self->session->document;
    bool editing = is_editing(self);
    if (!document)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(for_editing); i++)
        enable(self, for_editing[i], editing);
    enable(self, "undo", editing && tarn_document_step(document) > 0);
    enable(self, "redo",
           editing && tarn_document_step(document) + 1 < tarn_document_step_count(document));
    for (int i = 0; i < 2; i++)
        gtk_widget_set_visible(self->editor_controls[i], editing);
    g_autofree char *name = tarn_window_project_name(self);
    g_autofree char *title =
        editing ? g_strconcat(tarn_document_is_unsaved(document) ? "• " : "", name, NULL)
                : g_strdup("Tarn");
    g_autofree char *window_title =
        editing ? g_strconcat(title, " – Tarn", NULL) : g_strdup("Tarn");
    g_autofree char *preview = g_strdup_printf(_("Preview %d"), self->session->wish.size);
    adw_window_title_set_title(ADW_WINDOW_TITLE(self->title), title);
    adw_window_title_set_subtitle(
        ADW_WINDOW_TITLE(self->title),
        tarn_document_recovery_problem(document) ? _("Crash recovery is not working") : "");
    gtk_widget_set_tooltip_text(self->title, tarn_document_recovery_problem(document));
    gtk_window_set_title(self->window, window_title);
    gtk_menu_button_set_label(GTK_MENU_BUTTON(self->preview_button), preview);
}

void tarn_window_edit(TarnWindow *self, TarnDocument *document, const char *untitled_name)
{
    g_free(self->untitled_name);
    self->untitled_name = g_strdup(untitled_name);
    g_clear_pointer(&self->build_folder, g_free);
    if (tarn_document_path(document))
        tarn_recent_add(tarn_document_path(document));
    tarn_session_set_document(self->session, document);
    gtk_stack_set_visible_child_name(GTK_STACK(self->pages), "editor");
    gtk_widget_grab_focus(self->canvas->area);
    g_clear_pointer(&self->recoveries, g_ptr_array_unref);
}

static void go_to_step(void *session, const char *number)
{
    tarn_document_go_to_step(((TarnSession *)session)->document,
                             (int)g_ascii_strtoll(number, NULL, 10));
}

static GtkWidget *list_history(void *data)
{
    const TarnSession *session = data;
    GtkWidget *menu = tarn_column(0, NULL);
    for (int step = tarn_document_step_count(session->document); step-- > 0;) {
        g_autofree char *number = g_strdup_printf("%d", step);
        GtkWidget *item = tarn_menu_item(tarn_document_step_label(session->document, step),
                                         go_to_step, data, number);
        tarn_set_class(item, "current", step == tarn_document_step(session->document));
        tarn_set_class(item, "dim-label", step > tarn_document_step(session->document));
        tarn_append(menu, item);
    }
    return menu;
}

static void choose_preview(void *data, const char *size)
{
    TarnWindow *self = data;
    self->session->wish.size = (int)g_ascii_strtoll(size, NULL, 10);
    tarn_session_refresh(self->session);
    viewport_moved(self->viewport);
    update_state(self);
}

static GtkWidget *list_previews(void *data)
{
    enum { LARGEST = 4097 };
    int own = tarn_grid_longer(((TarnWindow *)data)->session->graph->world.samples);
    GtkWidget *menu = tarn_column(0, NULL);
    for (int size = 129; size <= LARGEST; size = 2 * size - 1) {
        for (int each = own > size / 2 + 1 && own < size ? own : size;; each = size) {
            g_autofree char *number = g_strdup_printf("%d", each);
            g_autofree char *label = g_strdup_printf(each == own ? _("%d, as built") : "%d", each);
            tarn_append(menu, tarn_menu_item(label, choose_preview, data, number));
            if (each == size)
                break;
        }
    }
    return menu;
}

static GtkWidget *list_commands(void *data)
{
    TarnWindow *self = data;
    return tarn_commands_menu(self->pages, commands, self, false);
}

static GtkWidget *make_header(TarnWindow *self)
{
    AdwHeaderBar *header = g_object_new(ADW_TYPE_HEADER_BAR, "title-widget",
                                        self->title = adw_window_title_new("Tarn", NULL), NULL);
    self->preview_button = tarn_menu_button(
        NULL, "", _("The size at which the terrain is previewed"), list_previews, self);
    self->editor_controls[0] =
        tarn_row(2, tarn_icon_button("document-save-symbolic", _("Save"), "win.save"),
                 tarn_icon_button("edit-undo-symbolic", _("Undo"), "win.undo"),
                 tarn_icon_button("edit-redo-symbolic", _("Redo"), "win.redo"),
                 tarn_menu_button("document-open-recent-symbolic", NULL, _("Undo history"),
                                  list_history, self->session),
                 NULL);
    self->editor_controls[1] =
        tarn_row(6, self->preview_button,
                 tarn_styled(g_object_new(GTK_TYPE_BUTTON, "label", _("Build"), "action-name",
                                          "win.build", "valign", GTK_ALIGN_CENTER, NULL),
                             "suggested-action"),
                 NULL);
    adw_header_bar_pack_start(header,
                              tarn_icon_button("document-open-symbolic", _("Open"), "win.open"));
    adw_header_bar_pack_start(header, self->editor_controls[0]);
    GtkWidget *menu =
        tarn_menu_button("open-menu-symbolic", NULL, _("Main menu"), list_commands, self);
    gtk_menu_button_set_primary(GTK_MENU_BUTTON(menu), TRUE);
    adw_header_bar_pack_end(header, menu);
    adw_header_bar_pack_end(header, self->editor_controls[1]);
    gtk_widget_set_vexpand(GTK_WIDGET(header), FALSE);
    return GTK_WIDGET(header);
}

/* Only the grown child takes up a change of size. */
static GtkWidget *split(GtkOrientation orientation, GtkWidget *start, GtkWidget *end,
                        GtkWidget *grown)
{
    return g_object_new(GTK_TYPE_PANED, "orientation", orientation, "start-child", start,
                        "end-child", end, "resize-start-child", !grown || grown == start,
                        "resize-end-child", !grown || grown == end, "shrink-start-child", FALSE,
                        "shrink-end-child", FALSE, "vexpand", TRUE, NULL);
}

static GtkWidget *make_editor(TarnWindow *self, int height)
{
    self->viewport = tarn_viewport_new(self->session);
    self->canvas = tarn_canvas_new(self->session);
    self->layers = tarn_layer_panel_new(self->session);
    self->inspector = tarn_inspector_new(self->session);
    self->views = gtk_stack_new();
    self->view_tools = g_object_new(GTK_TYPE_STACK, "hhomogeneous", FALSE, NULL);
    gtk_stack_add_titled(GTK_STACK(self->views), self->canvas->widget, "graph", _("Graph"));
    gtk_stack_add_titled(GTK_STACK(self->views),
                         self->layers_page = tarn_column(0, self->layers->widget, NULL), "layers",
                         _("Layers"));
    gtk_stack_add_named(GTK_STACK(self->view_tools), self->canvas->tools, "graph");
    gtk_stack_add_named(GTK_STACK(self->view_tools), tarn_row(0, self->layers->tools, NULL),
                        "layers");
    g_object_bind_property(self->views, "visible-child-name", self->view_tools,
                           "visible-child-name", G_BINDING_DEFAULT);
    self->switcher = g_object_new(GTK_TYPE_STACK_SWITCHER, "stack", self->views, NULL);
    GtkWidget *bar =
        tarn_row(10, self->switcher, self->view_tools, tarn_spacer(),
                 tarn_icon_button("sidebar-show-symbolic",
                                  _("Dock the layers beside the viewport (F9)"), "win.dock"),
                 NULL);
    self->dock = tarn_column(0, tarn_styled(tarn_row(0, NULL), "bar dense"), NULL);
    g_object_set(self->dock, "visible", FALSE, "width-request", 420, "hexpand", FALSE, NULL);

    self->rows = split(GTK_ORIENTATION_VERTICAL, self->viewport->widget,
                       tarn_column(0, tarn_styled(bar, "bar dense"), self->views, NULL), NULL);
    gtk_paned_set_position(GTK_PANED(self->rows), (height - 70) * 6 / 10);
    GtkWidget *work = split(GTK_ORIENTATION_HORIZONTAL, self->dock, self->rows, self->rows);
    gtk_widget_set_hexpand(self->inspector, FALSE);
    return tarn_column(0, split(GTK_ORIENTATION_HORIZONTAL, work, self->inspector, work),
                       tarn_status_bar_new(self), NULL);
}

static void show_notice(TarnWindow *self, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    AdwToast *toast = g_object_new(ADW_TYPE_TOAST, "priority", ADW_TOAST_PRIORITY_HIGH,
                                   "custom-title", tarn_paragraph(valid, NULL), NULL);
    gtk_label_set_max_width_chars(GTK_LABEL(adw_toast_get_custom_title(toast)), 80);
    AdwToast *older = g_object_get_data(G_OBJECT(self->toasts), "toast");
    if (older)
        adw_toast_dismiss(older);
    g_object_set_data_full(G_OBJECT(self->toasts), "toast", g_object_ref(toast), g_object_unref);
    adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(self->toasts), toast);
}

static gboolean on_drop(TarnWindow *self, const GValue *value)
{
    g_autoptr(GPtrArray) dropped = g_ptr_array_new();
    for (GSList *file = g_value_get_boxed(value); file; file = file->next)
        if (g_file_peek_path(file->data))
            g_ptr_array_add(dropped, (char *)g_file_peek_path(file->data));
    g_autoptr(GPtrArray) paths = tarn_import_sort_out(dropped);
    for (guint i = 0; i < paths->len; i++)
        tarn_window_open(self, paths->pdata[i]);
    return TRUE;
}

static gboolean destroy_window(void *data)
{
    TarnWindow *self = data;
    tarn_session_close(self->session);
    gtk_window_destroy(self->window);
    return G_SOURCE_REMOVE;
}

/* Not at once: the dialog whose answer led here still refers to the window. */
static void close_for_good(TarnWindow *self, const char *path)
{
    g_idle_add_full(G_PRIORITY_HIGH, destroy_window, self, NULL);
}

static gboolean on_close_request(TarnWindow *self)
{
    tarn_window_guard(self, close_for_good, NULL);
    return TRUE;
}

static void clear_window(void *data)
{
    TarnWindow *self = data;
    g_clear_pointer(&self->recoveries, g_ptr_array_unref);
    g_free(self->then_path);
    g_free(self->untitled_name);
    g_free(self->build_folder);
}

/* Where OpenGL is software, GTK redraws its widgets several times faster without it. */
static void choose_widget_renderer(GdkDisplay *display)
{
    g_autoptr(GdkGLContext) context =
        g_getenv("GSK_RENDERER") ? NULL : gdk_display_create_gl_context(display, NULL);
    if (!context || !gdk_gl_context_realize(context, NULL))
        return;
    gdk_gl_context_make_current(context);
    if (tarn_gl_is_software())
        g_setenv("GSK_RENDERER", "cairo", FALSE);
    gdk_gl_context_clear_current();
}

static void apply_style(GdkDisplay *display)
{
    g_autoptr(GtkCssProvider) css = gtk_css_provider_new();
    gtk_css_provider_load_from_resource(css, "/tarn/window/style.css");
    gtk_style_context_add_provider_for_display(display, GTK_STYLE_PROVIDER(css),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    gtk_icon_theme_add_resource_path(gtk_icon_theme_get_for_display(display), "/tarn/window/icons");
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       ADW_COLOR_SCHEME_FORCE_DARK);
}

TarnWindow *tarn_window_new(GtkApplication *application)
{
    choose_widget_renderer(gdk_display_get_default());
    apply_style(gdk_display_get_default());
    g_autoptr(GdkMonitor) monitor =
        g_list_model_get_item(gdk_display_get_monitors(gdk_display_get_default()), 0);
    GdkRectangle screen = {.width = 1600, .height = 900};
    if (monitor)
        gdk_monitor_get_geometry(monitor, &screen);
    TarnSession *session = tarn_session_new();
    TarnWindow *self = tarn_session_own(session, sizeof *self, clear_window);
    self->session = session;
    self->window = g_object_new(ADW_TYPE_APPLICATION_WINDOW, "application", application,
                                "icon-name", TARN_APP_ID, "default-width", MIN(screen.width, 1920),
                                "default-height", MIN(screen.height, 1080), NULL);
    session->window = GTK_WIDGET(self->window);
    g_object_set_data_full(G_OBJECT(self->window), "session", session, g_object_unref);
    add_actions(self, application);

    self->pages = g_object_new(GTK_TYPE_STACK, "vexpand", TRUE, "hhomogeneous", FALSE,
                               "vhomogeneous", FALSE, NULL);
    gtk_stack_add_named(GTK_STACK(self->pages), self->start = adw_bin_new(), "start");
    gtk_stack_add_named(GTK_STACK(self->pages), make_editor(self, MIN(screen.height, 1080)),
                        "editor");
    self->toasts =
        g_object_new(ADW_TYPE_TOAST_OVERLAY, "child", self->pages, "vexpand", TRUE, NULL);
    GtkWidget *content = tarn_column(0, make_header(self), self->toasts, NULL);
    g_object_set_data(G_OBJECT(self->window), "popover-anchor", content);
    adw_application_window_set_content(ADW_APPLICATION_WINDOW(self->window), content);
    if (tarn_preference_number("docked"))
        toggle_dock(self);

    on(tarn_add_controller(content, gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY)),
       "drop", on_drop, self);
    on(self->window, "close-request", on_close_request, self);
    on(self->pages, "notify::visible-child", update_state, self);
    tarn_session_listen(session, "graph-changed", update_state, self);
    tarn_session_listen(session, "notice", show_notice, self);
    tarn_session_listen(session, "built", tarn_window_report_build, self);
    update_state(self);
    return self;
}
