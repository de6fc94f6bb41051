/* The header bar: the title, the history, the preview's size and the main menu. */
#include "app/window/shell/window.h"

#include "app/window/preferences.h"
#include "app/window/widgets.h"

void tarn_window_update_header(TarnWindow *self)
{
    const TarnDocument *document = self->session->document;
    bool editing = tarn_window_is_editing(self);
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
        const TarnNode *subject = tarn_document_step_subject(session->document, step);
        const char *deed = tarn_document_step_label(session->document, step);
        bool named = subject && !g_str_equal(deed, tarn_node_title(subject));
        g_autofree char *label =
            g_strjoin(" · ", deed, named ? tarn_node_title(subject) : NULL, NULL);
        GtkWidget *item = tarn_menu_item(label, go_to_step, data, number);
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
    tarn_preference_set_number("preview", self->session->wish.size);
    tarn_session_refresh(self->session);
    viewport_moved(self->viewport);
    tarn_window_update_header(self);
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
    return tarn_commands_menu(self->pages, tarn_window_commands, self, false);
}

GtkWidget *tarn_window_make_header(TarnWindow *self)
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
    adw_header_bar_pack_start(
        header, tarn_icon_button("document-open-symbolic", C_("verb", "Open"), "win.open"));
    adw_header_bar_pack_start(header, self->editor_controls[0]);
    GtkWidget *menu =
        tarn_menu_button("open-menu-symbolic", NULL, _("Main menu"), list_commands, self);
    gtk_menu_button_set_primary(GTK_MENU_BUTTON(menu), TRUE);
    adw_header_bar_pack_end(header, menu);
    adw_header_bar_pack_end(header, self->editor_controls[1]);
    gtk_widget_set_vexpand(GTK_WIDGET(header), FALSE);
    return GTK_WIDGET(header);
}
