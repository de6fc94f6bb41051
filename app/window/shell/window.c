#include "app/window/shell/window.h"

#include "app/window/clicks.h"
#include "app/window/popups.h"
#include "app/window/preferences.h"
#include "app/window/widgets.h"
#include "nodes/files/importing.h"

bool tarn_window_is_editing(const TarnWindow *self)
{
    return gtk_stack_get_visible_child(GTK_STACK(self->pages)) != self->start;
}

static void update_state(TarnWindow *self)
{
    if (!self->session->document)
        return;
    tarn_window_update_actions(self);
    tarn_window_update_header(self);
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

static gboolean on_widget_realised(GSignalInvocationHint *hint, guint count, const GValue *values,
                                   void *unused)
{
    GObject *widget = g_value_get_object(values);
    if (GTK_IS_NATIVE(widget) && !g_object_get_data(widget, "guarded")) {
        g_object_set_data(widget, "guarded", widget);
        tarn_keep_clicks(GTK_WIDGET(widget));
        tarn_guard_popup(GTK_WIDGET(widget));
    }
    return TRUE;
}

/* GTK makes tooltips and some popovers itself, so they are caught as they are realised. */
static void watch_for_natives(void)
{
    static void *class;
    if (class)
        return;
    class = g_type_class_ref(GTK_TYPE_WIDGET);
    g_signal_add_emission_hook(g_signal_lookup("realize", GTK_TYPE_WIDGET), 0, on_widget_realised,
                               NULL, NULL);
}

TarnWindow *tarn_window_new(GtkApplication *application)
{
    choose_widget_renderer(gdk_display_get_default());
    apply_style(gdk_display_get_default());
    watch_for_natives();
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
    tarn_window_add_actions(self, application);

    self->pages = g_object_new(GTK_TYPE_STACK, "vexpand", TRUE, "hhomogeneous", FALSE,
                               "vhomogeneous", FALSE, NULL);
    gtk_stack_add_named(GTK_STACK(self->pages), self->start = adw_bin_new(), "start");
    gtk_stack_add_named(GTK_STACK(self->pages),
                        tarn_window_make_editor(self, MIN(screen.height, 1080)), "editor");
    self->toasts =
        g_object_new(ADW_TYPE_TOAST_OVERLAY, "child", self->pages, "vexpand", TRUE, NULL);
    GtkWidget *content = tarn_column(0, tarn_window_make_header(self), self->toasts, NULL);
    g_object_set_data(G_OBJECT(self->window), "popover-anchor", content);
    adw_application_window_set_content(ADW_APPLICATION_WINDOW(self->window), content);
    if (tarn_preference_number("docked"))
        tarn_window_toggle_dock(self);

    on(tarn_add_controller(content, gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY)),
       "drop", on_drop, self);
    on(self->window, "close-request", on_close_request, self);
    on(self->pages, "notify::visible-child", update_state, self);
    tarn_session_listen(session, "graph-changed", update_state, self);
    tarn_session_listen(session, "notice", show_notice, self);
    tarn_session_listen(session, "built", tarn_window_report_build, self);
    tarn_window_watch_project(self);
    update_state(self);
    return self;
}
