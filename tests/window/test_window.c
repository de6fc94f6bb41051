#include "tests/window/driver.h"

#include "core/document/project.h"
#include "core/io/raster.h"

#include <signal.h>

static const char chain[] = JSON({"id": "land", "type": "noise", "position": [0, 0]},
         {"id": "soft", "type": "blur", "inputs": {"in": "land"}, "position": [260, 0]},
         {"id": "scaled", "type": "levels", "inputs": {"in": "soft"}, "position": [520, 0]},
         {"id": "height", "type": "output", "inputs": {"in": "scaled"}, "position": [900, 0]},
         {"id": "spare", "type": "levels", "position": [260, 130]});

#define assert_wired(id, port, source) WAIT_FOR(g_str_equal(source_of(id, port), source))

/* Does it, and checks that one undo takes all of it back and one redo brings it again. */
#define UNDOABLY(steps)                                                                            \
    do {                                                                                           \
        g_autoptr(TarnGraph) before = tarn_graph_ref(graph());                                     \
        steps;                                                                                     \
        WAIT_FOR(graph() != before && !tarn_document_in_gesture(ui->session->document));           \
        check_undo(before);                                                                        \
    } while (0)

static void check_undo(const TarnGraph *before)
{
    g_autoptr(TarnGraph) after = tarn_graph_ref(graph());
    xdo("key ctrl+z");
    WAIT_FOR(graph() != after);
    assert_true(tarn_graph_equal(graph(), before));
    xdo("key ctrl+shift+z");
    WAIT_FOR(tarn_graph_equal(graph(), after));
}

static Point between(const char *from, const char *to)
{
    Point a = point_of_socket(from, NULL, true);
    Point b = point_of_socket(to, "in", false);
    return (Point){(a.x + b.x) / 2, (a.y + b.y) / 2};
}

static void wires_are_drawn_refused_pulled_and_cut(void **state)
{
    driver_open(chain);
    UNDOABLY(drag(point_of_socket("land", NULL, true), point_of_socket("spare", "in", false)));
    assert_wired("spare", "in", "land");

    press_and_move(point_of_socket("scaled", NULL, true), point_of_socket("soft", "mask", false));
    WAIT_FOR(ui->canvas->refusal);
    test_assert_contains(ui->canvas->refusal, "cycle");
    xdo("mouseup 1");
    assert_wired("soft", "mask", "");

    UNDOABLY(drag(point_of_socket("spare", "in", false), point_on_canvas((TarnPlace){60, 190})));
    assert_wired("spare", "in", "");

    Point wire = between("scaled", "height");
    xdo("keydown ctrl");
    drag((Point){wire.x, wire.y + 40}, (Point){wire.x + 6, wire.y - 20});
    xdo("keyup ctrl");
    assert_wired("height", "in", "");
}

static void nodes_are_found_inserted_copied_and_deleted(void **state)
{
    driver_open(chain);
    UNDOABLY(drag(point_of_card("spare"), between("scaled", "height")));
    assert_wired("spare", "in", "scaled");
    assert_wired("height", "in", "spare");
    UNDOABLY(xdo("key Delete"));
    assert_wired("height", "in", "scaled");

    drag(point_of_socket("soft", NULL, true), point_on_canvas((TarnPlace){560, 170}));
    choose("slpe");
    const char *slope = active_id();
    assert_string_equal(tarn_graph_find(graph(), slope)->type_key, "slope");
    assert_wired(slope, "terrain", "soft");
    WAIT_FOR(ui->session->scene->paint && ui->session->scene->paint->values);

    move_to(point_on_canvas((TarnPlace){0, 130}));
    xdo("key ctrl+c");
    xdo("key ctrl+v");
    WAIT_FOR(active_id() != slope);
    assert_wired(active_id(), "terrain", "soft");
    xdo("key F2");
    answer("Cliffs", "Return");
    WAIT_FOR(g_strcmp0(tarn_session_active(ui->session)->name, "Cliffs") == 0);
}

