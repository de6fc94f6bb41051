#include "tests/window/driver.h"

#include <gdk/x11/gdkx.h>
#include <signal.h>
#include <sys/prctl.h>

TarnWindow *ui;
static GSubprocess *server, *manager;
static GtkApplication *application;

static void end_with_parent(void *unused)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static GSubprocess *spawn(GSubprocessFlags flags, const char *command)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = g_strsplit(command, " ", -1);
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(flags);
    if (!(flags & G_SUBPROCESS_FLAGS_INHERIT_FDS)) /* which spares a short command the fork */
        g_subprocess_launcher_set_child_setup(launcher, end_with_parent, NULL, NULL);
    GSubprocess *process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)words, &error);
    assert_no_error(error);
    return process;
}

static void set_true(void *flag)
{
    *(bool *)flag = true;
}

void pump(int ms)
{
    bool over = false;
    g_timeout_add_once((guint)ms, set_true, &over);
    while (!over)
        g_main_context_iteration(NULL, TRUE);
    for (int i = 0; i < 50 && g_main_context_iteration(NULL, FALSE); i++) {
    }
}

static bool is_evaluating(void)
{
    TarnEvaluator *evaluator = ui ? ui->session->evaluator : NULL;
    return evaluator && (tarn_evaluator_status(evaluator).previewing ||
                         tarn_evaluator_status(evaluator).building);
}

int driver_wait_ms(void)
{
    pump(20);
    return is_evaluating() ? 4 : 20;
}

/* Openbox's usual bindings grab each press, and the server holds it back until Openbox has had its
 * turn. On a busy machine the test has gone on by then. */
static void start_window_manager(void)
{
    test_write_file("openbox.xml", "<openbox_config xmlns='http://openbox.org/3.4/rc'>"
                                   "<keyboard/><mouse/></openbox_config>");
    manager = spawn(G_SUBPROCESS_FLAGS_STDERR_SILENCE, "openbox --config-file openbox.xml");
}

static void driver_start(void)
{
    /* GTK warns of much that depends on the machine; its criticals are ours. */
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    /* With -r, a key does not repeat while xdotool waits for its turn to release it. */
    server = spawn(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE,
                   "Xvfb -displayfd 1 -nolisten tcp -noreset -r -screen 0 " G_STRINGIFY(
                       DRIVER_WIDTH) "x" G_STRINGIFY(DRIVER_HEIGHT) "x24");
    g_autoptr(GDataInputStream) output =
        g_data_input_stream_new(g_subprocess_get_stdout_pipe(server));
    g_filter_input_stream_set_close_base_stream(G_FILTER_INPUT_STREAM(output), FALSE);
    g_autofree char *number = g_data_input_stream_read_line(output, NULL, NULL, NULL);
    assert_non_null(number);
    g_autofree char *display = g_strconcat(":", number, NULL);
    g_autofree char *home = g_get_current_dir();
    const char *const settings[][2] = {
        {"DISPLAY", display},     {"GDK_BACKEND", "x11"},
        {"GDK_SCALE", "1"},       {"GTK_A11Y", "none"},
        {"HOME", home},           {"GSETTINGS_BACKEND", "memory"},
        {"GIO_USE_VFS", "local"}, {"DBUS_SESSION_BUS_ADDRESS", "disabled:"}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        g_setenv(settings[i][0], settings[i][1], TRUE);
    g_set_prgname("tarn");
    start_window_manager();
    application = GTK_APPLICATION(adw_application_new(TARN_APP_ID, G_APPLICATION_NON_UNIQUE));
    assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
    WAIT_FOR(g_str_equal(gdk_x11_screen_get_window_manager_name(
                             gdk_x11_display_get_screen(gdk_display_get_default())),
                         "Openbox"));
}

static void driver_stop(void)
{
    g_subprocess_send_signal(manager, SIGTERM);
    g_subprocess_wait(manager, NULL, NULL);
}

void driver_open(const char *nodes)
{
    ui = tarn_window_new(application);
    if (nodes) {
        g_autoptr(TarnGraph) usual = test_graph(4096, 4096, "%s", nodes);
        g_autoptr(TarnGraph) small = tarn_graph_copy(usual);
        small->world.samples = (TarnGrid){129, 129};
        tarn_window_edit(ui, tarn_document_new(tarn_graph_seal(small)), NULL);
    } else {
        tarn_window_show_start(ui);
    }
    gtk_window_present(ui->window);
    WAIT_FOR(gtk_window_is_active(ui->window));
    settle();
}

GtkWindow *driver_other_window(void)
{
    GListModel *windows = gtk_window_get_toplevels();
    for (guint i = g_list_model_get_n_items(windows); i-- > 0;) {
        g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);
        if (window != ui->window && gtk_widget_get_mapped(GTK_WIDGET(window)))
            return window;
    }
    return NULL;
}

