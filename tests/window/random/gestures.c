/* Clicks, drags and keys, some of them cut into by others. */
#include "tests/window/random/random.h"

void press_any_key(void)
{
    static const char *const keys[] = {"Escape",
                                       "Return",
                                       "Delete",
                                       "BackSpace",
                                       "Tab",
                                       "space",
                                       "Insert",
                                       "Menu",
                                       "Home",
                                       "Left",
                                       "Right",
                                       "Up",
                                       "Down",
                                       "Page_Up",
                                       "Page_Down",
                                       "plus",
                                       "minus",
                                       "bracketleft",
                                       "bracketright",
                                       "<Shift>bracketright",
                                       "1",
                                       "5",
                                       "a",
                                       "b",
                                       "c",
                                       "d",
                                       "e",
                                       "f",
                                       "g",
                                       "h",
                                       "i",
                                       "j",
                                       "k",
                                       "l",
                                       "m",
                                       "n",
                                       "p",
                                       "r",
                                       "s",
                                       "t",
                                       "u",
                                       "v",
                                       "w",
                                       "x",
                                       "y",
                                       "F2",
                                       "F6",
                                       "F9",
                                       "<Control>a",
                                       "<Control>d",
                                       "<Control>g",
                                       "<Control>l",
                                       "<Control>s",
                                       "<Control>v",
                                       "<Control>x",
                                       "<Control>y",
                                       "<Control>z",
                                       "<Control>z",
                                       "Escape",
                                       "Return",
                                       "Delete"};
    hand_key(ANY(keys));
}

/* With a key that takes away what is being worked on. */
static void interrupt(void)
{
    static const char *const keys[] = {"<Control>z", "<Control>z", "<Control>z", "<Control>y",
                                       "<Control>l", "<Control>n", "<Control>s", "Escape",
                                       "Delete",     "F9"};
    const char *key = ANY(keys);
    for (int times = chance(0.5) ? 1 : 1 + one_of(6); times--;)
        hand_key(key);
}

static void drag_between(Point from, Point to, int button)
{
    hand_button(button, true);
    for (int steps = 1 + one_of(3), step = 1; step <= steps; step++) {
        hand_move((Point){from.x + (to.x - from.x) * step / steps,
                          from.y + (to.y - from.y) * step / steps});
        if (chance(0.2))
            (chance(0.5) ? press_any_key : interrupt)();
        else if (chance(0.05))
            hand_click(1 + (button + one_of(4)) % 5, 1); /* another button, or the wheel */
    }
    hand_button(button, false);
}

void gesture_between(Point from, Point to)
{
    static const GdkModifierType held[] = {GDK_SHIFT_MASK, GDK_CONTROL_MASK, GDK_ALT_MASK};
    GdkModifierType modifiers = chance(0.25) ? ANY(held) : 0;
    int button = chance(0.8) ? 1 : 2 + one_of(4);
    int clicks = button > 3 || chance(0.4) ? 1 + chance(0.25) : 0;
    trail("  button %d, modifiers %d, %d clicks, from %d,%d to %d,%d", button, (int)modifiers,
          clicks, from.x, from.y, to.x, to.y);
    hand_move(from);
    hand_hold(modifiers, true);
    if (clicks)
        hand_click(button, clicks);
    else
        drag_between(from, to, button);
    hand_hold(modifiers, false);
}

/* Mostly a handle, or one of nine places, so that gestures meet what earlier ones have left. */
static bool find_point_in_pane(Pane *pane, Point *point)
{
    g_autoptr(GArray) handles = viewport_handles(ui->viewport);
    double place_m[2];
    double pixel[2];
    for (int axis = 0; axis < 2; axis++)
        place_m[axis] = graph()->world.size_m[axis] * (1 + one_of(3)) / 4;
    if (handles->len && chance(0.4))
        memcpy(place_m, g_array_index(handles, Handle, one_of(handles->len)).place_m,
               sizeof place_m);
    if (chance(0.3) || !ui->session->scene || !pane_from_ground(pane, place_m, pixel) ||
        !gtk_widget_contains(pane->area, pixel[0], pixel[1]))
        return find_any_point(pane->area, point);
    *point = point_at_pixel(pane->area, pixel);
    return true;
}

void gesture_in_viewport(void)
{
    Pane *pane = ui->viewport->show == SHOW_BOTH && chance(0.5) ? &ui->viewport->map : shown_pane();
    Point from;
    Point to;
    if (gtk_widget_get_mapped(pane->area) && find_point_in_pane(pane, &from) &&
        find_point_in_pane(pane, &to))
        gesture_between(from, to);
}

static bool find_on_canvas(TarnPlace place, Point *point)
{
    TarnPlace shown = canvas_to_widget(ui->canvas, place);
    if (!gtk_widget_contains(ui->canvas->area, shown.x, shown.y))
        return false;
    *point = point_at_pixel(ui->canvas->area, (double[]){shown.x, shown.y});
    return true;
}

static TarnPlace place_of_socket(guint index)
{
    return canvas_socket_of(ui->canvas, index)->place;
}

/* A card, a socket, the middle of a wire, or anywhere. */
static bool find_point_on_canvas(Point *point)
{
    const TarnCanvas *canvas = ui->canvas;
    TarnPlace place = {NAN, NAN};
    if (canvas->cards->len && chance(0.4)) {
        const Card *card = &g_array_index(canvas->cards, Card, one_of(canvas->cards->len));
        place = (TarnPlace){card->place.x + between(0, 1) * card->width,
                            card->place.y + between(0, 1) * card->height};
    } else if (canvas->sockets->len && chance(0.4)) {
        place = place_of_socket((guint)one_of(canvas->sockets->len));
    } else if (canvas->wires->len && chance(0.5)) {
        Wire wire = g_array_index(canvas->wires, Wire, one_of(canvas->wires->len));
        place = (TarnPlace){(place_of_socket(wire.from).x + place_of_socket(wire.to).x) / 2,
                            (place_of_socket(wire.from).y + place_of_socket(wire.to).y) / 2};
    }
    return (!isnan(place.x) && find_on_canvas(place, point)) || find_any_point(canvas->area, point);
}

void gesture_on_canvas(void)
{
    Point from;
    Point to;
    if (find_point_on_canvas(&from) && find_point_on_canvas(&to))
        gesture_between(from, to);
}

static bool find_socket(bool output, Point *point)
{
    for (guint tries = 0; tries < ui->canvas->sockets->len; tries++) {
        const Socket *socket =
            canvas_socket_of(ui->canvas, (guint)one_of(ui->canvas->sockets->len));
        if (socket->output == output && find_on_canvas(socket->place, point)) {
            trail("  socket %s.%s", socket->node, socket->port ? socket->port : "");
            return true;
        }
    }
    return false;
}

void wire_sockets(void)
{
    bool forward = chance(0.7);
    Point from;
    Point to;
    if (!find_socket(forward, &from) || !find_socket(!forward, &to))
        return;
    hand_move(from);
    drag_between(from, to, 1);
}
