/* Opening projects and importing files. */
#include "app/window/shell/window.h"

#include "app/window/widgets.h"
#include "core/document/project.h"
#include "core/io/vector/drawing.h"
#include "nodes/files/importing.h"
#include "nodes/nodes.h"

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
        tarn_window_set_then(self, NULL, path);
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