void driver_close(void)
{
    xdo("mouseup 1 mouseup 2 mouseup 3 keyup ctrl keyup shift keyup alt");
    tarn_session_close(ui->session);
    gtk_window_destroy(ui->window);
    ui = NULL;
    pump(50);
}

int driver_tidy(void **state)
{
    if (ui)
        driver_close();
    return 0;
}

/* cmocka's handlers would jump out of a crash with GLib's locks held, and the next test would wait
 * for them for ever. Those from before it end the process, with a report if a sanitizer set them.
 */
static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS};
static struct sigaction crash_actions[G_N_ELEMENTS(crashes)];

static const struct CMUnitTest *unguard(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        sigaction(crashes[i], &crash_actions[i], NULL);
    return *state;
}

static void run_unguarded(void **state)
{
    const struct CMUnitTest *test = unguard(state);
    test->test_func(&(void *){test->initial_state});
}

static int tidy_unguarded(void **state)
{
    const struct CMUnitTest *test = unguard(state);
    return test->teardown_func ? test->teardown_func(&(void *){test->initial_state}) : 0;
}

int driver_run(const struct CMUnitTest *tests, size_t count)
{
    test_init();
    driver_start();
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        sigaction(crashes[i], NULL, &crash_actions[i]);
    g_autofree struct CMUnitTest *unguarded = g_new(struct CMUnitTest, count);
    for (size_t i = 0; i < count; i++)
        unguarded[i] = (struct CMUnitTest){tests[i].name, run_unguarded, tests[i].setup_func,
                                           tidy_unguarded, (void *)&tests[i]};
    int failed = _cmocka_run_group_tests("window", unguarded, count, NULL, NULL);
    driver_stop();
    return failed;
}

void driver_await_frames(int count)
{
    GdkFrameClock *clock = ui && gtk_widget_get_mapped(GTK_WIDGET(ui->window))
                               ? gtk_widget_get_frame_clock(GTK_WIDGET(ui->window))
                               : NULL;
    if (!clock)
        return;
    g_autoptr(GdkFrameClock) held = g_object_ref(clock);
    int64_t last = gdk_frame_clock_get_frame_counter(held) + count;
    for (int tries = 0; tries < 200 && gdk_frame_clock_get_frame_counter(held) < last; tries++) {
        gdk_frame_clock_request_phase(held, GDK_FRAME_CLOCK_PHASE_UPDATE);
        pump(5);
    }
}

static void on_exited(GObject *process, GAsyncResult *result, void *done)
{
    *(bool *)done = true;
}

void xdo(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *command = g_strconcat("xdotool ", words, NULL);
    g_autoptr(GSubprocess) process = spawn(G_SUBPROCESS_FLAGS_INHERIT_FDS, command);
    static bool done;
    done = false;
    g_subprocess_wait_async(process, NULL, on_exited, &done);
    WAIT_FOR(done);
    assert_true(g_subprocess_get_successful(process));
    gdk_display_sync(gdk_display_get_default());
    pump(40);
    driver_await_frames(2);
}

