#include "app/window/tools/pen.h"

#include "app/window/widgets.h"

/* There is one motion event a frame, so at a low frame rate a curve would become a polygon.
 * GTK 4.8 keeps the moves between only for a pen. */
static void recall_way(TarnPen *pen, GdkEvent *event)
{
    guint count = 0;
    double x = 0;
    double y = 0;
    g_autofree GdkTimeCoord *history = gdk_event_get_history(event, &count);
    gdk_event_get_position(event, &x, &y);
    for (guint i = 0; history && i < count; i++) {
        const double *axes = history[i].axes;
        TarnPenStep step = {{axes[GDK_AXIS_X] - x, axes[GDK_AXIS_Y] - y},
                            history[i].flags & GDK_AXIS_FLAG_PRESSURE ? axes[GDK_AXIS_PRESSURE]
                                                                      : pen->pressure};
        if (history[i].flags & GDK_AXIS_FLAG_X && history[i].flags & GDK_AXIS_FLAG_Y)
            g_array_append_val(pen->way, step);
    }
}

static void free_pen(void *pen)
{
    g_array_unref(((TarnPen *)pen)->way);
    g_free(pen);
}

static gboolean on_event(TarnPen *pen, GdkEvent *event)
{
    GdkEventType type = gdk_event_get_event_type(event);
    g_array_set_size(pen->way, 0);
    if (type != GDK_MOTION_NOTIFY && type != GDK_BUTTON_PRESS)
        return FALSE;
    GdkDeviceTool *tool = gdk_event_get_device_tool(event);
    if (!tool || !gdk_event_get_axis(event, GDK_AXIS_PRESSURE, &pen->pressure))
        pen->pressure = 1;
    pen->erasing = tool && gdk_device_tool_get_tool_type(tool) == GDK_DEVICE_TOOL_TYPE_ERASER;
    pen->time_ms = gdk_event_get_time(event);
    pen->inside = true;
    if (type == GDK_MOTION_NOTIFY)
        recall_way(pen, event);
    return FALSE;
}

static void on_leave(GtkWidget *area)
{
    ((TarnPen *)g_object_get_data(G_OBJECT(area), "pen"))->inside = false;
    gtk_widget_queue_draw(area);
}

const TarnPen *tarn_pane_pen(const Pane *pane)
{
    return g_object_get_data(G_OBJECT(pane->area), "pen");
}

void tarn_pane_follow_pen(const Pane *pane)
{
    TarnPen *pen = g_memdup2(&(TarnPen){1, .inside = true}, sizeof *pen);
    g_object_set_data_full(G_OBJECT(pane->area), "pen", pen, free_pen);
    pen->way = g_array_new(FALSE, FALSE, sizeof(TarnPenStep));
    GtkEventController *events = tarn_add_controller(pane->area, gtk_event_controller_legacy_new());
    gtk_event_controller_set_propagation_phase(events, GTK_PHASE_CAPTURE); /* before the drag */
    on(events, "event", on_event, pen);
    on(tarn_add_controller(pane->area, gtk_event_controller_motion_new()), "leave", on_leave,
       pane->area);
}
