#include "app/window/help/markdown.h"

#include <md4c.h>
#include <string.h>

enum { UNNUMBERED = -1 };

typedef struct {
    GPtrArray *blocks;
    TarnPassage *passage; /* that text goes to; or NULL */
    GArray *numbers;      /* of the next item in each open list */
    GArray *spans;        /* that are open. md4c does not always pair their ends. */
    char *bullet;         /* for the next block */
    int in_picture;       /* a picture's own text only describes it */
} Reader;

static void free_passage(void *data)
{
    TarnPassage *passage = data;
    g_string_free(passage->markup, TRUE);
    g_string_free(passage->text, TRUE);
    g_ptr_array_unref(passage->pictures);
    g_ptr_array_unref(passage->links);
    g_free(passage);
}

static void free_block(void *data)
{
    TarnBlock *block = data;
    g_free(block->bullet);
    g_ptr_array_unref(block->passages);
    g_free(block);
}

static void start_passage(Reader *self)
{
    const TarnBlock *block = self->blocks->pdata[self->blocks->len - 1];
    self->passage = g_new(TarnPassage, 1);
    *self->passage = (TarnPassage){g_string_new(NULL), g_string_new(NULL),
                                   g_ptr_array_new_with_free_func(g_free),
                                   g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(block->passages, self->passage);
}

static TarnBlock *start_block(Reader *self, TarnBlockKind kind)
{
    TarnBlock *block = g_new(TarnBlock, 1);
    *block = (TarnBlock){kind, (int)self->numbers->len, g_steal_pointer(&self->bullet),
                         .passages = g_ptr_array_new_with_free_func(free_passage)};
    g_ptr_array_add(self->blocks, block);
    if (kind != TARN_BLOCK_TABLE)
        start_passage(self);
    return block;
}

/* The items of a tight list have no paragraphs, so the first of their text starts the block. */
static TarnPassage *open_passage(Reader *self)
{
    if (!self->passage)
        start_block(self, TARN_BLOCK_TEXT);
    return self->passage;
}

static void add_tag(Reader *self, MD_SPANTYPE type, bool closing)
{
    static const char *const tags[][2] = {
        [MD_SPAN_EM] = {"<i>", "</i>"},
        [MD_SPAN_STRONG] = {"<b>", "</b>"},
        [MD_SPAN_A] = {NULL, "</a>"},
        [MD_SPAN_CODE] = {
            "<span face='monospace' size='92%' color='#e3c58b' insert_hyphens='false'>",
            "</span>"}};
    if (type < G_N_ELEMENTS(tags) && tags[type][closing] && !self->in_picture)
        g_string_append(open_passage(self)->markup, tags[type][closing]);
}

static void close_span(Reader *self)
{
    MD_SPANTYPE type = g_array_index(self->spans, MD_SPANTYPE, self->spans->len - 1);
    g_array_set_size(self->spans, self->spans->len - 1);
    self->in_picture -= type == MD_SPAN_IMG;
    add_tag(self, type, true);
}

static void end_passage(Reader *self)
{
    while (self->spans->len)
        close_span(self);
    self->passage = NULL;
}

static int on_block(MD_BLOCKTYPE type, void *detail, void *data)
{
    Reader *self = data;
    end_passage(self);
    if (type == MD_BLOCK_UL || type == MD_BLOCK_OL) {
        int first = type == MD_BLOCK_OL ? (int)((MD_BLOCK_OL_DETAIL *)detail)->start : UNNUMBERED;
        g_array_append_val(self->numbers, first);
    } else if (type == MD_BLOCK_LI) {
        int *number = &g_array_index(self->numbers, int, self->numbers->len - 1);
        g_free(self->bullet);
        self->bullet = *number == UNNUMBERED ? g_strdup("•") : g_strdup_printf("%d.", (*number)++);
    } else if (type == MD_BLOCK_H) {
        start_block(self, TARN_BLOCK_HEADING)->level = (int)((MD_BLOCK_H_DETAIL *)detail)->level;
    } else if (type == MD_BLOCK_CODE) {
        start_block(self, TARN_BLOCK_CODE);
    } else if (type == MD_BLOCK_TABLE) {
        start_block(self, TARN_BLOCK_TABLE)->columns = ((MD_BLOCK_TABLE_DETAIL *)detail)->col_count;
    } else if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) {
        start_passage(self);
    }
    return 0;
}

static int on_block_end(MD_BLOCKTYPE type, void *detail, void *data)
{
    Reader *self = data;
    end_passage(self);
    if (type == MD_BLOCK_UL || type == MD_BLOCK_OL)
        g_array_set_size(self->numbers, self->numbers->len - 1);
    return 0;
}

static int on_span(MD_SPANTYPE type, void *detail, void *data)
{
    Reader *self = data;
    TarnPassage *passage = open_passage(self);
    if (type == MD_SPAN_IMG) {
        const MD_ATTRIBUTE *address = &((MD_SPAN_IMG_DETAIL *)detail)->src;
        g_ptr_array_add(passage->pictures,
                        g_strndup(address->size ? address->text : "", address->size));
        self->in_picture++;
    } else if (type == MD_SPAN_A && !self->in_picture) {
        const MD_ATTRIBUTE *address = &((MD_SPAN_A_DETAIL *)detail)->href;
        char *link = g_strndup(address->size ? address->text : "", address->size);
        g_autofree char *tag = g_markup_printf_escaped("<a href='%s'>", link);
        g_string_append(passage->markup, tag);
        g_ptr_array_add(passage->links, link);
    }
    g_array_append_val(self->spans, type);
    add_tag(self, type, false);
    return 0;
}

static int on_span_end(MD_SPANTYPE type, void *detail, void *data)
{
    Reader *self = data;
    if (self->spans->len && g_array_index(self->spans, MD_SPANTYPE, self->spans->len - 1) == type)
        close_span(self);
    return 0;
}

static int on_text(MD_TEXTTYPE type, const char *text, MD_SIZE size, void *data)
{
    Reader *self = data;
    if (self->in_picture)
        return 0;
    TarnPassage *passage = open_passage(self);
    g_autofree char *plain = type == MD_TEXT_SOFTBR ? g_strdup(" ") : g_strndup(text, size);
    g_autofree char *escaped = g_markup_escape_text(plain, -1);
    g_string_append(passage->text, plain);
    g_string_append(passage->markup, escaped);
    return 0;
}

GPtrArray *tarn_markdown_parse(const char *markdown)
{
    static const MD_PARSER parser = {.flags = MD_FLAG_TABLES | MD_FLAG_NOHTML,
                                     .enter_block = on_block,
                                     .leave_block = on_block_end,
                                     .enter_span = on_span,
                                     .leave_span = on_span_end,
                                     .text = on_text};
    g_autofree char *valid = g_utf8_make_valid(markdown, -1);
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(MD_SPANTYPE));
    Reader reader = {g_ptr_array_new_with_free_func(free_block), .numbers = numbers, spans};
    md_parse(valid, (MD_SIZE)strlen(valid), &parser, &reader);
    g_free(reader.bullet);
    return reader.blocks;
}