void settle(void)
{
    do {
        WAIT_FOR(!is_evaluating());
        pump(100); /* a result may ask for another */
    } while (is_evaluating());
    driver_await_frames(2);
}

static Point on_screen(GtkWidget *widget, double x, double y)
{
    GtkNative *native = gtk_widget_get_native(widget);
    Display *display = gdk_x11_display_get_xdisplay(gdk_display_get_default());
    double shadow[2];
    Point point;
    Window child = 0;
    gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), x, y, &x, &y);
    gtk_native_get_surface_transform(native, &shadow[0], &shadow[1]);
    XTranslateCoordinates(display, gdk_x11_surface_get_xid(gtk_native_get_surface(native)),
                          DefaultRootWindow(display), (int)(x + shadow[0]), (int)(y + shadow[1]),
                          &point.x, &point.y, &child);
    return point;
}

Point point_in(GtkWidget *widget, double across, double down)
{
    assert_non_null(widget);
    WAIT_FOR(gtk_widget_get_width(widget) > 0);
    return on_screen(widget, across * gtk_widget_get_width(widget),
                     down * gtk_widget_get_height(widget));
}

Point point_at_pixel(GtkWidget *widget, const double pixel[2])
{
    return on_screen(widget, pixel[0], pixel[1]);
}

Pane *shown_pane(void)
{
    return ui->viewport->show == SHOW_MAP ? &ui->viewport->map : &ui->viewport->solid;
}

Point point_on_ground(double x_m, double y_m)
{
    double pixel[2];
    assert_true(pane_from_ground(shown_pane(), (double[]){x_m, y_m}, pixel));
    return point_at_pixel(shown_pane()->area, pixel);
}

Point point_on_canvas(TarnPlace place)
{
    WAIT_FOR(!ui->canvas->fit_pending);
    TarnPlace shown = canvas_to_widget(ui->canvas, place);
    return on_screen(ui->canvas->area, shown.x, shown.y);
}

Point point_of_card(const char *id)
{
    const Card *card = canvas_card(ui->canvas, id);
    assert_non_null(card);
    return point_on_canvas(
        (TarnPlace){card->place.x + card->width / 2, card->place.y + CARD_HEADER / 2.0});
}

Point point_of_socket(const char *id, const char *port, bool output)
{
    const Socket *socket = canvas_socket(ui->canvas, id, port, output);
    assert_non_null(socket);
    return point_on_canvas(socket->place);
}

void move_to(Point point)
{
    xdo("mousemove %d %d", point.x, point.y);
}

void click(Point point)
{
    move_to(point);
    xdo("click 1");
}

void press_and_move(Point from, Point to)
{
    move_to(from);
    xdo("mousedown 1");
    move_to((Point){(from.x + to.x) / 2, (from.y + to.y) / 2});
    move_to(to);
}

void drag(Point from, Point to)
{
    press_and_move(from, to);
    xdo("mouseup 1");
}

/* Results rebuild and shift the panels, so it aims again until the pointer is on the widget. */
static bool aim_at(GtkWidget *within, const char *text, double across)
{
    GtkWidget *widget = widget_called(within, text);
    if (!widget || !gtk_widget_get_width(widget))
        return false;
    Point aim = point_in(widget, across, 0.5);
    move_to(aim);
    widget = widget_called(within, text);
    if (!widget || !gtk_widget_get_width(widget))
        return false;
    Point now = point_in(widget, across, 0.5);
    return now.x == aim.x && now.y == aim.y;
}

void click_widget_at(GtkWidget *within, const char *text, double across)
{
    settle();
    within = within ? within : GTK_WIDGET(ui->window);
    for (int waited_ms = 0; !aim_at(within, text, across); waited_ms += driver_wait_ms())
        if (waited_ms > DRIVER_PATIENCE_MS)
            test_fail("Nothing called \"%s\" can be clicked.", text);
    xdo("click 1");
}

