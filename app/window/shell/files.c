/* Opening, importing and saving, and never losing work on the way. */
#include "app/window/shell/window.h"

#include "app/window/build/build.h"
#include "app/window/preferences.h"
#include "app/window/widgets.h"
#include "core/document/project.h"
#include "core/io/vector/drawing.h"
#include "nodes/files/importing.h"
#include "nodes/nodes.h"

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

static void save_to(void *data, const char *path)
{
    TarnWindow *self = data;
    g_autoptr(GError) error = NULL;
    if (!tarn_document_save(self->session->document, path, &error)) {
        tarn_tell(self->pages, _("The project was not saved"), error->message);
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
        tarn_tell(
            self->pages, _("The project was not saved"),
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
    else if (g_str_equal(response, "other"))
        save_to(self, path);
}

static void save(TarnWindow *self)
{
    g_autofree char *path = g_strdup(tarn_document_path(self->session->document));
    if (!path)
        ask_name(self);
    else if (tarn_document_changed_on_disk(self->session->document))
        tarn_ask_either(
            self->pages, _("The file has changed"),
            _("Something else has written this project since you opened it. Replacing it would "
              "lose those changes."),
            _("_Replace"), _("Save _as…"), G_CALLBACK(on_clash_answered), self);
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

static void set_then(TarnWindow *self, TarnThen then, const char *path)
{
    char *copy = g_strdup(path);
    g_free(self->then_path);
    self->then_path = copy;
    self->then = then;
}

void tarn_window_guard(TarnWindow *self, TarnThen then, const char *path)
{
    tarn_finish_typing(self->pages);
    set_then(self, then, path);
    g_autofree char *name = tarn_window_project_name(self);
    g_autofree char *body = g_strdup_printf(_("“%s” has changes that would be lost."), name);
    if (tarn_document_is_unsaved(self->session->document))
        tarn_ask_either(self->pages, _("Save the changes?"), body, _("_Discard"), _("_Save"),
                        G_CALLBACK(on_unsaved_answered), self);
    else
        go_on(self);
}

/* A sample opens as a copy with no file, so that saving never changes it. */
static void open_project(TarnWindow *self, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = tarn_path_folder(path);
    g_autofree char *samples = tarn_installed_folder(TARN_FOLDER_PROJECTS);
    g_autofree char *name = tarn_path_stem(path);
    g_autoptr(TarnGraph) sample =
        g_str_equal(folder, samples) ? tarn_project_read(path, NULL) : NULL;
    TarnDocument *document = sample ? tarn_document_new(sample) : tarn_document_open(path, &error);
    if (document)
        tarn_window_edit(self, document, name);
    else if (error)
        tarn_tell(self->pages, _("The project cannot be opened"), error->message);
}

static void start_from_file(TarnWindow *self, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = tarn_path_folder(path);
    g_autofree char *name = tarn_path_stem(path);
    g_autoptr(TarnGraph) graph = tarn_project_from_file(path, folder, &error);
    if (!graph) {
        tarn_tell(self->pages, _("The file cannot be imported"), error->message);
        return;
    }
    const char *id = tarn_project_import_id(graph);
    tarn_edit_rename_node(graph, id, name);
    tarn_window_aim_at_engine(graph);
    tarn_window_edit(self, tarn_document_new(tarn_graph_seal(graph)), name);
    tarn_session_select(self->session, id);
}

static void add_import_layer(TarnWindow *self, const char *path)
{
    TarnEdit edit = tarn_session_edit(self->session, _("Import"));
    const char *id = tarn_import_add_file(edit.graph, path, &edit.error);
    tarn_edit_finish_and_select(&edit, id);
}

static void on_import_answered(TarnWindow *self, const char *response)
{
    if (g_str_equal(response, "usual"))
        tarn_window_guard(self, start_from_file, self->then_path);
    else if (g_str_equal(response, "other"))
        add_import_layer(self, self->then_path);
}

void tarn_window_open(TarnWindow *self, const char *path)
{
    bool shapes = tarn_path_names_drawing(path);
    if (tarn_path_has_ending(path, ".tarn") || (tarn_path_has_ending(path, ".json") && !shapes)) {
        tarn_window_guard(self, open_project, path);
    } else if (!tarn_graph_count(self->session->graph) ||
               gtk_stack_get_visible_child(GTK_STACK(self->pages)) == self->start) {
        tarn_window_guard(self, start_from_file, path);
    } else if (shapes) {
        add_import_layer(self, path);
    } else {
        set_then(self, NULL, path);
        tarn_ask_either(
            self->pages, _("Import the file"),
            _("A new project gets a world that fits the file. As a layer, it is laid over this "
              "world."),
            _("Add as a _layer"), _("_New project"), G_CALLBACK(on_import_answered), self);
    }
}

static void on_file_chosen(void *self, const char *path)
{
    tarn_window_open(self, path);
}

void tarn_window_ask_open(TarnWindow *self)
{
    tarn_ask_file(self->pages, _("Open a project"), GTK_FILE_CHOOSER_ACTION_OPEN,
                  "*.tarn *.tarn.json", NULL, on_file_chosen, self);
}

void tarn_window_ask_import(TarnWindow *self)
{
    tarn_ask_file(self->pages, _("Import heights, a colour image or shapes"),
                  GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL, on_file_chosen, self);
}
