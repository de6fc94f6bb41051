/* The build dialog, and what it says when the files are there. */
#include "app/window/shell/window.h"

#include "app/window/widgets.h"

typedef struct {
    TarnWindow *window;
    GtkWidget *folder, *size, *summary;
} Dialog;

static TarnGrid chosen_grid(const Dialog *self)
{
    return tarn_world_sized(&self->window->session->graph->world,
                            gtk_spin_button_get_value_as_int(GTK_SPIN_BUTTON(self->size)));
}

static void summarise(Dialog *self)
{
    const TarnGraph *graph = self->window->session->graph;
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (tarn_node_has_role(tarn_graph_at(graph, i), TARN_ROLE_RASTER))
            g_string_append_printf(names, "%s.png, ", tarn_node_title(tarn_graph_at(graph, i)));
    TarnGrid grid = chosen_grid(self);
    g_autofree char *step = tarn_format_length(tarn_world_step_m(&graph->world, grid, 0));
    g_autofree char *text =
        g_strdup_printf(_("%d × %d samples, %s apart.\nWrites %smanifest.json."), grid.width,
                        grid.height, step, names->str);
    gtk_label_set_text(GTK_LABEL(self->summary), text);
}

static void on_folder_chosen(void *entry, const char *path)
{
    gtk_editable_set_text(entry, path);
}

static void on_browse(Dialog *self)
{
    tarn_ask_file(self->folder, _("Build into"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL, NULL,
                  on_folder_chosen, self->folder);
}

static void on_answered(Dialog *self, const char *response)
{
    TarnWindow *window = self->window;
    if (!g_str_equal(response, "build"))
        return;
    gtk_spin_button_update(GTK_SPIN_BUTTON(self->size));
    const char *typed = gtk_editable_get_text(GTK_EDITABLE(self->folder));
    g_free(window->build_folder);
    window->build_folder = g_canonicalize_filename(
        g_str_has_prefix(typed, "~/") ? typed + 2 : typed, g_get_home_dir());
    tarn_evaluator_build(window->session->evaluator, window->session->graph, window->build_folder,
                         chosen_grid(self));
    g_signal_emit_by_name(window->session, "work-started");
}

static char *usual_folder(const TarnWindow *window)
{
    const char *path = tarn_document_path(window->session->document);
    g_autofree char *beside = path ? g_path_get_dirname(path) : g_strdup(g_get_home_dir());
    g_autofree char *name = tarn_window_project_name(window);
    return window->build_folder ? g_strdup(window->build_folder)
                                : g_strconcat(beside, "/", name, "-build", NULL);
}

void tarn_window_show_build(TarnWindow *window)
{
    tarn_finish_typing(window->pages);
    if (tarn_evaluator_status(window->session->evaluator).building) {
        tarn_session_notify(window->session,
                            _("A build is running. Wait for it, or cancel it in the status bar."));
        return;
    }
    g_autofree char *folder = usual_folder(window);
    Dialog *self = g_new(Dialog, 1);
    *self = (Dialog){window,
                     tarn_named(g_object_new(GTK_TYPE_ENTRY, "text", folder, "hexpand", TRUE,
                                             "activates-default", TRUE, "width-chars", 32, NULL),
                                _("Folder")),
                     tarn_number_entry(_("Samples on the longer side"),
                                       tarn_grid_longer(window->session->graph->world.samples),
                                       TARN_MIN_SAMPLES, TARN_MAX_SAMPLES, 0),
                     tarn_paragraph("", "dim-label")};
    GtkWidget *browse = tarn_icon_button("folder-open-symbolic", _("Choose a folder"), NULL);
    on(browse, "clicked", on_browse, self);
    on(self->size, "value-changed", summarise, self);
    summarise(self);
    GtkWidget *rows = tarn_column(10, tarn_row(6, self->folder, browse, NULL),
                                  tarn_row(12, gtk_label_new(_("Samples on the longer side")),
                                           tarn_spacer(), self->size, NULL),
                                  self->summary, NULL);
    GtkWidget *dialog = tarn_dialog(window->pages, _("Build"), rows, "build", _("_Build"));
    g_object_set_data_full(G_OBJECT(dialog), "dialog", self, g_free);
    on(dialog, "response", on_answered, self);
    gtk_widget_grab_focus(self->folder);
}

void tarn_window_report_build(TarnWindow *self, GVariant *manifest, const char *failure)
{
    GVariant *height = tarn_object_get(manifest, "height");
    const char *folder = self->build_folder ? self->build_folder : "";
    if (failure)
        tarn_tell(self->pages, _("The build failed"), failure);
    else if (height)
        tarn_session_notify(self->session, _("Built into %s. Black is %.2f m and white is %.2f m."),
                            folder, tarn_value_as_number(tarn_object_get(height, "min_m")),
                            tarn_value_as_number(tarn_object_get(height, "max_m")));
    else if (manifest)
        tarn_session_notify(self->session, _("Built into %s."), folder);
    else
        tarn_session_notify(self->session,
                            _("The build was cancelled. Earlier files are as they were."));
}