void select_card(const char *id)
{
    click(point_of_card(id));
    WAIT_FOR(g_str_equal(active_id(), id));
    settle();
}

void switch_to_map(void)
{
    move_to(point_in(ui->viewport->solid.area, 0.5, 0.9));
    xdo("key m");
    WAIT_FOR(ui->viewport->show == SHOW_MAP && ui->session->scene->map &&
             gtk_widget_get_width(ui->viewport->map.area) > 100);
    settle();
}

void *active_tool(const TarnNodeTool *type)
{
    g_autoptr(GPtrArray) tools = tarn_active_tools(ui->session);
    for (guint i = 0; i < tools->len; i++)
        if (((Tool *)tools->pdata[i])->type == type)
            return tools->pdata[i];
    return NULL;
}

static bool is_searching(void)
{
    GtkWidget *focus = gtk_window_get_focus(ui->window);
    return focus && gtk_widget_get_mapped(focus) &&
           gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER);
}

void choose(const char *text)
{
    WAIT_FOR(is_searching());
    xdo("type %s", text);
    xdo("key Return");
    WAIT_FOR(!is_searching());
    pump(100);
}

void search(const char *keys, const char *text)
{
    xdo("key %s", keys);
    choose(text);
}

static GtkWindow *active_dialog(void)
{
    GListModel *windows = gtk_window_get_toplevels();
    for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
        g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);
        if (window != ui->window && gtk_window_is_active(window) &&
            gtk_widget_get_mapped(GTK_WIDGET(window)))
            return window;
    }
    return NULL;
}

void answer(const char *text, const char *keys)
{
    WAIT_FOR(active_dialog());
    g_autoptr(GtkWindow) dialog = g_object_ref(active_dialog());
    pump(400);
    if (text) {
        if (GTK_IS_FILE_CHOOSER(dialog) &&
            gtk_file_chooser_get_action(GTK_FILE_CHOOSER(dialog)) == GTK_FILE_CHOOSER_ACTION_OPEN)
            xdo("key ctrl+l");
        xdo("key ctrl+a");
        xdo("type --delay 25 %s", text);
        xdo("key shift+End Delete"); /* a newer GTK leaves pieces of its completions there */
        pump(600);                   /* a file chooser looks the name up first */
    }
    xdo("key %s", keys);
    WAIT_FOR(!gtk_widget_get_mapped(GTK_WIDGET(dialog)) &&
             (active_dialog() || gtk_window_is_active(ui->window)));
}

static GtkWidget *find_first(GtkWidget *within, bool (*suits)(GtkWidget *, const char *),
                             const char *text)
{
    if (!within || !gtk_widget_get_mapped(within))
        return NULL;
    GtkWidget *found = suits(within, text) ? within : NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(within); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = find_first(child, suits, text);
    return found;
}

static bool has_name(GtkWidget *widget, const char *name)
{
    return g_str_equal(gtk_widget_get_name(widget), name);
}

static bool is_called(GtkWidget *widget, const char *text)
{
    const char *label = GTK_IS_BUTTON(widget) ? gtk_button_get_label(GTK_BUTTON(widget)) : NULL;
    return gtk_widget_is_sensitive(widget) &&
           (has_name(widget, text) || g_strcmp0(label, text) == 0 ||
            g_strcmp0(gtk_widget_get_tooltip_text(widget), text) == 0);
}

GtkWidget *find_widget(GtkWidget *within, const char *name)
{
    return find_first(within, has_name, name);
}

GtkWidget *widget_called(GtkWidget *within, const char *text)
{
    return find_first(within, is_called, text);
}

const char *source_of(const char *id, const char *port)
{
    const TarnNode *node = tarn_graph_find(graph(), id);
    const TarnLink *link = node ? tarn_node_link(node, port) : NULL;
    return link ? link->from : "";
}

const char *active_id(void)
{
    return tarn_session_active(ui->session) ? tarn_session_active(ui->session)->id : "";
}
