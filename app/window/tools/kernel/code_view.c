#include "app/window/tools/kernel/parts.h"

#include "app/window/widgets.h"

enum { GUTTER = 26 };

/* Where two match at one place, the earlier wins. */
static const struct {
    const char *pattern, *colour;
} tokens[] = {
    {"//[^\\n]*|/\\*(?s:.*?)\\*/", "#8b9199"},
    {"#\\s*(?:input|param|output|radius|define)\\b", "#f2b84b"},
    {"\\b(?:float|u?int|bool|[ib]?vec[234]|mat[234]|const|for|while|do|if|else|break|return|in)\\b",
     "#5fb3d9"},
    {"(?<![\\w#])\\d[\\w.]*", "#a9d18e"},
};

static char *text_of(GtkTextBuffer *buffer)
{
    char *text = NULL;
    g_object_get(buffer, "text", &text, NULL);
    return text;
}

char *code_view_text(GtkWidget *view)
{
    return text_of(gtk_text_view_get_buffer(GTK_TEXT_VIEW(view)));
}

static void colour_tokens(GtkTextBuffer *buffer)
{
    GtkTextIter ends[2];
    gtk_text_buffer_get_bounds(buffer, &ends[0], &ends[1]);
    g_autoptr(GString) any = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(tokens); i++) {
        gtk_text_buffer_remove_tag_by_name(buffer, tokens[i].colour, &ends[0], &ends[1]);
        g_string_append_printf(any, "%s(%s)", i ? "|" : "", tokens[i].pattern);
    }
    g_autofree char *text = text_of(buffer);
    g_autoptr(GRegex) regex = g_regex_new(any->str, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int byte = 0;
    int offset = 0;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int bytes[2];
        g_match_info_fetch_pos(match, 0, &bytes[0], &bytes[1]);
        for (int end = 0; end < 2; byte = bytes[end++]) {
            offset += (int)g_utf8_pointer_to_offset(text + byte, text + bytes[end]);
            gtk_text_buffer_get_iter_at_offset(buffer, &ends[end], offset);
        }
        const char *tag = tokens[g_match_info_get_match_count(match) - 2].colour;
        gtk_text_buffer_apply_tag_by_name(buffer, tag, &ends[0], &ends[1]);
    }
}

void code_view_mark_line(GtkWidget *view, int line)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(view));
    GtkTextIter start;
    GtkTextIter end;
    gtk_text_buffer_get_bounds(buffer, &start, &end);
    gtk_text_buffer_remove_tag_by_name(buffer, "fault", &start, &end);
    if (line < 1 || !gtk_text_buffer_get_iter_at_line(buffer, &start, line - 1))
        return;
    gtk_text_buffer_get_iter_at_line(buffer, &end, line);
    gtk_text_buffer_apply_tag_by_name(buffer, "fault", &start, &end);
}

static void draw_numbers(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *view)
{
    GdkRectangle visible;
    GtkTextIter line;
    gtk_text_view_get_visible_rect(view, &visible);
    gtk_text_view_get_line_at_y(view, &line, visible.y, NULL);
    tarn_set_colour(cr, TARN_INK, 0.4);
    for (int number = gtk_text_iter_get_line(&line);
         gtk_text_buffer_get_iter_at_line(gtk_text_view_get_buffer(view), &line, number);
         number++) {
        GdkRectangle place;
        gtk_text_view_get_iter_location(view, &line, &place);
        if (place.y > visible.y + height)
            break;
        g_autofree char *text = g_strdup_printf("%d", number + 1);
        tarn_draw_text(cr, text, width - 4, place.y - visible.y + place.height / 2.0, 10.5, 1, 0);
    }
}

static void redraw_on(void *object, const char *signal, GtkWidget *gutter)
{
    g_signal_connect_object(object, signal, G_CALLBACK(gtk_widget_queue_draw), gutter,
                            G_CONNECT_SWAPPED);
}

static void follow_scrolling(GtkScrollable *view, GParamSpec *property, GtkWidget *gutter)
{
    redraw_on(gtk_scrollable_get_vadjustment(view), "value-changed", gutter);
    redraw_on(gtk_scrollable_get_vadjustment(view), "changed", gutter);
}

GtkWidget *code_view_new(const char *code)
{
    GtkWidget *view = g_object_new(GTK_TYPE_TEXT_VIEW, "monospace", TRUE, "wrap-mode",
                                   GTK_WRAP_WORD_CHAR, "accepts-tab", FALSE, "left-margin", 6,
                                   "right-margin", 6, "top-margin", 4, "bottom-margin", 4, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(view), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Code"),
                                   -1);
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(view));
    for (size_t i = 0; i < G_N_ELEMENTS(tokens); i++)
        gtk_text_buffer_create_tag(buffer, tokens[i].colour, "foreground", tokens[i].colour, NULL);
    gtk_text_buffer_create_tag(buffer, "fault", "paragraph-background", "#5a2a28", NULL);
    GtkWidget *gutter = tarn_drawing(GUTTER, 1, draw_numbers, view);
    gtk_text_view_set_gutter(GTK_TEXT_VIEW(view), GTK_TEXT_WINDOW_LEFT, gutter);
    g_signal_connect_object(view, "notify::vadjustment", G_CALLBACK(follow_scrolling), gutter, 0);
    redraw_on(buffer, "changed", gutter);
    g_signal_connect(buffer, "changed", G_CALLBACK(colour_tokens), NULL);
    gtk_text_buffer_set_enable_undo(buffer, FALSE); /* the project's history has it */
    gtk_text_buffer_set_text(buffer, code, -1);
    return view;
}
