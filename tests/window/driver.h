/* Runs the real window in this process, on an X server of its own, and works it with real pointer
 * and key events from xdotool. The tests read its state, and never call its handlers. */
#pragma once

#include "tests/support.h"

#include "app/window/shell/window.h"
#include "app/window/tools/tool.h"

typedef struct {
    int x, y;
} Point;

#define DRIVER_WIDTH 1366
#define DRIVER_HEIGHT 768

extern TarnWindow *ui;

/* Runs a suite. Whatever window a test leaves open is closed after it. A crash ends the suite. */
int driver_run(const struct CMUnitTest *tests, size_t count);
int driver_tidy(void **state);
#define WINDOW_TEST(function) cmocka_unit_test_teardown(function, driver_tidy)

/* Opens a new window. With nodes, as for test_graph, it edits a small world that has them. */
void driver_open(const char *nodes);
void driver_close(void);
GtkWindow *driver_other_window(void); /* the newest dialog that shows, or NULL */

/* Runs xdotool with these words, while the main loop goes on. */
void xdo(const char *format, ...) G_GNUC_PRINTF(1, 2);

void pump(int ms);

/* GTK hands on a move of the pointer, and lays new widgets out, only with its next frame. On a busy
 * machine that may be long in coming. */
void driver_await_frames(int count);

/* Pumps for a moment, and returns how much of a test's patience that took: less while the evaluator
 * works, which may take long on a busy machine. */
int driver_wait_ms(void);
enum { DRIVER_PATIENCE_MS = 60000 };
#define WAIT_FOR(condition)                                                                        \
    for (int waited_ms = 0; !(condition); waited_ms += driver_wait_ms())                           \
        if (waited_ms > DRIVER_PATIENCE_MS)                                                        \
    test_fail("%s:%d: gave up waiting for %s", __FILE__, __LINE__, #condition)

/* Until the evaluator has nothing left to do. */
void settle(void);

/* Places on the screen. Shares run from 0 to 1 across the widget. */
Point point_in(GtkWidget *widget, double across, double down);
Point point_at_pixel(GtkWidget *widget, const double pixel[2]);
Point point_on_ground(double x_m, double y_m); /* in the shown pane */
Point point_on_canvas(TarnPlace place);
Point point_of_card(const char *id);
Point point_of_socket(const char *id, const char *port, bool output);

void move_to(Point point);
void click(Point point);
void press_and_move(Point from, Point to);
void drag(Point from, Point to);

/* Settles, and clicks what widget_called finds. A NULL within is the window. */
void click_widget_at(GtkWidget *within, const char *text, double across);
#define click_widget(within, text) click_widget_at(within, text, 0.5)

/* These settle afterwards. */
void select_card(const char *id);
void switch_to_map(void);

Pane *shown_pane(void);                      /* the map if it shows alone, else the 3D view */
void *active_tool(const TarnNodeTool *type); /* its state, or NULL if it does not serve the node */

/* Presses keys that open a search, and chooses the best match for text. */
void search(const char *keys, const char *text);
void choose(const char *text); /* in a search that is opening */

/* Waits for a dialog, types text into it if that is not NULL, presses keys and sees it close. */
void answer(const char *text, const char *keys);

GtkWidget *find_widget(GtkWidget *within, const char *name); /* a shown one, or NULL */

/* A shown and sensitive one with this name, button label or tooltip; or NULL. */
GtkWidget *widget_called(GtkWidget *within, const char *text);

static inline const TarnGraph *graph(void)
{
    return ui->session->graph;
}

const char *source_of(const char *id, const char *port); /* "" if it is not wired */
const char *active_id(void);                             /* likewise */
