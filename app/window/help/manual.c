#include "app/window/help/manual.h"

#include "app/window/help/markdown.h"
#include "core/manual/reference.h"

#include <stdlib.h>
#include <string.h>

/* In the build folder, docs is a link into the source tree. */
char *tarn_manual_path(const char *page)
{
    g_autofree char *projects = tarn_installed_folder(TARN_FOLDER_PROJECTS);
    g_autofree char *docs = g_canonicalize_filename("../docs", projects);
    g_autofree char *real = realpath(docs, NULL);
    g_autofree char *root = g_path_get_dirname(real ? real : docs);
    return g_build_filename(root, page, NULL);
}

const char *tarn_manual_follow(const char *page, const char *link, const char **anchor)
{
    if (g_uri_peek_scheme(link))
        return NULL;
    size_t length = strcspn(link, "#");
    *anchor = link + length + (link[length] == '#');
    g_autofree char *file = g_strndup(link, length);
    g_autofree char *from = g_strconcat("/", page, "/..", NULL);
    g_autofree char *path = g_canonicalize_filename(file, from);
    return g_intern_string(length ? path + 1 : page);
}

static char *read_page(const char *page)
{
    g_autofree char *path = tarn_manual_path(page);
    char *markdown = NULL;
    if (g_str_equal(page, TARN_REFERENCE_PAGE))
        return tarn_reference_gallery();
    if (g_file_get_contents(path, &markdown, NULL, NULL))
        return markdown;
    g_autofree char *name = g_filename_display_name(path);
    return g_strdup_printf(_("# This page is missing\n\nTarn looked for it at `%s`."), name);
}

TarnTopic *tarn_topic_of_page(const char *page)
{
    TarnTopic *topic = g_new(TarnTopic, 1);
    g_autofree char *markdown = read_page(page);
    *topic = (TarnTopic){g_intern_string(page), .section = _("Manual"),
                         .markdown = g_utf8_make_valid(markdown, -1)};
    const char *title = topic->markdown + strspn(topic->markdown, "# ");
    topic->title = g_strndup(title, strcspn(title, "\n"));
    return topic;
}

static TarnTopic *bare_topic_of_type(const TarnNodeType *type)
{
    TarnTopic *topic = g_new(TarnTopic, 1);
    *topic = (TarnTopic){g_intern_string(TARN_REFERENCE_PAGE), type, _(type->family),
                         g_strdup(_(type->label)), tarn_reference_page(type)};
    return topic;
}

/* A type's part ends with the pages that link to it. */
TarnTopic *tarn_topic_of_type(const TarnNodeType *type)
{
    TarnTopic *topic = bare_topic_of_type(type);
    g_autofree char *anchor = tarn_heading_anchor(type->label);
    g_autofree char *link = g_strdup_printf("nodes.md#%s)", anchor);
    GString *markdown = g_string_new(topic->markdown);
    size_t bare_length = markdown->len;
    const GPtrArray *contents = tarn_manual_contents();
    for (guint i = 0; i < contents->len; i++) {
        const TarnTopic *other = contents->pdata[i];
        if (other->type || !strstr(other->markdown, link))
            continue;
        if (markdown->len == bare_length)
            g_string_append_printf(markdown, "\n## %s\n\n", _("See also"));
        g_string_append_printf(markdown, "- [%s](../%s)\n", other->title, other->page);
    }
    g_free(topic->markdown);
    topic->markdown = g_string_free(markdown, FALSE);
    return topic;
}

void tarn_topic_free(TarnTopic *topic)
{
    g_free(topic->title);
    g_free(topic->markdown);
    g_free(topic);
}

static void add_page(GPtrArray *contents, const char *page)
{
    for (guint i = 0; i < contents->len; i++)
        if (g_str_equal(((TarnTopic *)contents->pdata[i])->page, page))
            return;
    g_ptr_array_add(contents, tarn_topic_of_page(page));
}

static void add_linked_pages(GPtrArray *contents, const TarnBlock *table)
{
    for (guint i = 0; i < table->passages->len; i++) {
        const GPtrArray *links = tarn_block_passage(table, i)->links;
        for (guint k = 0; k < links->len; k++) {
            const char *anchor = NULL;
            const char *page = tarn_manual_follow("README.md", links->pdata[k], &anchor);
            if (page && g_str_has_suffix(page, ".md") && !*anchor)
                add_page(contents, page);
        }
    }
}

static void add_unlisted_pages(GPtrArray *contents)
{
    g_autofree char *folder = tarn_manual_path("docs");
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *page = g_build_filename("docs", name, NULL);
        if (g_str_has_suffix(name, ".md"))
            add_page(contents, page);
    }
}

const GPtrArray *tarn_manual_contents(void)
{
    static GPtrArray *contents;
    if (contents)
        return contents;
    contents = g_ptr_array_new();
    g_autofree char *readme = read_page("README.md");
    g_autoptr(GPtrArray) blocks = tarn_markdown_parse(readme);
    for (guint i = 0; i < blocks->len; i++)
        if (((TarnBlock *)blocks->pdata[i])->kind == TARN_BLOCK_TABLE)
            add_linked_pages(contents, blocks->pdata[i]);
    add_unlisted_pages(contents);
    add_page(contents, TARN_REFERENCE_PAGE);
    const GPtrArray *types = tarn_registry_list();
    for (guint i = 0; i < types->len; i++)
        g_ptr_array_add(contents, bare_topic_of_type(types->pdata[i]));
    return contents;
}

int tarn_topic_match(const TarnTopic *topic, const char *words)
{
    enum { MOST_MENTIONS = 50, IN_TITLE = 1000 };
    g_autofree char *title = g_utf8_casefold(topic->title, -1);
    g_autofree char *text = g_utf8_casefold(topic->markdown, -1);
    g_autofree char *folded = g_utf8_casefold(words, -1);
    g_auto(GStrv) each = g_strsplit(g_strstrip(folded), " ", -1);
    int score = 1 + IN_TITLE * g_str_equal(title, folded);
    for (char **word = each; *word; word++) {
        if (!**word)
            continue;
        int mentions = 0;
        for (const char *at = text; mentions < MOST_MENTIONS && (at = strstr(at, *word)); at++)
            mentions++;
        if (!mentions)
            return 0;
        score += mentions + (strstr(title, *word) ? IN_TITLE : 0);
    }
    return score;
}
