/* Running builds one after another, and what the window says when the files are there. */
#include "app/window/build/build.h"

#include "app/window/widgets.h"

/* Profiles' ids. The first is the one that is running. */
static GPtrArray *queue_of(TarnWindow *window)
{
    GObject *owner = G_OBJECT(window->session);
    if (!g_object_get_data(owner, "builds"))
        g_object_set_data_full(owner, "builds", g_ptr_array_new(),
                               (GDestroyNotify)g_ptr_array_unref);
    return g_object_get_data(owner, "builds");
}

char *tarn_window_usual_build_folder(const TarnWindow *window)
{
    g_autofree char *name = tarn_window_project_name(window);
    return g_strconcat(tarn_document_path(window->session->document) ? "" : "~/", name, "-build",
                       NULL);
}

char *tarn_window_build_folder(const TarnWindow *window, const TarnNode *profile)
{
    const char *typed = tarn_node_text(profile, "folder");
    g_autofree char *usual = tarn_window_usual_build_folder(window);
    const char *folder = *typed ? typed : usual;
    if (g_str_has_prefix(folder, "~/"))
        return tarn_profile_folder(window->session->graph, folder);
    /* Not from the graph's folder, which stays where the project began when it is saved elsewhere.
     */
    const char *project = tarn_document_path(window->session->document);
    g_autofree char *from = project ? g_path_get_dirname(project) : g_strdup(g_get_home_dir());
    return g_canonicalize_filename(folder, from);
}

static void start_first(TarnWindow *window)
{
    TarnSession *session = window->session;
    GPtrArray *queue = queue_of(window);
    while (queue->len && !tarn_graph_find(session->graph, queue->pdata[0]))
        g_ptr_array_remove_index(queue, 0);
    if (!queue->len)
        return;
    const TarnNode *profile = tarn_graph_find(session->graph, queue->pdata[0]);
    g_free(window->build_folder);
    window->build_folder = tarn_window_build_folder(window, profile);
    tarn_evaluator_build(session->evaluator, session->graph, profile->id, window->build_folder);
    g_signal_emit_by_name(session, "work-started");
}

void tarn_window_build(TarnWindow *window, const char *profile)
{
    GPtrArray *queue = queue_of(window);
    bool building = tarn_evaluator_status(window->session->evaluator).building;
    if (!building)
        g_ptr_array_set_size(queue, 0);
    for (guint i = 1; i < queue->len; i++)
        if (queue->pdata[i] == profile)
            return;
    g_ptr_array_add(queue, (char *)profile);
    if (!building)
        start_first(window);
}

void tarn_window_build_on_save(TarnWindow *window)
{
    g_autoptr(GPtrArray) profiles = tarn_graph_profiles(window->session->graph);
    for (guint i = 0; i < profiles->len; i++)
        if (tarn_node_number(profiles->pdata[i], "on_save") != 0)
            tarn_window_build(window, ((TarnNode *)profiles->pdata[i])->id);
}

static double number_of(GVariant *height, const char *key)
{
    return tarn_value_as_number(tarn_object_get(height, key));
}

static void keep_range(TarnSession *session, const char *id, GVariant *height)
{
    const TarnNode *profile = tarn_graph_find(session->graph, id);
    const char *format = tarn_object_text(height, "format");
    if (!profile || (g_strcmp0(format, "png") != 0 && g_strcmp0(format, "raw") != 0) ||
        tarn_node_choice(profile, "range") != TARN_RANGE_KEEP ||
        tarn_profile_range(profile, (double[2]){0}))
        return;
    TarnEdit edit = tarn_session_edit(session, _("Keep the build's range"));
    tarn_edit_set_profile_range(edit.graph, id,
                                (double[]){number_of(height, "min_m"), number_of(height, "max_m")});
    tarn_edit_finish(&edit);
}

static void announce(TarnWindow *self, GVariant *manifest)
{
    const char *folder = self->build_folder ? self->build_folder : "";
    size_t warnings = tarn_value_length(tarn_object_get(manifest, "warnings"));
    g_autofree char *text = g_strdup_printf(
        warnings ? _("Built into %s, with warnings.") : _("Built into %s."), folder);
    GtkWidget *title = g_object_new(GTK_TYPE_LABEL, "label", text, "ellipsize",
                                    PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 70, NULL);
    adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(self->toasts),
                                g_object_new(ADW_TYPE_TOAST, "custom-title", title, "button-label",
                                             _("Show the numbers"), "action-name", "win.build",
                                             "timeout", 8, "priority", ADW_TOAST_PRIORITY_HIGH,
                                             NULL));
}

void tarn_window_report_build(TarnWindow *self, GVariant *manifest, const char *failure)
{
    GPtrArray *queue = queue_of(self);
    const char *id = queue->len ? g_ptr_array_remove_index(queue, 0) : NULL;
    if (failure) {
        tarn_tell(self->pages, _("The build failed"), failure);
    } else if (manifest) {
        keep_range(self->session, id, tarn_object_get(manifest, "height"));
        announce(self, manifest);
    } else {
        g_ptr_array_set_size(queue, 0);
        tarn_session_notify(self->session,
                            _("The build was cancelled. Earlier files are as they were, "
                              "and the next build goes on from here."));
    }
    if (self->session->graph && !tarn_evaluator_status(self->session->evaluator).building)
        start_first(self);
}
