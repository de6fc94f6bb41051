/* F1, the help window, and the manual that it shows. */
#include "tests/support/files.h"
#include "tests/support/programs.h"
#include "tests/window/driver.h"

#include "app/window/help/markdown.h"
#include "app/window/help/page.h"
#include "core/manual/reference.h"

static char *read_source(const char *page)
{
    g_autofree char *path = g_build_filename(g_getenv("TARN_SOURCE"), page, NULL);
    return text_of(path);
}

static bool has_heading(const char *page, const char *anchor)
{
    g_autofree char *markdown = read_source(page);
    g_autoptr(GPtrArray) blocks = tarn_markdown_parse(markdown);
    for (guint i = 0; i < blocks->len; i++) {
        const TarnBlock *block = blocks->pdata[i];
        g_autofree char *own = tarn_heading_anchor(tarn_block_passage(block, 0)->text->str);
        if (block->kind == TARN_BLOCK_HEADING && g_str_equal(own, anchor))
            return true;
    }
    return false;
}

static void note_broken(const char *page, const GPtrArray *links, GString *broken)
{
    for (guint i = 0; i < links->len; i++) {
        const char *anchor = NULL;
        const char *target = tarn_manual_follow(page, links->pdata[i], &anchor);
        if (!target || (g_str_equal(target, TARN_REFERENCE_PAGE) && tarn_reference_find(anchor)))
            continue;
        g_autofree char *path = tarn_manual_path(target);
        if (!g_file_test(path, G_FILE_TEST_EXISTS) || (*anchor && !has_heading(target, anchor)))
            g_string_append_printf(broken, "%s links to %s\n", page, (char *)links->pdata[i]);
    }
}

static void note_broken_in(const TarnTopic *topic, GString *broken)
{
    g_autoptr(GPtrArray) blocks = tarn_markdown_parse(topic->markdown);
    for (guint i = 0; i < blocks->len; i++) {
        const TarnBlock *block = blocks->pdata[i];
        for (guint k = 0; k < block->passages->len; k++) {
            note_broken(topic->page, tarn_block_passage(block, k)->links, broken);
            note_broken(topic->page, tarn_block_passage(block, k)->pictures, broken);
        }
    }
}

static void every_link_and_picture_leads_somewhere(void **state)
{
    g_autoptr(GString) broken = g_string_new(NULL);
    g_autoptr(TarnTopic) readme = tarn_topic_of_page("README.md");
    note_broken_in(readme, broken);
    const GPtrArray *contents = tarn_manual_contents();
    assert_true(contents->len > tarn_registry_list()->len + 20);
    for (guint i = 0; i < contents->len; i++) {
        const TarnTopic *topic = contents->pdata[i];
        g_autofree char *anchor = tarn_heading_anchor(topic->title);
        if (topic->type)
            assert_ptr_equal(tarn_reference_find(anchor), topic->type);
        note_broken_in(topic, broken);
    }
    if (broken->len)
        test_fail("%s", broken->str);
}

static void the_command_lines_page_has_every_command(void **state)
{
    g_autofree char *page = read_source("docs/command-line.md");
    const char *overview = test_run(0, "tarn-cli --help");
    assert_non_null(strstr(overview, "\n  build"));
    for (const char *line = overview; (line = strstr(line, "\n  "));) {
        line += strlen("\n  ");
        g_autofree char *row = g_strdup_printf("\n| `%.*s", (int)strcspn(line, " "), line);
        test_assert_contains(page, row);
    }
}

static void spaces_between_words_do_not_count(void **state)
{
    TarnTopic topic = {.title = "Lakes", .markdown = "Still water"};
    assert_true(tarn_topic_match(&topic, "still water") > 0);
    assert_int_equal(tarn_topic_match(&topic, " still   water"),
                     tarn_topic_match(&topic, "still water"));
    assert_int_equal(tarn_topic_match(&topic, "still  air"), 0);
}

