#include "app/window/picker.h"

#include "app/window/widgets.h"
#include "core/document/library.h"

enum { GALLERY_COLUMNS = 5, MOST_SHOWN = 200, LEAST_LETTERS_FOR_HELP = 4 };

typedef struct {
    GArray *picks;
    bool gallery;
    TarnPicked picked;
    void *data;
    GtkWidget *popover, *entry, *list, *scrolled, *help;
    GPtrArray *buttons; /* of the picks that match, best first */
    guint current;
} Picker;

static void clear_pick(void *data)
{
    TarnPick *pick = data;
    g_free(pick->value);
    g_free(pick->title);
    g_free(pick->section);
    g_free(pick->help);
    g_free(pick->keywords);
}

GArray *tarn_picks_new(void)
{
    GArray *picks = g_array_new(FALSE, FALSE, sizeof(TarnPick));
    g_array_set_clear_func(picks, clear_pick);
    return picks;
}

TarnPick *tarn_picks_add(GArray *picks, const char *value, const char *title, const char *section,
                         const char *help)
{
    TarnPick pick = {g_strdup(value), g_strdup(title), g_strdup(section), g_strdup(help),
                     g_strdup(section)};
    g_array_append_val(picks, pick);
    return &g_array_index(picks, TarnPick, picks->len - 1);
}

void tarn_picks_add_type(GArray *picks, const TarnNodeType *type)
{
    TarnPick pick = {g_strdup(type->key),
                     g_strdup(_(type->label)),
                     g_strdup(_(type->family)),
                     g_strdup(_(type->help)),
                     g_strjoin(" ", type->key, type->label, _(type->family), type->keywords, NULL),
                     type->key};
    g_array_append_val(picks, pick);
}

void tarn_picks_add_library(GArray *picks)
{
    g_autoptr(GPtrArray) names = tarn_library_list("groups");
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *value = g_strconcat(TARN_LIBRARY_PREFIX, names->pdata[i], NULL);
        tarn_picks_add(picks, value, names->pdata[i], _("My library"),
                       _("A group or a kernel that you saved."));
    }
}

/* The letters must come in order. Runs, and letters that start words, count most. */
static int score_letters(const char *text, const char *typed)
{
    int score = 0;
    const char *previous = NULL;
    for (const char *at = text; *typed; typed++, previous = at++) {
        if (!(at = strchr(at, *typed)))
            return 0;
        score += at == text ? 12 : previous && at == previous + 1 ? 8 : at[-1] == ' ' ? 6 : 1;
    }
    return score;
}

static bool help_mentions(const TarnPick *pick, const char *wanted)
{
    g_autofree char *help = g_utf8_casefold(pick->help ? pick->help : "", -1);
    return strstr(help, wanted) != NULL;
}

/* Above 0, or 0 if it does not match at all. A word of its help counts least. */
static int score_pick(const TarnPick *pick, const char *typed)
{
    g_autofree char *wanted = g_strstrip(g_utf8_casefold(typed, -1));
    g_autofree char *title = g_utf8_casefold(pick->title, -1);
    g_autofree char *keywords = g_utf8_casefold(pick->keywords ? pick->keywords : "", -1);
    int letters = (int)strlen(wanted);
    if (!letters)
        return !pick->unlisted;
    int score = MAX(score_letters(title, wanted), strstr(title, wanted)      ? 7 * letters
                                                  : strstr(keywords, wanted) ? 5 * letters
                                                                             : 0);
    if (score)
        return 64 * score - MIN((int)strlen(title), 62);
    return letters >= LEAST_LETTERS_FOR_HELP && help_mentions(pick, wanted);
}

static const TarnPick *pick_of(GtkWidget *button)
{
    return g_object_get_data(G_OBJECT(button), "pick");
}

static void choose(GtkWidget *button, Picker *self)
{
    g_autofree char *value = g_strdup(pick_of(button)->value);
    gtk_popover_popdown(GTK_POPOVER(self->popover));
    self->picked(self->data, value);
}

