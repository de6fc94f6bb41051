/* Telling the artist what puts the open project at risk: another writer of its file, another window
 * on it, and a working copy that cannot be written. */
#include "app/window/shell/window.h"

#include "app/window/widgets.h"
#include "core/base/new_file.h"

typedef struct {
    TarnWindow *window;
    char *path;
    GFileMonitor *monitor;
    TarnKey seen_stamp;
    guint timer;
    AdwToast *offer; /* to take the file's changes; weak */
    bool recovery_failed;
} Watch;

static void withdraw_offer(Watch *self)
{
    if (self->offer)
        adw_toast_dismiss(self->offer);
    g_clear_weak_pointer(&self->offer);
}

bool tarn_window_take_changes(TarnWindow *window)
{
    TarnSession *session = window->session;
    g_autoptr(GError) error = NULL;
    int conflicts = 0;
    tarn_finish_typing(window->pages);
    if (!tarn_document_take_changes(session->document, &conflicts, &error)) {
        tarn_tell(window->pages, _("The changes cannot be taken"), error->message);
        return false;
    }
    if (conflicts)
        tarn_session_notify(
            session,
            g_dngettext(GETTEXT_PACKAGE,
                        "Merged, with %d conflict. Both values are kept; its node has a badge.",
                        "Merged, with %d conflicts. Both values are kept; their nodes have badges.",
                        (gulong)conflicts),
            conflicts);
    return true;
}

static void on_offer_taken(Watch *self)
{
    tarn_window_take_changes(self->window);
}

static void make_offer(Watch *self)
{
    const TarnDocument *document = self->window->session->document;
    const char *label = !tarn_document_can_take_changes(document) ? NULL
                        : tarn_document_is_unsaved(document)      ? _("Merge")
                                                                  : _("Reload");
    AdwToast *toast =
        g_object_new(ADW_TYPE_TOAST, "title", _("Something else has changed this project's file."),
                     "button-label", label, "timeout", 0, NULL);
    on(toast, "button-clicked", on_offer_taken, self);
    g_set_weak_pointer(&self->offer, toast);
    adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(self->window->toasts), toast);
}

static gboolean look_at_file(void *data)
{
    Watch *self = data;
    const TarnDocument *document = self->window->session->document;
    self->timer = 0;
    TarnKey stamp = self->path ? tarn_file_stamp(self->path) : (TarnKey){0};
    if (!document || tarn_key_equal(&stamp, &self->seen_stamp))
        return G_SOURCE_REMOVE;
    self->seen_stamp = stamp;
    withdraw_offer(self);
    if (tarn_document_changed_on_disk(document))
        make_offer(self);
    return G_SOURCE_REMOVE;
}

/* Waits until the other program has finished writing. */
static void look_soon(Watch *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    self->timer = g_timeout_add(400, look_at_file, self);
}

static void stop_monitoring(void *data)
{
    Watch *self = data;
    g_clear_handle_id(&self->timer, g_source_remove);
    if (self->monitor)
        g_signal_handlers_disconnect_by_data(self->monitor, self);
    g_clear_object(&self->monitor);
    g_clear_weak_pointer(&self->offer);
    g_clear_pointer(&self->path, g_free);
}

static void monitor_file(Watch *self)
{
    withdraw_offer(self);
    stop_monitoring(self);
    self->seen_stamp = (TarnKey){0};
    self->path = g_strdup(tarn_document_path(self->window->session->document));
    g_autoptr(GFile) file = self->path ? g_file_new_for_path(self->path) : NULL;
    self->monitor = file ? g_file_monitor_file(file, G_FILE_MONITOR_NONE, NULL, NULL) : NULL;
    if (self->monitor)
        on(self->monitor, "changed", look_soon, self);
    look_soon(self);
}

static void on_opened(Watch *self)
{
    monitor_file(self);
    if (tarn_document_is_open_elsewhere(self->window->session->document))
        tarn_session_notify(self->window->session,
                            _("This project is open in another window too. Tarn asks before one "
                              "saves over the other's changes."));
}

static void on_graph_changed(Watch *self)
{
    TarnSession *session = self->window->session;
    if (g_strcmp0(self->path, tarn_document_path(session->document)) != 0)
        monitor_file(self);
    const char *problem = tarn_document_recovery_problem(session->document);
    if (problem && !self->recovery_failed)
        tarn_session_notify(session, _("Save soon: a crash would lose your changes. %s"), problem);
    self->recovery_failed = problem != NULL;
}

void tarn_window_watch_project(TarnWindow *window)
{
    Watch *self = tarn_session_own(window->session, sizeof *self, stop_monitoring);
    self->window = window;
    tarn_session_listen(window->session, "opened", on_opened, self);
    tarn_session_listen(window->session, "graph-changed", on_graph_changed, self);
    /* A monitor hears nothing of other machines' writes, nor of those behind a link. */
    on(window->window, "notify::is-active", look_soon, self);
}
