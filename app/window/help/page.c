#include "app/window/help/page.h"

#include "app/window/help/markdown.h"
#include "core/manual/reference.h"

#include <string.h>

enum { INDENT = 26, WIDEST_PICTURE = 720, WIDEST_TILE = 156 };

typedef struct {
    const char *name;
    TarnChosen follow;
    void *data;
} Page;

static gboolean on_link(const Page *page, const char *address)
{
    page->follow(page->data, address);
    return TRUE;
}

static GtkWidget *make_text(const Page *page, const TarnPassage *passage)
{
    GtkWidget *label = tarn_paragraph("", NULL);
    const char *markup = passage->markup->str;
    g_autofree char *spaced =
        g_strdup_printf("<span line_height='1.12'>%s</span>", markup + strspn(markup, " "));
    gtk_label_set_markup(GTK_LABEL(label), spaced);
    g_object_set(label, "selectable", TRUE, "max-width-chars", -1, "yalign", 0.0, NULL);
    gtk_widget_set_focusable(label, passage->links->len > 0);
    on(label, "activate-link", on_link, (Page *)page);
    return label;
}

/* NULL if the file is missing, as for a node type that has no picture yet. */
static GtkWidget *make_picture(const Page *page, const char *address, int widest)
{
    const char *anchor = NULL;
    const char *name = tarn_manual_follow(page->name, address, &anchor);
    g_autofree char *path = name ? tarn_manual_path(name) : NULL;
    g_autoptr(GdkTexture) texture = path ? gdk_texture_new_from_filename(path, NULL) : NULL;
    if (!texture)
        return NULL;
    int width = MIN(gdk_texture_get_width(texture), widest);
    int height = width * gdk_texture_get_height(texture) / gdk_texture_get_width(texture);
    /* An overlay asks for no room on a picture's behalf, so it keeps the size that is given here.
     */
    GtkWidget *frame = g_object_new(GTK_TYPE_OVERLAY, "width-request", width, "height-request",
                                    height, "halign", GTK_ALIGN_START, NULL);
    gtk_overlay_add_overlay(GTK_OVERLAY(frame),
                            g_object_new(GTK_TYPE_PICTURE, "paintable", texture, "overflow",
                                         GTK_OVERFLOW_HIDDEN, NULL));
    return frame;
}

static void on_picture_clicked(GtkGesture *click, int presses, double x, double y, const Page *page)
{
    g_autofree char *address = g_strdup(g_object_get_data(G_OBJECT(click), "address"));
    on_link(page, address);
}

static void link_picture(const Page *page, GtkWidget *picture, const char *address)
{
    GtkEventController *click = tarn_add_controller(picture, gtk_gesture_click_new());
    g_object_set_data_full(G_OBJECT(click), "address", g_strdup(address), g_free);
    g_signal_connect(click, "released", G_CALLBACK(on_picture_clicked), (Page *)page);
    gtk_widget_set_cursor_from_name(picture, "pointer");
}

/* A picture leads where the first link of its caption does. */
static GtkWidget *make_passage(const Page *page, const TarnPassage *passage, int widest)
{
    if (!passage->pictures->len)
        return make_text(page, passage);
    GtkWidget *column = tarn_column(4, NULL);
    for (guint i = 0; i < passage->pictures->len; i++) {
        GtkWidget *picture = make_picture(page, passage->pictures->pdata[i], widest);
        if (picture && passage->links->len)
            link_picture(page, picture, passage->links->pdata[0]);
        if (picture)
            tarn_append(column, picture);
    }
    if (passage->text->len)
        tarn_append(column, make_text(page, passage));
    return column;
}

static bool row_is_empty(const TarnBlock *table, guint row)
{
    for (guint column = 0; column < table->columns; column++) {
        const TarnPassage *cell = tarn_block_passage(table, row * table->columns + column);
        if (cell->text->len || cell->pictures->len)
            return false;
    }
    return true;
}