static void make_current(Picker *self, int index, bool reveal)
{
    if (!self->buttons->len) {
        gtk_label_set_text(GTK_LABEL(self->help), _("Nothing matches."));
        return;
    }
    if (self->current < self->buttons->len)
        gtk_widget_remove_css_class(self->buttons->pdata[self->current], "current");
    self->current = (guint)CLAMP(index, 0, (int)self->buttons->len - 1);
    GtkWidget *button = tarn_styled(self->buttons->pdata[self->current], "current");
    gtk_label_set_text(GTK_LABEL(self->help), pick_of(button)->help ? pick_of(button)->help : "");
    graphene_rect_t bounds;
    if (reveal && gtk_widget_compute_bounds(button, self->list, &bounds))
        gtk_adjustment_clamp_page(
            gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scrolled)),
            bounds.origin.y - 24, bounds.origin.y + bounds.size.height);
}

static void on_hover(GtkEventController *motion, double x, double y, Picker *self)
{
    guint index = 0;
    /* Not while a search is typed, or a resting pointer would steal Enter from the best match. */
    if (!*gtk_editable_get_text(GTK_EDITABLE(self->entry)) &&
        g_ptr_array_find(self->buttons, gtk_event_controller_get_widget(motion), &index))
        make_current(self, (int)index, false);
}

static void draw_picture(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *key)
{
    g_autofree char *path =
        g_strconcat("/tarn/window/pictures/", key ? (char *)key : "", ".jpg", NULL);
    g_autoptr(GdkPixbuf) picture =
        key ? gdk_pixbuf_new_from_resource_at_scale(path, width, height, FALSE, NULL) : NULL;
    tarn_rounded_box(cr, 0, 0, width, height, 4);
    if (picture)
        gdk_cairo_set_source_pixbuf(cr, picture, 0, 0);
    else
        tarn_set_colour(cr, 0xffffff, 0.07);
    cairo_fill(cr);
}

static GtkWidget *make_button(Picker *self, TarnPick *pick, bool with_section)
{
    GtkWidget *title = tarn_label(pick->title, NULL);
    GtkWidget *content = NULL;
    if (self->gallery) {
        g_object_set(title, "xalign", 0.5, "max-width-chars", 1, "wrap", TRUE, "lines", 2,
                     "justify", GTK_JUSTIFY_CENTER, NULL);
        content =
            tarn_column(3, tarn_drawing(104, 65, draw_picture, (char *)pick->picture), title, NULL);
    } else {
        content =
            tarn_row(8, tarn_expanding(title),
                     with_section ? tarn_label(pick->section, "dim-label caption") : NULL, NULL);
    }
    GtkWidget *button = tarn_styled(
        g_object_new(GTK_TYPE_BUTTON, "child", content, "focusable", FALSE, NULL), "flat pick");
    g_object_set_data(G_OBJECT(button), "pick", pick);
    g_signal_connect(button, "clicked", G_CALLBACK(choose), self);
    g_signal_connect(tarn_add_controller(button, gtk_event_controller_motion_new()), "motion",
                     G_CALLBACK(on_hover), self);
    g_ptr_array_add(self->buttons, button);
    return button;
}

static int compare_scores(const void *a, const void *b, void *typed)
{
    return score_pick(*(TarnPick *const *)b, typed) - score_pick(*(TarnPick *const *)a, typed);
}

/* One pick may stand in two sections, but a search shows it once. */
static bool has_value(const GPtrArray *picks, const char *value)
{
    for (guint i = 0; i < MIN(picks->len, MOST_SHOWN); i++)
        if (g_str_equal(((const TarnPick *)picks->pdata[i])->value, value))
            return true;
    return false;
}

