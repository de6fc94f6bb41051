/* The table editor: its pages, and the commands of a row. */
#include "tests/window/driver.h"

static GVariant *behaviours(void)
{
    return tarn_node_value(tarn_graph_find(graph(), "rock"), "behaviours");
}

static GtkWidget *open_table(const char *rows, const char *button)
{
    /* clang-format off */
    g_autofree char *nodes = g_strdup_printf(
        JSON({"id": "rock", "type": "asset", "position": [0, 0], "params": {"behaviours": [%s]},
              "data": {"ground/a": "AAAA"}}), rows);
    /* clang-format on */
    driver_open(nodes);
    select_card("rock");
    click_widget(NULL, button);
    WAIT_FOR(driver_other_window());
    return GTK_WIDGET(driver_other_window());
}

static GtkWidget *label_in(GtkWidget *within, const char *text)
{
    if (!gtk_widget_get_mapped(within))
        return NULL;
    GtkWidget *found =
        GTK_IS_LABEL(within) && g_str_equal(gtk_label_get_text(GTK_LABEL(within)), text) ? within
                                                                                         : NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(within); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = label_in(child, text);
    return found;
}

static void command_first_row(GtkWidget *table, const char *command, size_t rows_after)
{
    click_widget(table, "This row");
    WAIT_FOR(label_in(table, command));
    click(point_in(label_in(table, command), 0.5, 0.5));
    WAIT_FOR(tarn_value_length(behaviours()) == rows_after);
}

static void a_row_takes_its_captured_ground_along(void **state)
{
    GtkWidget *table = open_table(JSON({"id": "a", "shape": "captured"}), "1 row…");
    command_first_row(table, "Duplicate", 2);
    assert_int_equal(tarn_blobs_count(tarn_graph_find(graph(), "rock")->blobs), 2);
    command_first_row(table, "Remove", 1);
    const TarnBlobs *blobs = tarn_graph_find(graph(), "rock")->blobs;
    assert_int_equal(tarn_blobs_count(blobs), 1);
    test_assert_contains(tarn_blobs_at(blobs, 0)->name,
                         tarn_object_text(tarn_list_get(behaviours(), 0), "id"));
}

static void an_emptied_page_gives_way_to_the_one_before(void **state)
{
    g_autoptr(GString) rows = g_string_new(JSON({"id": "a"}));
    for (int i = 0; i < 199; i++)
        g_string_append_printf(rows, "," JSON({"id": "%d"}), i);
    GtkWidget *table = open_table(rows->str, "200 rows…");
    click_widget(table, "Add a row");
    WAIT_FOR(widget_called(table, "Rows 201 to 201 of 201 ›"));
    command_first_row(table, "Remove", 200);
    click_widget(table, "Rows 101 to 200 of 200 ›");
    WAIT_FOR(widget_called(table, "Rows 1 to 100 of 200 ›"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {WINDOW_TEST(a_row_takes_its_captured_ground_along),
                                       WINDOW_TEST(an_emptied_page_gives_way_to_the_one_before)};
    return driver_run(tests, G_N_ELEMENTS(tests));
}
