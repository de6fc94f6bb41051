#include "app/window/help/help.h"

#include "app/window/help/page.h"
#include "core/manual/reference.h"

typedef struct {
    const char *page;
    const TarnNodeType *type;
    const char *anchor; /* interned; or NULL, and then it is scrolled this far */
    double scrolled;
} Visit;

typedef struct {
    GtkWidget *window, *back, *entry, *list, *clamp, *scrolled;
    GArray *visits; /* the last is shown */
    bool searching;
} Help;

static Visit *current(const Help *self)
{
    return &g_array_index(self->visits, Visit, self->visits->len - 1);
}

static GtkAdjustment *scrolling(const Help *self)
{
    return gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scrolled));
}

/* A new page has no heights until it has been laid out. */
static gboolean scroll_when_laid_out(GtkWidget *page, GdkFrameClock *clock, void *data)
{
    const Help *self = data;
    if (!gtk_widget_get_height(page))
        return G_SOURCE_CONTINUE;
    const Visit *visit = current(self);
    GtkWidget *heading = visit->anchor ? tarn_page_heading(page, visit->anchor) : NULL;
    double y = visit->scrolled;
    if (heading)
        gtk_widget_translate_coordinates(heading, page, 0, 0, NULL, &y);
    gtk_adjustment_set_value(scrolling(self), y);
    return G_SOURCE_REMOVE;
}

static const TarnTopic *topic_of_row(void *row)
{
    return g_object_get_data(row, "topic");
}

static void mark_in_contents(const Help *self, const TarnTopic *shown)
{
    gtk_list_box_unselect_all(GTK_LIST_BOX(self->list));
    GtkListBoxRow *row = NULL;
    for (int i = 0; (row = gtk_list_box_get_row_at_index(GTK_LIST_BOX(self->list), i)); i++)
        if (topic_of_row(row)->page == shown->page &&
            g_str_equal(topic_of_row(row)->title, shown->title))
            gtk_list_box_select_row(GTK_LIST_BOX(self->list), row);
}

static gboolean reveal_marked(GtkWidget *list, GdkFrameClock *clock, void *data)
{
    GtkWidget *row = GTK_WIDGET(gtk_list_box_get_selected_row(GTK_LIST_BOX(list)));
    if (row && !gtk_widget_get_height(list))
        return G_SOURCE_CONTINUE;
    double y = 0;
    if (row && gtk_widget_translate_coordinates(row, list, 0, 0, NULL, &y))
        gtk_adjustment_clamp_page(gtk_list_box_get_adjustment(GTK_LIST_BOX(list)), y - 60, y + 90);
    return G_SOURCE_REMOVE;
}

static void follow(void *data, const char *link);

static void show_current(Help *self)
{
    const Visit *visit = current(self);
    g_autoptr(TarnTopic) topic =
        visit->type ? tarn_topic_of_type(visit->type) : tarn_topic_of_page(visit->page);
    GtkWidget *page = tarn_page_new(topic, follow, self);
    gtk_widget_grab_focus(self->scrolled);
    adw_clamp_set_child(ADW_CLAMP(self->clamp), page);
    gtk_widget_add_tick_callback(page, scroll_when_laid_out, self, NULL);
    g_autofree char *title = g_strdup_printf(_("%s – Tarn help"), topic->title);
    gtk_window_set_title(GTK_WINDOW(self->window), title);
    gtk_widget_set_sensitive(self->back, self->visits->len > 1);
    mark_in_contents(self, topic);
    gtk_widget_add_tick_callback(self->list, reveal_marked, NULL, NULL);
}

static void visit(Help *self, Visit next)
{
    if (self->visits->len) {
        Visit *last = current(self);
        if (last->page == next.page && last->type == next.type && !next.anchor)
            return;
        *last = (Visit){last->page, last->type, NULL, gtk_adjustment_get_value(scrolling(self))};
    }
    g_array_append_val(self->visits, next);
    show_current(self);
}

