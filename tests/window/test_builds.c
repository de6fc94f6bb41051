/* The build dialog and the list of materials. */
#include "tests/window/driver.h"

#include "core/base/new_file.h"
#include "core/build/build.h"
#include "core/build/materials.h"

static const char nodes[] =
    JSON(
    {"id": "land", "type": "noise"},
    {"id": "height", "type": "output", "inputs": {"in": "land"}},
    {"id": "steep", "type": "slope", "inputs": {"terrain": "land"}},
    {"id": "rock", "type": "output", "inputs": {"in": "steep"}, "params": {"role": "material"}},
    {"id": "moss", "type": "output", "inputs": {"in": "steep"}, "params": {"role": "material"}});

static GtkWidget *dialog(void)
{
    return g_object_get_data(G_OBJECT(ui->session), "build dialog");
}

static void open_dialog(void)
{
    xdo("key ctrl+b");
    WAIT_FOR(dialog() && widget_called(dialog(), "An estimate") &&
             gtk_window_is_active(GTK_WINDOW(dialog())));
}

static void see_it_close(void)
{
    WAIT_FOR(!dialog() && gtk_window_is_active(ui->window));
    settle();
}

static const TarnNode *profile(void)
{
    return tarn_graph_current_profile(graph());
}

static char *pasted;

static void on_pasted(GObject *clipboard, GAsyncResult *result, void *unused)
{
    pasted = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
}

static void set(const char *assignment)
{
    TarnEdit edit = tarn_session_edit(ui->session, "Set");
    tarn_edit_assign(edit.graph, assignment, &edit.error);
    assert_true(tarn_edit_finish(&edit));
}

static void a_profile_builds_keeps_its_range_and_rebuilds_on_save(void **state)
{
    driver_open(nodes);
    open_dialog();
    xdo("key Escape");
    see_it_close();
    assert_null(profile());

    open_dialog();
    click_widget(dialog(), "Target");
    pump(400);
    xdo("key Down Return");
    WAIT_FOR(tarn_node_number(profile(), "size") == 127);
    click_widget(dialog(), "Build now");
    see_it_close();
    double range_m[2];
    WAIT_FOR(tarn_profile_range(profile(), range_m));
    g_autofree char *path = tarn_build_manifest_path(ui->build_folder, profile());
    g_autoptr(GVariant) manifest = tarn_manifest_read(path);
    assert_string_equal(tarn_object_text(manifest, "target"), "unreal");

    set("land.height_m=4000");
    open_dialog();
    click_widget(dialog(), "Copy Scale Z");

    pump(200);
    gdk_clipboard_read_text_async(gtk_widget_get_clipboard(dialog()), NULL, on_pasted, NULL);
    WAIT_FOR(pasted);
    assert_near(g_ascii_strtod(pasted, NULL), 100 * (range_m[1] - range_m[0]) * 128 / 65535, 1e-6);
    click_widget(dialog(), "Widen the range");
    WAIT_FOR(tarn_node_number(profile(), "high_m") > range_m[1]);
    click_widget(dialog(), "_Close");
    see_it_close();

    g_autofree char *on_save = g_strconcat(profile()->id, ".on_save=true", NULL);
    g_autofree char *project = g_build_filename(g_getenv("HOME"), "saved.tarn", NULL);
    set(on_save);
    TarnKey before = tarn_file_stamp(path);
    xdo("key ctrl+s");
    answer(project, "Return");
    WAIT_FOR(tarn_file_stamp(path).low != before.low);
    settle();
}

static void materials_are_reordered_and_soloed(void **state)
{
    driver_open(nodes);
    click(point_of_card("rock"));
    click_widget(ui->inspector, "Cover the one above");
    WAIT_FOR(tarn_node_number(tarn_graph_find(graph(), "rock"), "order") >
             tarn_node_number(tarn_graph_find(graph(), "moss"), "order"));
    settle();
    assert_null(ui->session->scene->paint->values);
    click_widget(ui->inspector, "Show only this weight");
    WAIT_FOR(ui->session->solo && ui->session->scene->paint->values);
    assert_string_equal(ui->session->pin.node, "rock");
    click_widget(ui->inspector, "It takes the rest. Click to give it a name and a colour.");
    WAIT_FOR(tarn_graph_count(graph()) == 6);
    g_autoptr(TarnMaterials) materials = tarn_materials_new(graph(), NULL);
    assert_true(materials->count == 3 && materials->at[0].node);
}

static void a_setting_has_a_menu_that_goes_with_it(void **state)
{
    driver_open(nodes);
    open_dialog();
    move_to(point_in(find_widget(dialog(), "headroom"), 0.1, 0.5));
    xdo("click 3");
    WAIT_FOR(GTK_IS_POPOVER(gtk_widget_get_last_child(gtk_window_get_child(GTK_WINDOW(dialog())))));
    g_autofree char *assignment = g_strconcat(profile()->id, ".range=fixed", NULL);
    set(assignment); /* which renews the settings */
    WAIT_FOR(
        !GTK_IS_POPOVER(gtk_widget_get_last_child(gtk_window_get_child(GTK_WINDOW(dialog())))));
    xdo("key Escape");
    see_it_close();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(a_profile_builds_keeps_its_range_and_rebuilds_on_save),
        WINDOW_TEST(a_setting_has_a_menu_that_goes_with_it),
        WINDOW_TEST(materials_are_reordered_and_soloed),
    };
    return driver_run(tests, G_N_ELEMENTS(tests));
}
