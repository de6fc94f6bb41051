/* A user who works the window at random. Each move is one that a person could make at that moment,
 * with real events where they matter, and by activating the widget where that is only faster. */
#pragma once

#include "tests/window/driver.h"

/* chance.c */
void chance_seed(guint32 seed);
int one_of(size_t count);
double between(double low, double high);
bool chance(double share);
#define ANY(array) ((array)[one_of(G_N_ELEMENTS(array))])
void *any_in(const GPtrArray *items); /* NULL if there are none */

/* Deals every item once, in a random order, before any comes again. */
typedef struct {
    GPtrArray *items;
    guint dealt;
} Deck;
void *deal(Deck *deck);

/* Prints what is about to be done, so that the log of a crash ends with the way to it. */
void trail(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* hands.c: real events. Each returns once the window has had them. */
void breathe(void);
void hand_move(Point point);
void hand_button(int button, bool down);
void hand_click(int button, int times);
void hand_hold(GdkModifierType modifiers, bool down);
void hand_key(const char *accelerator);

/* sight.c */
bool window_is_open(void);
GtkWidget *front_widget(void);     /* the popover or modal dialog that has the input, or NULL */
void give_keys(GtkWidget *widget); /* to its window, and to itself if it takes them */
GPtrArray *widgets_in(GtkWidget *within, bool (*suits)(GtkWidget *)); /* shown and sensitive */
bool find_any_point(GtkWidget *widget, Point *point); /* false if none of it is in view */

/* controls.c */
void work_a_control(GtkWidget *within);
void work_the_front(GtkWidget *front);
void dismiss_all(void);

/* gestures.c */
void press_any_key(void);
void gesture_between(Point from, Point to);
void gesture_in_viewport(void);
void gesture_on_canvas(void);
void wire_sockets(void);

/* moves.c */
void moves_init(void);
void make_a_move(const char *node); /* with its inspector and tools, unless node is NULL */
const TarnNodeType *next_type(void);
bool add_in_graph(const TarnNodeType *type); /* false if it was not on offer */
bool add_in_layers(const TarnNodeType *type);

/* fence.c: keeps the run inside its folder. */
void fence_init(void);
const char *any_fixture(void);
extern int fence_launches; /* how many it has stopped */
