/* Works whatever controls a panel or a dialog has, knowing only their classes. */
#include "tests/window/random/random.h"

/* None of these names a place outside the folder. */
static const char *const texts[] = {
    "",    "0",      "1",    "2",       "3",    "17",   "0.5",    "-1",   "-250",
    "300", "1.5 km", "1e30", "1e-30",   "nan",  "inf",  "Height", "rock", "é地形🏔",
    " ",   "<b>&",   "%s%n", "a\"b'\\", "1, 2", "#f80", "mask"};

static bool takes_gestures(GtkWidget *widget)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
        if (GTK_IS_GESTURE(controller))
            return true;
    }
    return false;
}

static bool is_control(GtkWidget *widget)
{
    return GTK_IS_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) || GTK_IS_EXPANDER(widget) ||
           GTK_IS_TEXT(widget) || GTK_IS_TEXT_VIEW(widget) || GTK_IS_DROP_DOWN(widget) ||
           GTK_IS_LIST_BOX_ROW(widget) || GTK_IS_DRAWING_AREA(widget) ||
           ((GTK_IS_BOX(widget) || GTK_IS_OVERLAY(widget)) && takes_gestures(widget));
}

static bool bring_into_view(GtkWidget *widget, Point *point)
{
    if (find_any_point(widget, point))
        return true;
    GtkWidget *viewport = gtk_widget_get_ancestor(widget, GTK_TYPE_VIEWPORT);
    graphene_rect_t bounds;
    if (viewport &&
        gtk_widget_compute_bounds(widget, gtk_viewport_get_child(GTK_VIEWPORT(viewport)), &bounds))
        gtk_adjustment_clamp_page(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(viewport)),
                                  bounds.origin.y, bounds.origin.y + bounds.size.height);
    breathe();
    return find_any_point(widget, point);
}

static void work_by_hand(Point from)
{
    gesture_between(from, (Point){from.x + (int)between(-90, 90), from.y + (int)between(-90, 90)});
    while (chance(0.3))
        press_any_key();
}

static void ask_for_menu(Point point)
{
    trail("  button 3 at %d,%d", point.x, point.y);
    hand_move(point);
    hand_click(3, 1);
}

static void type_into(GtkWidget *widget)
{
    const char *text = ANY(texts);
    trail("  type '%s'", text);
    give_keys(widget);
    if (!gtk_widget_get_mapped(widget))
        return;
    if (GTK_IS_TEXT_VIEW(widget)) {
        gtk_text_buffer_insert_interactive_at_cursor(
            gtk_text_view_get_buffer(GTK_TEXT_VIEW(widget)), text, -1,
            gtk_text_view_get_editable(GTK_TEXT_VIEW(widget)));
        return;
    }
    if (gtk_editable_get_editable(GTK_EDITABLE(widget)))
        gtk_editable_set_text(GTK_EDITABLE(widget), text);
    if (chance(0.8))
        hand_key(chance(0.8) ? "Return" : "Tab");
}

static void choose_any(GtkDropDown *drop_down)
{
    guint count = g_list_model_get_n_items(gtk_drop_down_get_model(drop_down));
    if (count)
        gtk_drop_down_set_selected(drop_down, (guint)one_of(count));
}

static const char *words_on(GtkWidget *widget)
{
    const char *words = GTK_IS_LABEL(widget) ? gtk_label_get_text(GTK_LABEL(widget))
                                             : gtk_widget_get_tooltip_text(widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !words;
         child = gtk_widget_get_next_sibling(child))
        words = words_on(child);
    return words;
}

static void work(GtkWidget *control)
{
    g_autoptr(GtkWidget) widget = g_object_ref(control); /* as GTK does during an event */
    const char *words =
        words_on(widget) ? words_on(widget) : words_on(gtk_widget_get_parent(widget));
    trail("  %s '%.50s'", G_OBJECT_TYPE_NAME(widget), words ? words : "");
    Point point;
    if (!bring_into_view(widget, &point))
        return;
    bool directly = chance(0.8);
    if (directly && (GTK_IS_TEXT(widget) || GTK_IS_TEXT_VIEW(widget)))
        type_into(widget);
    else if (directly && GTK_IS_DROP_DOWN(widget))
        choose_any(GTK_DROP_DOWN(widget));
    else if (directly && GTK_IS_BUTTON(widget))
        g_signal_emit_by_name(widget, "clicked");
    else if (directly && GTK_IS_BOX(widget) && chance(0.5))
        ask_for_menu(point);
    else if (!directly || !gtk_widget_activate(widget))
        work_by_hand(point);
}

void work_a_control(GtkWidget *within)
{
    g_autoptr(GPtrArray) controls = widgets_in(within, is_control);
    if (controls->len)
        work(any_in(controls));
}

static void dismiss(GtkWidget *front)
{
    trail("  close %s", G_OBJECT_TYPE_NAME(front));
    if (GTK_IS_POPOVER(front))
        gtk_popover_popdown(GTK_POPOVER(front));
    else
        gtk_window_close(GTK_WINDOW(front));
}

void work_the_front(GtkWidget *front)
{
    if (chance(0.15)) {
        dismiss(front);
    } else if (chance(0.15)) {
        give_keys(front);
        press_any_key();
    } else {
        work_a_control(front);
    }
}

void dismiss_all(void)
{
    for (int tries = 0; window_is_open(); tries++) {
        GtkWidget *front = front_widget() ? front_widget() : GTK_WIDGET(driver_other_window());
        if (!front)
            return;
        if (tries == 50)
            test_fail("A %s does not close.", G_OBJECT_TYPE_NAME(front));
        dismiss(front);
        breathe();
    }
}
