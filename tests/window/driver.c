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
    g_subprocess_launcher_set_child_setup(launcher, end_with_parent, NULL, NULL);
    GSubprocess *process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)words, &error);
    assert_no_error(error);
    return process;
}

void pump(int ms)
{
    int64_t until = g_get_monotonic_time() + 1000 * (int64_t)ms;
    while (g_get_monotonic_time() < until)
        if (!g_main_context_iteration(NULL, FALSE))
            g_usleep(2000);
    for (int i = 0; i < 50 && g_main_context_iteration(NULL, FALSE); i++) {
    }
}

static void driver_start(void)
{
    /* GTK warns of much that depends on the machine; its criticals are ours. */
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    server = spawn(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE,
                   "Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 1366x768x24");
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
    manager = spawn(G_SUBPROCESS_FLAGS_STDERR_SILENCE, "openbox");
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

void driver_close(void)
{
    xdo("mouseup 1");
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

int driver_run(const struct CMUnitTest *tests, size_t count)
{
    test_init();
    driver_start();
    int failed = _cmocka_run_group_tests("window", tests, count, NULL, NULL);
    driver_stop();
    return failed;
}

/* GTK hands on a move of the pointer, and lays new widgets out, only with its next frame. On a busy
 * machine that may be long in coming. */
static void await_frames(void)
{
    GdkFrameClock *clock = ui && gtk_widget_get_mapped(GTK_WIDGET(ui->window))
                               ? gtk_widget_get_frame_clock(GTK_WIDGET(ui->window))
                               : NULL;
    if (!clock)
        return;
    g_autoptr(GdkFrameClock) held = g_object_ref(clock);
    int64_t last = gdk_frame_clock_get_frame_counter(held) + 2;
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
    g_autoptr(GSubprocess) process = spawn(0, command);
    static bool done;
    done = false;
    g_subprocess_wait_async(process, NULL, on_exited, &done);
    WAIT_FOR(done);
    assert_true(g_subprocess_get_successful(process));
    gdk_display_sync(gdk_display_get_default());
    pump(40);
    await_frames();
}

void settle(void)
{
    WAIT_FOR(!tarn_evaluator_status(ui->session->evaluator).previewing &&
             !tarn_evaluator_status(ui->session->evaluator).building);
    pump(100);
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
        pump(600); /* a file chooser looks the name up first */
    }
    xdo("key %s", keys);
    WAIT_FOR(!gtk_widget_get_mapped(GTK_WIDGET(dialog)) &&
             (active_dialog() || gtk_window_is_active(ui->window)));
}

GtkWidget *find_widget(GtkWidget *within, const char *name)
{
    if (!gtk_widget_get_mapped(within))
        return NULL;
    GtkWidget *found = g_str_equal(gtk_widget_get_name(within), name) ? within : NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(within); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = find_widget(child, name);
    return found;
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