static void a_selection_becomes_a_group(void **state)
{
    driver_open(chain);
    g_autoptr(TarnPicture) before_grouping = tarn_picture_ref(ui->session->scene->height);
    drag(point_on_canvas((TarnPlace){730, 112}), point_on_canvas((TarnPlace){300, 50}));
    WAIT_FOR(ui->session->selection->len == 2);
    UNDOABLY(xdo("key ctrl+g"));
    const char *group = tarn_graph_find(graph(), "soft")->parent;
    assert_ptr_equal(tarn_graph_find(graph(), "scaled")->parent, group);
    assert_null(canvas_card(ui->canvas, "soft"));
    assert_int_equal(canvas_card(ui->canvas, group)->socket_count, 2);
    settle();
    assert_true(tarn_picture_equal(ui->session->scene->height, before_grouping));

    move_to(point_of_card(group));
    xdo("click --repeat 2 --delay 30 1");
    WAIT_FOR(canvas_card(ui->canvas, "soft"));
    xdo("key Escape");
    WAIT_FOR(!ui->session->scope);
    UNDOABLY(xdo("key ctrl+shift+g"));
    assert_wired("height", "in", "scaled");
    assert_wired("soft", "in", "land");
}

static Point point_of_layer(const char *id, double down)
{
    WAIT_FOR(layer_panel_line(ui->layers, id));
    return point_in(layer_panel_line(ui->layers, id)->widget, 0.4, down);
}

static void layers_are_reordered_and_masked(void **state)
{
    driver_open(chain);
    g_autoptr(TarnGraph) opened = tarn_graph_ref(graph());
    xdo("key ctrl+l");
    WAIT_FOR(ui->layers->lines->len == 5);
    assert_ptr_equal(graph(), opened);

    UNDOABLY(drag(point_of_layer("soft", 0.5), point_of_layer("scaled", 0.1)));
    assert_wired("height", "in", "soft");
    assert_wired("soft", "in", "scaled");
    assert_wired("scaled", "in", "land");

    click(point_of_layer("soft", 0.5));
    UNDOABLY(search("m", "slope"));
    assert_wired(source_of("soft", "mask"), "terrain", "scaled");
    xdo("key Escape Down Down Down Down"); /* the keys are the list's again */
    WAIT_FOR(g_str_equal(active_id(), "scaled"));
    UNDOABLY(xdo("key b"));
    assert_true(tarn_node_is_bypassed(tarn_graph_find(graph(), "scaled")));
}

static GtkWidget *slider_of(const char *key)
{
    WAIT_FOR(find_widget(ui->inspector, key));
    return gtk_widget_get_last_child(find_widget(ui->inspector, key));
}

static void the_terrain_follows_a_slider_while_it_moves(void **state)
{
    driver_open(chain);
    select_card("land");
    float high = ui->session->scene->height->high;
    g_autoptr(TarnGraph) before = tarn_graph_ref(graph());
    press_and_move(point_in(slider_of("height_m"), 0.3, 0.5),
                   point_in(slider_of("height_m"), 0.9, 0.5));
    WAIT_FOR(ui->session->scene->height->high > 2 * high);
    assert_true(tarn_document_in_gesture(ui->session->document));
    xdo("mouseup 1");
    check_undo(before);

    click(point_in(slider_of("height_m"), 0.5, 0.5));
    xdo("type 1.25km");
    xdo("key Return");
    WAIT_FOR(tarn_node_number(tarn_graph_find(graph(), "land"), "height_m") == 1250);
}

static void saving_takes_a_value_that_is_being_typed(void **state)
{
    driver_open(chain);
    const char *path = "typed.tarn";
    assert_true(tarn_document_save(ui->session->document, path, NULL));
    select_card("land");
    click(point_in(slider_of("height_m"), 0.5, 0.5));
    xdo("type 123");
    xdo("key ctrl+s");
    WAIT_FOR(tarn_node_number(tarn_graph_find(graph(), "land"), "height_m") == 123);
    g_autoptr(TarnGraph) saved = tarn_project_read(path, NULL);
    assert_true(tarn_node_number(tarn_graph_find(saved, "land"), "height_m") == 123);
}

/* The evaluator is stuck inside this node for as long as the gate is shut. */
static GMutex gate;
static int at_gate;

static double wait_at_gate(double x, double y)
{
    g_atomic_int_set(&at_gate, 1);
    g_mutex_lock(&gate);
    g_mutex_unlock(&gate);
    return x / 10;
}

