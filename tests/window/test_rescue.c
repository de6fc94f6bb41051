/* Mishaps as the window meets them. Each must end in a clear message, with the work intact. */
#include "tests/safety/mishap_suite.h"
#include "tests/window/driver.h"

static const char project[] = "desk/land.tarn";

static TarnDocument *document(void)
{
    return ui->session->document;
}

static void open_project(void)
{
    if (!g_getenv(MISHAPS_VARIABLE)) {
        mishaps_init();
        g_unsetenv("LD_PRELOAD"); /* xdotool needs none */
    }
    end_mishaps();
    g_mkdir("desk", 0777);
    g_chmod("desk", 0777);
    test_write_file(
        "land.tarn.json",
        JSON({"tarn": 1, "world": {"size_m": [4096, 4096], "samples": [65, 65]}, "nodes": [
        {"id": "land", "type": "noise", "params": {"seed": 1, "height_m": 150}, "position": [0, 0]},
        {"id": "top", "type": "output", "inputs": {"in": "land"}, "position": [260, 0]}]}));
    g_autoptr(TarnGraph) graph = read_project("land.tarn.json");
    write_project(graph, project);
    driver_open("");
    tarn_window_open(ui, project);
}

static bool shows(GtkWidget *widget, const char *words)
{
    if (!widget || !gtk_widget_get_mapped(widget))
        return false;
    bool found = GTK_IS_LABEL(widget) && strstr(gtk_label_get_text(GTK_LABEL(widget)), words);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = shows(child, words);
    return found;
}

static bool window_shows(const char *words)
{
    return shows(GTK_WIDGET(ui->window), words);
}

static bool dialog_shows(const char *words)
{
    return shows(GTK_WIDGET(driver_other_window()), words);
}

static double stored_number(const char *path, const char *key)
{
    g_autoptr(TarnGraph) stored = read_project(path);
    return number_in(stored, "land", key);
}

static void a_full_disk_and_a_read_only_folder_lose_nothing(void **state)
{
    open_project();
    fill_disk(".");
    assign(document(), "land.seed=2");
    WAIT_FOR(window_shows("Save soon") && window_shows("No space left on device"));
    xdo("key ctrl+s");
    WAIT_FOR(dialog_shows("land.tarn: No space left on device"));
    answer(NULL, "Escape");
    end_mishaps();

    /* Nor does quitting go on after a save that failed. */
    g_chmod("desk", 0555);
    heed_permissions(true);
    xdo("key ctrl+q");
    answer(NULL, "Return");
    WAIT_FOR(dialog_shows("land.tarn: Permission denied"));
    heed_permissions(false);
    g_chmod("desk", 0777);
    answer(NULL, "Escape");
    assert_true(tarn_document_is_unsaved(document()));
    assert_near(stored_number(project, "seed"), 1, 0);
    assert_int_equal(count_entries("desk"), 1);

    xdo("key ctrl+s");
    WAIT_FOR(!tarn_document_is_unsaved(document()));
    assert_near(stored_number(project, "seed"), 2, 0);
    assert_null(tarn_document_recovery_problem(document()));
}

static void another_window_s_changes_are_offered_and_merged(void **state)
{
    open_project();
    g_autoptr(TarnDocument) other = open_document(project);
    tarn_window_open(ui, project);
    WAIT_FOR(window_shows("open in another window"));
    adw_toast_dismiss(g_object_get_data(G_OBJECT(ui->toasts), "toast"));

    assign(other, "land.seed=2");
    assert_true(tarn_document_save(other, project, NULL));
    click_widget(NULL, "Reload");
    WAIT_FOR(number_in(graph(), "land", "seed") == 2);
    assert_false(tarn_document_is_unsaved(document()));

    assign(document(), "land.height_m=70");
    assign(other, "land.seed=3");
    assert_true(tarn_document_save(other, project, NULL));
    WAIT_FOR(window_shows("Something else has changed"));
    xdo("key ctrl+s");
    WAIT_FOR(dialog_shows("The file has changed"));
    answer(NULL, "Return");
    WAIT_FOR(!tarn_document_is_unsaved(document()) && !window_shows("Something else has changed"));
    assert_near(stored_number(project, "seed"), 3, 0);
    assert_near(stored_number(project, "height_m"), 70, 0);
}

static void a_failing_gpu_is_named_and_the_work_goes_on(void **state)
{
    static const char *const messages[] = {"The GPU stopped responding",
                                           "The GPU ran out of memory"};
    open_project();
    for (int i = 0; i < 2; i++) {
        settle();
        g_autofree char *assignment = g_strdup_printf("land.seed=%d", 2 + i);
        mishaps->lose_until = G_MAXLONG * (i == 0);
        mishaps->gpu_bytes = (uint64_t)i;
        if (i == 1) /* which has none of its memory yet */
            tarn_session_restart_evaluator(ui->session);
        assign(document(), assignment);
        WAIT_FOR(window_shows(messages[i]));
        xdo("key ctrl+s");
        WAIT_FOR(!tarn_document_is_unsaved(document()));
        assert_near(stored_number(project, "seed"), 2 + i, 0);

        end_mishaps();
        click_widget(NULL, "Try again");
        WAIT_FOR(!window_shows(messages[i]));
    }
    settle();
    g_autoptr(TestField) expected = test_evaluate(graph(), "top", 65, 65);
    assert_near(tarn_picture_value_at(ui->session->scene->height, &graph()->world, 2048, 2048),
                test_at_m(expected, 2048, 2048), 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(a_full_disk_and_a_read_only_folder_lose_nothing),
        WINDOW_TEST(another_window_s_changes_are_offered_and_merged),
        WINDOW_TEST(a_failing_gpu_is_named_and_the_work_goes_on),
    };
    return driver_run(tests, G_N_ELEMENTS(tests));
}