static void refill(Picker *self)
{
    const char *typed = gtk_editable_get_text(GTK_EDITABLE(self->entry));
    g_autoptr(GPtrArray) matches = g_ptr_array_new();
    for (guint i = 0; i < self->picks->len; i++)
        if (score_pick(&g_array_index(self->picks, TarnPick, i), typed) &&
            !(*typed && has_value(matches, g_array_index(self->picks, TarnPick, i).value)))
            g_ptr_array_add(matches, &g_array_index(self->picks, TarnPick, i));
    g_ptr_array_sort_with_data(matches, compare_scores, (char *)typed);
    g_ptr_array_set_size(self->buttons, 0);
    tarn_box_clear(self->list);
    const char *section = NULL;
    GtkWidget *line = NULL;
    for (guint i = 0, in_line = 0; i < MIN(matches->len, MOST_SHOWN); i++, in_line++) {
        TarnPick *pick = matches->pdata[i];
        bool new_section = !*typed && g_strcmp0(section, pick->section) != 0;
        if (new_section)
            tarn_append(self->list, tarn_label(section = pick->section, "section"));
        if (self->gallery && (!line || new_section || in_line == GALLERY_COLUMNS)) {
            tarn_append(self->list, line = tarn_row(0, NULL));
            in_line = 0;
        }
        tarn_append(self->gallery ? line : self->list, make_button(self, pick, *typed != '\0'));
    }
    gtk_adjustment_set_value(
        gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scrolled)), 0);
    make_current(self, 0, false);
}

static gboolean on_key(Picker *self, guint key)
{
    int step = key == GDK_KEY_Down || key == GDK_KEY_Tab          ? 1
               : key == GDK_KEY_Up || key == GDK_KEY_ISO_Left_Tab ? -1
                                                                  : 0;
    if (step)
        make_current(self, (int)self->current + step, true);
    else if (key == GDK_KEY_Escape)
        gtk_popover_popdown(GTK_POPOVER(self->popover));
    else if ((key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) && self->buttons->len)
        choose(self->buttons->pdata[self->current], self);
    else
        return FALSE;
    return TRUE;
}

static int compare_sections(const void *a, const void *b, void *places)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(places, ((const TarnPick *)a)->section)) -
           GPOINTER_TO_INT(g_hash_table_lookup(places, ((const TarnPick *)b)->section));
}

/* Brings each section's picks together, where its first one stands. */
static void gather_sections(GArray *picks)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = picks->len; i-- > 0;)
        g_hash_table_insert(places, g_array_index(picks, TarnPick, i).section, GINT_TO_POINTER(i));
    g_array_sort_with_data(picks, compare_sections, places);
}

static void free_picker(void *data)
{
    Picker *self = data;
    g_array_unref(self->picks);
    g_ptr_array_unref(self->buttons);
    g_free(self);
}

GtkWidget *tarn_picker_show(GtkWidget *parent, double x, double y, GArray *picks, bool gallery,
                            TarnPicked picked, void *data)
{
    gather_sections(picks);
    Picker *self = g_new(Picker, 1);
    *self = (Picker){picks,
                     gallery,
                     picked,
                     data,
                     .entry = tarn_named(gtk_search_entry_new(), _("Search")),
                     .list = tarn_column(0, NULL),
                     .help = tarn_paragraph("", "dim-label caption"),
                     .buttons = g_ptr_array_new()};
    gtk_widget_set_tooltip_text(self->entry, NULL);
    self->scrolled = tarn_scrolled(self->list);
    gtk_widget_set_size_request(self->scrolled, gallery ? GALLERY_COLUMNS * 116 : 270,
                                gallery ? 330 : 230);
    g_object_set(self->help, "lines", gallery ? 2 : 3, "ellipsize", PANGO_ELLIPSIZE_END,
                 "max-width-chars", 1, "yalign", 0.0, "height-request", gallery ? 32 : 48, NULL);
    self->popover = tarn_popover(tarn_column(6, self->entry, self->scrolled, self->help, NULL));
    g_object_set_data_full(G_OBJECT(self->popover), "picker", self, free_picker);
    GtkEventController *keys = tarn_add_controller(self->popover, gtk_event_controller_key_new());
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    on(keys, "key-pressed", on_key, self);
    on(self->entry, "changed", refill, self);
    refill(self);
    tarn_pop_up(self->popover, parent, x, y);
    gtk_widget_grab_focus(self->entry);
    return self->entry;
}
