/* Through XTEST itself, since starting xdotool would take most of each move's time. */
#include "tests/window/random/random.h"

#include <X11/extensions/XTest.h>
#include <gdk/x11/gdkx.h>

static Display *display(void)
{
    return gdk_x11_display_get_xdisplay(gdk_display_get_default());
}

static void take_events(void)
{
    gdk_display_sync(gdk_display_get_default());
    for (int i = 0; i < 12 && g_main_context_iteration(NULL, FALSE); i++) {
    }
}

void breathe(void)
{
    take_events();
    if (window_is_open())
        driver_await_frames(1);
}

void hand_move(Point point)
{
    XTestFakeMotionEvent(display(), -1, point.x, point.y, CurrentTime);
    breathe();
}

void hand_button(int button, bool down)
{
    XTestFakeButtonEvent(display(), (unsigned)button, down, CurrentTime);
    take_events();
}

void hand_click(int button, int times)
{
    for (int i = 0; i < 2 * times; i++)
        XTestFakeButtonEvent(display(), (unsigned)button, i % 2 == 0, CurrentTime);
    take_events();
}

static void send_key(KeySym key, bool down)
{
    XTestFakeKeyEvent(display(), XKeysymToKeycode(display(), key), down, CurrentTime);
}

void hand_hold(GdkModifierType modifiers, bool down)
{
    if (modifiers & GDK_CONTROL_MASK)
        send_key(GDK_KEY_Control_L, down);
    if (modifiers & GDK_ALT_MASK)
        send_key(GDK_KEY_Alt_L, down);
    if (modifiers & GDK_SHIFT_MASK)
        send_key(GDK_KEY_Shift_L, down);
}

void hand_key(const char *accelerator)
{
    guint key = 0;
    GdkModifierType modifiers = 0;
    assert_true(gtk_accelerator_parse(accelerator, &key, &modifiers));
    if (key == GDK_KEY_question)
        modifiers |= GDK_SHIFT_MASK;
    trail("  key %s", accelerator);
    hand_hold(modifiers, true);
    send_key(key, true);
    send_key(key, false);
    hand_hold(modifiers, false);
    take_events();
}
