/* Saving, and asking before work would be lost: ours, or what someone else has saved. */
#include "app/window/shell/window.h"

#include "app/window/build/build.h"
#include "app/window/preferences.h"
#include "app/window/widgets.h"

static void ask_name(TarnWindow *self);

char *tarn_window_project_name(const TarnWindow *self)
{
    const char *path = tarn_document_path(self->session->document);
    g_autofree char *name =
        path ? tarn_path_stem(path)
             : g_strdup(self->untitled_name ? self->untitled_name : _("Untitled"));
    return g_utf8_make_valid(name, -1);
}

static void go_on(TarnWindow *self)
{
    g_autofree char *path = g_steal_pointer(&self->then_path);
    TarnThen then = self->then;
    self->then = NULL;
    if (then)
        then(self, path);
}

static void on_failure_answered(TarnWindow *self, const char *response)
{
    if (g_str_equal(response, "usual"))
        ask_name(self);
}

static void report_failure(TarnWindow *self, const char *cause)
{
    g_autofree char *valid = g_utf8_make_valid(cause, -1);
    g_autofree char *body = g_strconcat(valid, "\n\n", _("Your changes are still here."), NULL);
    tarn_ask_either(self->pages, _("The project was not saved"), body, NULL, _("Save _as…"),
                    G_CALLBACK(on_failure_answered), self);
}

static void save_to(TarnWindow *self, const char *path)
{
    g_autoptr(GError) error = NULL;
    if (!tarn_document_save(self->session->document, path, &error)) {
        report_failure(self, error->message);
        return;
    }
    tarn_recent_add(path);
    if (!self->then)
        tarn_window_build_on_save(self);
    go_on(self);
}

static void on_name_chosen(void *data, const char *path)
{
    TarnWindow *self = data;
    bool complete = tarn_path_has_ending(path, ".tarn") || tarn_path_has_ending(path, ".json");
    g_autofree char *full = g_strconcat(path, complete ? "" : ".tarn", NULL);
    /* The dialog asked about replacing the name as it was typed, not this one. */
    if (!complete && g_file_test(full, G_FILE_TEST_EXISTS))
        report_failure(
            self,
            _("A project with that name exists. To replace it, choose it with its ending .tarn."));
    else
        save_to(self, full);
}

static void ask_name(TarnWindow *self)
{
    const char *path = tarn_document_path(self->session->document);
    g_autofree char *name = tarn_window_project_name(self);
    g_autofree char *suggested =
        path ? g_strdup(path) : g_strconcat(g_get_home_dir(), "/", name, ".tarn", NULL);
    tarn_ask_file(self->pages, _("Save the project"), GTK_FILE_CHOOSER_ACTION_SAVE,
                  "*.tarn *.tarn.json", suggested, on_name_chosen, self);
}

static void on_clash_answered(TarnWindow *self, const char *response)
{
    g_autofree char *path = g_strdup(tarn_document_path(self->session->document));
    if (g_str_equal(response, "usual"))
        ask_name(self);
    else if (g_str_equal(response, "other") ||
             (g_str_equal(response, "merge") && tarn_window_take_changes(self)))
        save_to(self, path);
}

static void ask_about_clash(TarnWindow *self)
{
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(tarn_ask_either(
        self->pages, _("The file has changed"),
        _("Something else has written this project since you opened it. Replacing it would lose "
          "those changes."),
        _("_Replace"), _("Save _as…"), G_CALLBACK(on_clash_answered), self));
    adw_message_dialog_set_response_appearance(dialog, "other", ADW_RESPONSE_DESTRUCTIVE);
    if (!tarn_document_can_take_changes(self->session->document))
        return;
    adw_message_dialog_add_response(dialog, "merge", _("_Merge both and save"));
    adw_message_dialog_set_response_appearance(dialog, "usual", ADW_RESPONSE_DEFAULT);
    adw_message_dialog_set_response_appearance(dialog, "merge", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "merge");
}

static void save(TarnWindow *self)
{
    g_autofree char *path = g_strdup(tarn_document_path(self->session->document));
    if (!path)
        ask_name(self);
    else if (tarn_document_changed_on_disk(self->session->document))
        ask_about_clash(self);
    else
        save_to(self, path);
}

void tarn_window_save(TarnWindow *self)
{
    tarn_finish_typing(self->pages);
    self->then = NULL;
    save(self);
}

void tarn_window_save_as(TarnWindow *self)
{
    tarn_finish_typing(self->pages);
    self->then = NULL;
    ask_name(self);
}

static void on_unsaved_answered(TarnWindow *self, const char *response)
{
    if (g_str_equal(response, "usual"))
        save(self);
    else if (g_str_equal(response, "other"))
        go_on(self);
}

void tarn_window_set_then(TarnWindow *self, TarnThen then, const char *path)
{
    char *copy = g_strdup(path);
    g_free(self->then_path);
    self->then_path = copy;
    self->then = then;
}

void tarn_window_guard(TarnWindow *self, TarnThen then, const char *path)
{
    tarn_finish_typing(self->pages);
    tarn_window_set_then(self, then, path);
    g_autofree char *name = tarn_window_project_name(self);
    g_autofree char *body = g_strdup_printf(_("“%s” has changes that would be lost."), name);
    if (tarn_document_is_unsaved(self->session->document))
        tarn_ask_either(self->pages, _("Save the changes?"), body, _("_Discard"), _("_Save"),
                        G_CALLBACK(on_unsaved_answered), self);
    else
        go_on(self);
}