static void go_back(Help *self)
{
    if (self->visits->len < 2)
        return;
    g_array_set_size(self->visits, self->visits->len - 1);
    show_current(self);
}

static void follow(void *data, const char *link)
{
    Help *self = data;
    const char *anchor = NULL;
    const char *page = tarn_manual_follow(current(self)->page, link, &anchor);
    if (page && g_str_has_suffix(page, ".md")) {
        const TarnNodeType *type =
            g_str_equal(page, TARN_REFERENCE_PAGE) ? tarn_reference_find(anchor) : NULL;
        visit(self, (Visit){page, type, *anchor && !type ? g_intern_string(anchor) : NULL});
        return;
    }
    g_autofree char *path = page ? tarn_manual_path(page) : NULL;
    g_autofree char *uri = path ? g_filename_to_uri(path, NULL, NULL) : g_strdup(link);
    gtk_show_uri(GTK_WINDOW(self->window), uri, GDK_CURRENT_TIME);
}

static void on_chosen(Help *self, GtkListBoxRow *row)
{
    visit(self, (Visit){topic_of_row(row)->page, topic_of_row(row)->type});
}

static int score_of_row(void *row)
{
    return GPOINTER_TO_INT(g_object_get_data(row, "score"));
}

static int compare_rows(const void *a, const void *b)
{
    return score_of_row(*(void *const *)b) - score_of_row(*(void *const *)a);
}

/* The whole contents by section, or what matches the search with the best first. */
static void fill_list(Help *self)
{
    const char *words = gtk_editable_get_text(GTK_EDITABLE(self->entry));
    self->searching = *words;
    const GPtrArray *contents = tarn_manual_contents();
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint i = 0; i < contents->len; i++) {
        TarnTopic *topic = contents->pdata[i];
        int score = self->searching ? tarn_topic_match(topic, words) : 1;
        if (!score)
            continue;
        GtkWidget *line = tarn_row(8, tarn_expanding(tarn_label(topic->title, NULL)), NULL);
        if (self->searching && topic->type)
            tarn_append(line, tarn_label(topic->section, "dim-label caption"));
        GObject *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", line, NULL);
        g_object_set_data(row, "topic", topic);
        g_object_set_data(row, "score", GINT_TO_POINTER(score));
        g_ptr_array_add(rows, row);
    }
    g_ptr_array_sort(rows, compare_rows);
    for (GtkListBoxRow *row = NULL;
         (row = gtk_list_box_get_row_at_index(GTK_LIST_BOX(self->list), 0));)
        gtk_list_box_remove(GTK_LIST_BOX(self->list), GTK_WIDGET(row));
    for (guint i = 0; i < rows->len; i++)
        gtk_list_box_append(GTK_LIST_BOX(self->list), rows->pdata[i]);
}

static void head_section(GtkListBoxRow *row, GtkListBoxRow *before, void *data)
{
    const Help *self = data;
    const char *section = topic_of_row(row)->section;
    bool starts =
        !self->searching && !(before && g_str_equal(topic_of_row(before)->section, section));
    gtk_list_box_row_set_header(row, starts ? tarn_label(section, "section") : NULL);
}

static void choose_best(Help *self)
{
    GtkListBoxRow *row = gtk_list_box_get_row_at_index(GTK_LIST_BOX(self->list), 0);
    if (row)
        on_chosen(self, row);
}

/* Typing anywhere starts a search, but only the entry itself takes spaces and Enter. */
static void focus_search(Help *self)
{
    gtk_widget_grab_focus(self->entry);
    gtk_editable_set_position(GTK_EDITABLE(self->entry), -1);
}