static void markdown_becomes_blocks(void **state)
{
    g_autoptr(GPtrArray) blocks = tarn_markdown_parse(
        "## A *b*\n\n3. x < y\n   z\n   - [in](a.md#b&c)\n4. ![not shown](p.jpg) w\n\n"
        "| h | |\n|---|---|\n| a \\| b | c |\n");
    static const struct {
        int level;
        const char *bullet, *markup;
    } expected[] = {{2, NULL, "A <i>b</i>"},
                    {1, "3.", "x &lt; y z"},
                    {2, "•", "<a href='a.md#b&amp;c'>in</a>"},
                    {1, "4.", " w"},
                    {0, NULL, "h"}};
    assert_int_equal(blocks->len, G_N_ELEMENTS(expected));
    for (guint i = 0; i < blocks->len; i++) {
        const TarnBlock *block = blocks->pdata[i];
        assert_int_equal(block->level, expected[i].level);
        assert_int_equal(g_strcmp0(block->bullet, expected[i].bullet), 0);
        assert_string_equal(tarn_block_passage(block, 0)->markup->str, expected[i].markup);
    }
    assert_string_equal(tarn_block_passage(blocks->pdata[3], 0)->pictures->pdata[0], "p.jpg");
    assert_string_equal(tarn_block_passage(blocks->pdata[4], 2)->text->str, "a | b");
}

/* The help window, if it is shown with this title; or NULL. */
static GtkWidget *help_at(const char *title)
{
    g_autofree char *wanted = g_strconcat(title, " – Tarn help", NULL);
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (GList *window = windows; window; window = window->next)
        if (g_strcmp0(gtk_window_get_title(window->data), wanted) == 0 &&
            gtk_widget_get_mapped(window->data) && gtk_window_is_active(window->data))
            return window->data;
    return NULL;
}

static GtkWidget *find_label(GtkWidget *within, const char *start)
{
    if (GTK_IS_LABEL(within) && g_str_has_prefix(gtk_label_get_text(GTK_LABEL(within)), start))
        return within;
    GtkWidget *found = NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(within); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = find_label(child, start);
    return found;
}

static void f1_opens_the_selected_node_and_leads_on(void **state)
{
    driver_open(
        JSON({"id": "land", "type": "constant", "position": [0, 0]},
        {"id": "soft", "type": "blur", "inputs": {"in": "land"}, "position": [260, 0]}));
    click(point_of_card("soft"));
    xdo("key F1");
    WAIT_FOR(help_at("Blur"));
    assert_non_null(find_label(help_at("Blur"), "Radius radius_m"));
    WAIT_FOR(find_widget(help_at("Blur"), "GtkPicture"));

    xdo("type node");
    xdo("key space");
    xdo("type reference");
    xdo("key Return");
    WAIT_FOR(help_at("Node reference"));
    GtkWidget *gallery = find_widget(help_at("Node reference"), "AdwClamp");
    click(point_in(find_label(gallery, "Voronoi"), 0.1, 0.5));
    WAIT_FOR(help_at("Voronoi"));
    xdo("key alt+Left");
    WAIT_FOR(help_at("Node reference") && find_widget(gallery, "GtkPicture"));
    click(point_in(find_widget(gallery, "GtkPicture"), 0.5, 0.5));
    WAIT_FOR(help_at("Noise"));
    xdo("key alt+Left alt+Left");
    WAIT_FOR(help_at("Blur"));

    xdo("key Escape Escape");
    WAIT_FOR(gtk_window_is_active(ui->window));
    click(point_of_card("land"));
    xdo("key F1");
    WAIT_FOR(help_at("Constant"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spaces_between_words_do_not_count),
        cmocka_unit_test(markdown_becomes_blocks),
        cmocka_unit_test(every_link_and_picture_leads_somewhere),
        cmocka_unit_test(the_command_lines_page_has_every_command),
        WINDOW_TEST(f1_opens_the_selected_node_and_leads_on),
    };
    return driver_run(tests, G_N_ELEMENTS(tests));
}
