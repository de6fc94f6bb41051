/* After each layout GTK asks the X server where the pointer is, and makes up a motion from the
 * answer, ahead of the events that wait. Between a press and its release that motion may already
 * have the button up, and every gesture takes that as being cancelled. */
#include "app/window/clicks.h"

#include "app/window/widgets.h"

/* As the real events have it so far. */
static bool button_is_down;

static gboolean on_event(GtkEventController *controller, GdkEvent *event)
{
    GdkEventType type = gdk_event_get_event_type(event);
    if (type == GDK_MOTION_NOTIFY && gdk_event_get_time(event) == GDK_CURRENT_TIME)
        return button_is_down;
    if (type == GDK_MOTION_NOTIFY)
        button_is_down = gdk_event_get_modifier_state(event) &
                         (GDK_BUTTON1_MASK | GDK_BUTTON2_MASK | GDK_BUTTON3_MASK);
    else if (type == GDK_BUTTON_PRESS || type == GDK_BUTTON_RELEASE)
        button_is_down = type == GDK_BUTTON_PRESS;
    return FALSE;
}

void tarn_keep_clicks(GtkWidget *native)
{
    GtkEventController *events = gtk_event_controller_legacy_new();
    gtk_event_controller_set_propagation_phase(events, GTK_PHASE_CAPTURE);
    g_signal_connect(events, "event", G_CALLBACK(on_event), NULL);
    tarn_add_controller(native, events);
}
