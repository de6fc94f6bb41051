/* The engine's numbers from the last build, each with a button that copies it. */
#include "app/window/build/build.h"

#include "app/window/widgets.h"
#include "core/base/new_file.h"

typedef struct {
    TarnWindow *window;
    GtkWidget *box;
    TarnKey shown;
} Numbers;

static void on_copy(GtkButton *button, GtkLabel *value)
{
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(button)), gtk_label_get_text(value));
    gtk_button_set_icon_name(button, "object-select-symbolic");
}

static GtkWidget *row_for(const TarnEngineNumber *number)
{
    GtkWidget *value = tarn_styled(gtk_label_new(number->value), "numeric");
    g_autofree char *name = g_strdup_printf(_("Copy %s"), number->label);
    GtkWidget *copy = tarn_icon_button("edit-copy-symbolic", name, NULL);
    g_signal_connect(copy, "clicked", G_CALLBACK(on_copy), value);
    return tarn_row(8, tarn_expanding(tarn_label(number->label, "field-label")), value, copy, NULL);
}

static void on_show_files(Numbers *self)
{
    g_autofree char *folder = tarn_window_build_folder(
        self->window, tarn_graph_current_profile(self->window->session->graph));
    g_autofree char *uri = g_filename_to_uri(folder, NULL, NULL);
    if (uri)
        gtk_show_uri(GTK_WINDOW(gtk_widget_get_root(self->box)), uri, GDK_CURRENT_TIME);
}

static void refresh(Numbers *self)
{
    const TarnNode *profile = tarn_graph_current_profile(self->window->session->graph);
    if (!profile)
        return;
    g_autofree char *folder = tarn_window_build_folder(self->window, profile);
    g_autofree char *path = tarn_build_manifest_path(folder, profile);
    const char *target = tarn_node_text(profile, "target");
    TarnKey stamp = tarn_key_add_text(tarn_file_stamp(path), target);
    if (tarn_key_equal(&stamp, &self->shown))
        return;
    self->shown = stamp;
    tarn_box_clear(self->box);
    g_autoptr(GVariant) manifest = tarn_manifest_read(path);
    if (!manifest || !g_str_equal(tarn_object_text(manifest, "target"), target))
        return;
    tarn_append(self->box,
                tarn_label(_("From the last build, to type into the engine"), "section"));
    g_autoptr(GArray) numbers = tarn_manifest_numbers(manifest);
    GtkWidget *rows = tarn_styled(tarn_column(0, NULL), "note");
    for (guint i = 0; i < numbers->len; i++)
        tarn_append(rows, row_for(&g_array_index(numbers, TarnEngineNumber, i)));
    tarn_append(self->box, rows);
    GtkWidget *files = gtk_button_new_with_label(_("Open the folder"));
    on(files, "clicked", on_show_files, self);
    tarn_append(self->box, tarn_row(0, files, NULL));
    GVariant *warnings = tarn_object_get(manifest, "warnings");
    for (size_t i = 0; tarn_value_is_list(warnings) && i < tarn_value_length(warnings); i++)
        if (tarn_value_is_text(tarn_list_get(warnings, i)))
            tarn_append(self->box,
                        tarn_paragraph(g_variant_get_string(tarn_list_get(warnings, i), NULL),
                                       "note caution"));
}

GtkWidget *tarn_build_numbers_new(TarnWindow *window)
{
    Numbers *self = g_new(Numbers, 1);
    *self = (Numbers){window, tarn_column(4, NULL)};
    g_object_set_data_full(G_OBJECT(self->box), "numbers", self, g_free);
    tarn_session_listen_while(window->session, "graph-changed", refresh, self, self->box);
    tarn_session_listen_while(window->session, "built", refresh, self, self->box);
    refresh(self);
    return self->box;
}