/* The last column tends to hold the sentences, so it gets what the others can spare. */
static void fit_cell(GtkWidget *cell, const TarnPassage *passage, int columns, bool last)
{
    enum { LETTERS_ACROSS = 84, LONGEST_WORD = 26 };
    if (!GTK_IS_LABEL(cell))
        return;
    g_auto(GStrv) words = g_strsplit(passage->text->str, " ", -1);
    bool breaks_words = false;
    for (char **word = words; *word; word++)
        breaks_words |= g_utf8_strlen(*word, -1) > LONGEST_WORD;
    g_object_set(cell, "max-width-chars", last ? LETTERS_ACROSS : LETTERS_ACROSS / columns,
                 "hexpand", last, "wrap-mode",
                 breaks_words ? PANGO_WRAP_WORD_CHAR : PANGO_WRAP_WORD, NULL);
}

static GtkWidget *make_table(const Page *page, const TarnBlock *table)
{
    GtkWidget *grid = tarn_styled(gtk_grid_new(), "table");
    int widest = MAX(WIDEST_TILE, WIDEST_PICTURE / (int)table->columns - 24);
    for (guint i = 0; i < table->passages->len; i++) {
        guint row = i / table->columns, column = i % table->columns;
        const TarnPassage *passage = tarn_block_passage(table, i);
        if (row_is_empty(table, row))
            continue;
        if (passage->pictures->len)
            gtk_widget_add_css_class(grid, "pictured");
        GtkWidget *cell = make_passage(page, passage, widest);
        fit_cell(cell, passage, (int)table->columns, column + 1 == table->columns);
        gtk_grid_attach(GTK_GRID(grid), tarn_styled(cell, row ? "cell" : "cell head"), (int)column,
                        (int)row, 1, 1);
    }
    return grid;
}

static GtkWidget *make_heading(const Page *page, const TarnBlock *block)
{
    static const char *const classes[] = {"title-1", "title-3", "heading"};
    const TarnPassage *passage = tarn_block_passage(block, 0);
    GtkWidget *label = tarn_styled(make_text(page, passage), classes[MIN(block->level, 3) - 1]);
    g_object_set_data_full(G_OBJECT(label), "anchor", tarn_heading_anchor(passage->text->str),
                           g_free);
    return label;
}

static GtkWidget *make_code(const Page *page, const TarnPassage *passage)
{
    GtkWidget *label = tarn_styled(make_text(page, passage), "code monospace");
    g_autofree char *code = g_strchomp(g_strdup(passage->text->str));
    gtk_label_set_text(GTK_LABEL(label), code);
    return label;
}

static GtkWidget *make_block(const Page *page, const TarnBlock *block)
{
    if (block->kind == TARN_BLOCK_HEADING)
        return make_heading(page, block);
    GtkWidget *content = block->kind == TARN_BLOCK_TABLE ? make_table(page, block)
                         : block->kind == TARN_BLOCK_CODE
                             ? make_code(page, tarn_block_passage(block, 0))
                             : make_passage(page, tarn_block_passage(block, 0),
                                            WIDEST_PICTURE - INDENT * block->level);
    if (!block->level)
        return content;
    GtkWidget *bullet = g_object_new(GTK_TYPE_LABEL, "label", block->bullet, "xalign", 0.0,
                                     "yalign", 0.0, "width-request", INDENT, NULL);
    GtkWidget *item = tarn_styled(tarn_row(0, bullet, tarn_expanding(content), NULL), "item");
    gtk_widget_set_margin_start(item, INDENT * (block->level - 1));
    return item;
}

GtkWidget *tarn_page_new(const TarnTopic *topic, TarnChosen follow, void *data)
{
    GtkWidget *column = tarn_styled(tarn_column(12, NULL), "manual-page");
    Page *page = g_new(Page, 1);
    *page = (Page){topic->page, follow, data};
    g_object_set_data_full(G_OBJECT(column), "page", page, g_free);
    g_autoptr(GPtrArray) blocks = tarn_markdown_parse(topic->markdown);
    for (guint i = 0; i < blocks->len; i++)
        tarn_append(column, make_block(page, blocks->pdata[i]));
    return column;
}

GtkWidget *tarn_page_heading(GtkWidget *page, const char *anchor)
{
    GtkWidget *child = gtk_widget_get_first_child(page);
    while (child && g_strcmp0(g_object_get_data(G_OBJECT(child), "anchor"), anchor) != 0)
        child = gtk_widget_get_next_sibling(child);
    return child;
}