static void the_window_never_waits_for_the_evaluator(void **state)
{
    g_autofree char *nodes =
        g_strdup_printf(JSON({"id": "slow", "type": "_surface", "params": {"which": %d}},
             {"id": "scaled", "type": "levels", "inputs": {"in": "slow"}},
             {"id": "height", "type": "output", "inputs": {"in": "scaled"}}),
                                test_surface(wait_at_gate));
    driver_open(nodes);
    select_card("scaled");
    g_mutex_lock(&gate);
    g_atomic_int_set(&at_gate, 0);
    ui->session->wish.size = 200;
    tarn_session_refresh(ui->session);
    WAIT_FOR(g_atomic_int_get(&at_gate));

    drag(point_in(slider_of("gamma"), 0.3, 0.5), point_in(slider_of("gamma"), 0.7, 0.5));
    float heading = ui->viewport->camera.heading_deg;
    drag(point_in(ui->viewport->solid.area, 0.4, 0.5),
         point_in(ui->viewport->solid.area, 0.6, 0.5));
    bool still_stuck = ui->session->scene->height->grid.width == 129;
    g_mutex_unlock(&gate);
    assert_true(still_stuck);
    assert_true(tarn_node_number(tarn_graph_find(graph(), "scaled"), "gamma") > 2);
    assert_true(ui->viewport->camera.heading_deg > heading + 20);
    WAIT_FOR(ui->session->scene->height->grid.width == 200);
}

static void a_handle_moves_a_landform(void **state)
{
    driver_open(JSON({"id": "peak", "type": "mountain", "params": {"center": [2048, 2048], "radius_m": 900}},
                     {"id": "height", "type": "output", "inputs": {"in": "peak"}}));
    click(point_of_card("peak"));
    move_to(point_in(ui->viewport->solid.area, 0.5, 0.8));
    xdo("key m");
    WAIT_FOR(ui->session->scene->map);
    GtkWidget *map = ui->viewport->map.area;
    UNDOABLY(drag(point_in(map, 0.5, 0.5), point_in(map, 0.5, 0.25)));
    double center[2];
    tarn_value_as_numbers(tarn_node_value(tarn_graph_find(graph(), "peak"), "center"), center, 2);
    assert_near(center[0], 2048, 30);
    assert_near(center[1], 2048 + 4096 / 0.94 / 4, 30);
}

static void write_hill(const char *path)
{
    enum { SIDE = 97 };
    static float heights[SIDE * SIDE];
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            heights[row * SIDE + column] = 1400 - 17 * hypotf((float)column - 40, (float)row - 50);
    TarnWorld world = {{2880, 2880}, .georeference = {"EPSG:32611", {400000, 3800000}, 1}};
    g_autoptr(TarnNewFile) file = tarn_new_file_begin(path, NULL);
    g_autoptr(TarnRasterWriter) writer = tarn_raster_writer_new(
        file, &(TarnRasterLayout){TARN_FORMAT_TIFF, {SIDE, SIDE}, 1, .world = &world}, NULL);
    assert_true(writer && tarn_raster_writer_add(writer, (float *[]){heights}, SIDE, NULL) &&
                tarn_raster_writer_finish(writer, NULL) && tarn_new_file_commit(file, NULL));
}

static void go_from_import_to_export(const char *model, const char *name)
{
    g_autofree char *project = g_strdup_printf("%s/%s.tarn", g_getenv("HOME"), name);
    driver_open(NULL);
    xdo("key ctrl+i");
    answer(model, "Return");
    assert_wired("height", "in", "dem");
    g_autoptr(TarnRaster) original = tarn_raster_read(model, NULL, NULL);

    move_to(between("dem", "height"));
    search("Tab", "erosion");
    const char *worn = active_id();
    assert_wired("height", "in", worn);
    TarnPlace below = canvas_socket(ui->canvas, worn, NULL, true)->place;
    drag(point_of_socket(worn, NULL, true),
         point_on_canvas((TarnPlace){below.x + 40, below.y + 90}));
    choose("slope");
    const char *steep = active_id();
    below = canvas_socket(ui->canvas, steep, NULL, true)->place;
    drag(point_of_socket(steep, NULL, true), point_on_canvas((TarnPlace){below.x + 50, below.y}));
    choose("output");
    assert_wired(active_id(), "in", steep);
    xdo("key ctrl+l");
    WAIT_FOR(ui->layers->lines->len == 5);

    xdo("key ctrl+s");
    answer(project, "Return");
    WAIT_FOR(!tarn_document_is_unsaved(ui->session->document));
    g_autoptr(TarnGraph) saved = tarn_project_read(project, NULL);
    assert_int_equal(tarn_graph_count(saved), 5);
    assert_true(tarn_world_equal(&saved->world, &graph()->world));

    xdo("key ctrl+b");
    answer(NULL, "Return");
    WAIT_FOR(ui->build_folder);
    settle();
    g_autofree char *height_path = g_strdup_printf("%s-build/height.png", name);
    g_autofree char *mask_path = g_strdup_printf("%s-build/Material.png", name);
    g_autoptr(TarnRaster) height = tarn_raster_read(height_path, NULL, NULL);
    g_autoptr(TarnRaster) mask = tarn_raster_read(mask_path, NULL, NULL);
    assert_true(height && mask && tarn_grid_equal(height->grid, original->grid));
    TestField before = {original->grid, .planes = 1, .samples = original->planes[0]};
    TestField after = {height->grid, .planes = 1, .samples = height->planes[0]};
    assert_between(test_correlation(&before, &after), 0.8, 0.9999);
    assert_between(
        test_summary(&(TestField){mask->grid, .planes = 1, .samples = mask->planes[0]}).mean, 5,
        250);
}

