/* The dialogs of widgets.h. */
#include "app/window/widgets.h"

typedef struct {
    TarnChosen chosen;
    void *data;
} Question;

static Question *attach_question(void *dialog, TarnChosen chosen, void *data)
{
    Question *question = g_memdup2(&(Question){chosen, data}, sizeof *question);
    g_object_set_data_full(dialog, "question", question, g_free);
    return question;
}

static void on_text_answered(AdwMessageDialog *dialog, const char *response,
                             const Question *question)
{
    g_autofree char *text = g_strstrip(
        g_strdup(gtk_editable_get_text(GTK_EDITABLE(adw_message_dialog_get_extra_child(dialog)))));
    if (g_str_equal(response, "ok") && *text)
        question->chosen(question->data, text);
}

GtkWidget *tarn_dialog(GtkWidget *parent, const char *heading, GtkWidget *content,
                       const char *response, const char *label)
{
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
        adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(parent)), heading, NULL));
    adw_message_dialog_set_extra_child(dialog, content);
    adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), response, label, NULL);
    adw_message_dialog_set_response_appearance(dialog, response, ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, response);
    gtk_window_present(GTK_WINDOW(dialog));
    return GTK_WIDGET(dialog);
}

GtkWidget *tarn_ask_either(GtkWidget *parent, const char *heading, const char *body,
                           const char *other, const char *usual, GCallback answered, void *data)
{
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
        adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(parent)), heading, body));
    adw_message_dialog_add_response(dialog, "cancel", _("_Cancel"));
    if (other)
        adw_message_dialog_add_response(dialog, "other", other);
    adw_message_dialog_add_response(dialog, "usual", usual);
    adw_message_dialog_set_response_appearance(dialog, "usual", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "usual");
    g_signal_connect_swapped(dialog, "response", answered, data);
    gtk_window_present(GTK_WINDOW(dialog));
    return GTK_WIDGET(dialog);
}

void tarn_ask_text(GtkWidget *parent, const char *heading, const char *initial, TarnChosen chosen,
                   void *data)
{
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "text", initial, "activates-default", TRUE, NULL);
    GtkWidget *dialog = tarn_dialog(parent, heading, tarn_named(entry, heading), "ok", _("_OK"));
    g_signal_connect(dialog, "response", G_CALLBACK(on_text_answered),
                     attach_question(dialog, chosen, data));
    gtk_widget_grab_focus(entry);
}

static void on_file_answered(GtkFileChooser *chooser, int response, const Question *question)
{
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
    if (file && g_file_peek_path(file))
        question->chosen(question->data, g_file_peek_path(file));
    g_object_unref(chooser);
}

void tarn_ask_file(GtkWidget *parent, const char *title, GtkFileChooserAction action,
                   const char *patterns, const char *start, TarnChosen chosen, void *data)
{
    GtkFileChooserNative *native = gtk_file_chooser_native_new(
        title, GTK_WINDOW(gtk_widget_get_root(parent)), action, NULL, NULL);
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(native);
    if (patterns) {
        g_autoptr(GtkFileFilter) filter =
            g_object_new(GTK_TYPE_FILE_FILTER, "name", patterns, NULL);
        g_auto(GStrv) each = g_strsplit(patterns, " ", -1);
        for (char **pattern = each; *pattern; pattern++)
            gtk_file_filter_add_pattern(filter, *pattern);
        gtk_file_chooser_add_filter(chooser, filter);
    }
    bool saving = action == GTK_FILE_CHOOSER_ACTION_SAVE;
    g_autofree char *folder_path = start && saving ? g_path_get_dirname(start) : g_strdup(start);
    g_autoptr(GFile) folder = folder_path && g_file_test(folder_path, G_FILE_TEST_IS_DIR)
                                  ? g_file_new_for_path(folder_path)
                                  : NULL;
    g_autofree char *name = start && saving ? g_path_get_basename(start) : NULL;
    if (folder)
        gtk_file_chooser_set_current_folder(chooser, folder, NULL);
    if (name)
        gtk_file_chooser_set_current_name(chooser, name);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(native), TRUE);
    g_signal_connect(native, "response", G_CALLBACK(on_file_answered),
                     attach_question(native, chosen, data));
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(native));
}

void tarn_tell(GtkWidget *parent, const char *heading, const char *body)
{
    g_autofree char *valid = g_utf8_make_valid(body, -1);
    GtkWidget *dialog =
        adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(parent)), heading, valid);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    gtk_window_present(GTK_WINDOW(dialog));
}