static GtkWidget *make_contents(Help *self)
{
    self->entry = g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _("Search"), NULL);
    self->list = tarn_styled(gtk_list_box_new(), "navigation-sidebar");
    gtk_list_box_set_header_func(GTK_LIST_BOX(self->list), head_section, self, NULL);
    gtk_list_box_set_placeholder(GTK_LIST_BOX(self->list),
                                 tarn_label(_("Nothing matches."), "section"));
    gtk_search_entry_set_key_capture_widget(GTK_SEARCH_ENTRY(self->entry), self->window);
    on(self->entry, "search-started", focus_search, self);
    on(self->entry, "changed", fill_list, self);
    on(self->entry, "activate", choose_best, self);
    on(self->list, "row-activated", on_chosen, self);
    GtkWidget *column = tarn_column(0, self->entry, tarn_scrolled(self->list), NULL);
    g_object_set(column, "width-request", 230, "hexpand", FALSE, NULL);
    fill_list(self);
    return tarn_styled(column, "manual-contents");
}

static gboolean on_key(Help *self, guint key, guint code, GdkModifierType modifiers)
{
    if (key == GDK_KEY_Escape && self->searching)
        gtk_editable_set_text(GTK_EDITABLE(self->entry), "");
    else if (key == GDK_KEY_Escape || (key == GDK_KEY_w && modifiers & GDK_CONTROL_MASK))
        gtk_window_close(GTK_WINDOW(self->window));
    else if (key == GDK_KEY_Left && modifiers & GDK_ALT_MASK)
        go_back(self);
    else if (key == GDK_KEY_f && modifiers & GDK_CONTROL_MASK)
        gtk_widget_grab_focus(self->entry);
    else
        return FALSE;
    return TRUE;
}

static void free_help(void *data)
{
    Help *self = data;
    g_array_unref(self->visits);
    g_free(self);
}

static Help *make_help(GtkWidget *parent)
{
    Help *self = g_new0(Help, 1);
    self->visits = g_array_new(FALSE, FALSE, sizeof(Visit));
    self->window = g_object_new(ADW_TYPE_WINDOW, "transient-for", parent, "destroy-with-parent",
                                TRUE, "hide-on-close", TRUE, "icon-name", TARN_APP_ID,
                                "default-width", 1040, "default-height", 760, NULL);
    g_object_set_data_full(G_OBJECT(self->window), "help", self, free_help);
    self->back = tarn_icon_button("go-previous-symbolic", _("Back"), NULL);
    on(self->back, "clicked", go_back, self);
    GtkWidget *header = adw_header_bar_new();
    adw_header_bar_pack_start(ADW_HEADER_BAR(header), self->back);
    self->clamp = g_object_new(ADW_TYPE_CLAMP, "maximum-size", 860, "tightening-threshold", 860,
                               "valign", GTK_ALIGN_START, NULL);
    self->scrolled = tarn_styled(tarn_expanding(tarn_scrolled(self->clamp)), "view");
    gtk_scrolled_window_set_policy(GTK_SCROLLED_WINDOW(self->scrolled), GTK_POLICY_AUTOMATIC,
                                   GTK_POLICY_AUTOMATIC);
    adw_window_set_content(
        ADW_WINDOW(self->window),
        tarn_column(0, header, tarn_row(0, make_contents(self), self->scrolled, NULL), NULL));
    GtkEventController *keys = tarn_add_controller(self->window, gtk_event_controller_key_new());
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    on(keys, "key-pressed", on_key, self);
    return self;
}

void tarn_help_show(TarnSession *session)
{
    Help *self = g_object_get_data(G_OBJECT(session->window), "help");
    if (!self)
        g_object_set_data(G_OBJECT(session->window), "help", self = make_help(session->window));
    const TarnNode *node = session->document ? tarn_session_active(session) : NULL;
    const TarnTopic *first = tarn_manual_contents()->pdata[0];
    if (node && node->type)
        visit(self, (Visit){g_intern_string(TARN_REFERENCE_PAGE), node->type});
    else if (!self->visits->len)
        visit(self, (Visit){first->page});
    gtk_window_present(GTK_WINDOW(self->window));
}