static void a_model_goes_from_import_to_export(void **state)
{
    /* Apart from the project, which the build must go beside. */
    g_autofree char *folder = g_build_filename(g_getenv("HOME"), "survey", NULL);
    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    g_autofree char *model = g_build_filename(folder, "hill.tif", NULL);
    write_hill(model);
    go_from_import_to_export(model, "made");
}

static void a_real_model_goes_from_import_to_export(void **state)
{
    g_autofree char *model = test_data_path("dem/bigtujunga_srtm_30m.tif");
    go_from_import_to_export(model, "real");
}

static bool has_unsaved_copy(void)
{
    g_autoptr(GDir) copies = g_dir_open("tarn/recovery", 0, NULL);
    for (const char *name = NULL; copies && (name = g_dir_read_name(copies));) {
        g_autofree char *note = g_build_filename("tarn/recovery", name, "unsaved.json", NULL);
        if (g_file_test(note, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

static void work_is_recovered_after_a_kill(void **state)
{
    test_write_file("doomed.tarn.json",
                    JSON({"tarn": 1, "world": {"samples": [65, 65]}, "nodes": [{"id": "land", "type": "noise"}]}));
    g_autoptr(GSubprocess) program =
        g_subprocess_new(0, NULL, g_getenv("TARN_PROGRAM"), "doomed.tarn.json", NULL);
    xdo("search --sync --onlyvisible --name doomed windowactivate --sync mousemove --window %%1 "
        "200 650");
    for (int tries = 0; tries < 60 && !has_unsaved_copy(); tries++) {
        xdo("key ctrl+a ctrl+d");
        pump(1000);
    }
    g_subprocess_send_signal(program, SIGKILL);
    g_subprocess_wait(program, NULL, NULL);

    driver_open(NULL);
    click(point_in(find_widget(ui->start, "recover"), 0.5, 0.5));
    WAIT_FOR(tarn_graph_count(graph()) > 1);
    assert_true(tarn_document_is_unsaved(ui->session->document));
    test_assert_contains(tarn_document_path(ui->session->document), "doomed.tarn.json");

    /* Quitting asks first, and a cancel keeps the work. */
    xdo("key ctrl+q");
    answer(NULL, "Escape");
    assert_true(tarn_graph_count(graph()) > 1);
}

static void the_camera_makes_room_for_the_first_land(void **state)
{
    driver_open(JSON({"id": "height", "type": "output"}));
    float distance_m = ui->viewport->camera.distance_m;
    move_to(point_on_canvas((TarnPlace){0, -60}));
    search("Tab", "mountain");
    WAIT_FOR(ui->viewport->camera.distance_m > distance_m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(wires_are_drawn_refused_pulled_and_cut),
        WINDOW_TEST(nodes_are_found_inserted_copied_and_deleted),
        WINDOW_TEST(a_selection_becomes_a_group),
        WINDOW_TEST(layers_are_reordered_and_masked),
        WINDOW_TEST(the_terrain_follows_a_slider_while_it_moves),
        WINDOW_TEST(saving_takes_a_value_that_is_being_typed),
        WINDOW_TEST(the_window_never_waits_for_the_evaluator),
        WINDOW_TEST(a_handle_moves_a_landform),
        WINDOW_TEST(the_camera_makes_room_for_the_first_land),
        WINDOW_TEST(a_model_goes_from_import_to_export),
        WINDOW_TEST(a_real_model_goes_from_import_to_export),
        WINDOW_TEST(work_is_recovered_after_a_kill),
    };
    return driver_run(tests, G_N_ELEMENTS(tests));
}
