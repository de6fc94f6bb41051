#include "app/window/inspector/slider.h"

#include "app/window/widgets.h"

#include <math.h>

typedef struct {
    TarnSession *session;
    const TarnParam *param;
    TarnSliderChanged changed;
    void *data;
    GtkWidget *stack, *bar, *entry;
    double value, span[2];
    double drag_place, drag_x; /* along the bar from 0 to 1, and in pixels from the start */
    bool dragging;
} Slider;

/* Reads "1.5", "1,5", "1.5 km" or "40%". False if it is none of these. */
static bool parse_quantity(const char *text, const char *unit, double *value)
{
    g_autofree char *plain = g_strstrip(g_strdup(text));
    const char *comma = strchr(plain, ',');
    if (comma && *plain != '0' && strspn(comma + 1, "0123456789") == 3)
        return false; /* "1,500" could be either */
    char *end = NULL;
    *value = g_ascii_strtod(g_strdelimit(plain, ",", '.'), &end);
    const char *suffix = end == plain ? "?" : g_strchug(end);
    bool metres = g_strcmp0(unit, "m") == 0;
    double factor = !*suffix || g_strcmp0(suffix, unit) == 0 ? 1
                    : metres && g_str_equal(suffix, "km")    ? 1000
                    : metres && g_str_equal(suffix, "cm")    ? 0.01
                    : !unit && g_str_equal(suffix, "%")      ? 0.01
                                                             : NAN;
    *value *= factor;
    return isfinite(*value);
}

static bool is_logarithmic(const Slider *self)
{
    return self->param->logarithmic && self->span[0] > 0;
}

static double place_of(const Slider *self, double value)
{
    return is_logarithmic(self)
               ? log(MAX(value, 1e-30) / self->span[0]) / log(self->span[1] / self->span[0])
               : (value - self->span[0]) / (self->span[1] - self->span[0]);
}

static double value_at(const Slider *self, double place)
{
    return is_logarithmic(self) ? self->span[0] * pow(self->span[1] / self->span[0], place)
                                : self->span[0] + (self->span[1] - self->span[0]) * place;
}

/* Rounds to about what one step of this size can tell apart. */
static void slide_to(Slider *self, double place, double step)
{
    double value = value_at(self, place);
    double digits = -floor(log10(fabs(value_at(self, place + step) - value)));
    double scale = self->param->type == TARN_PARAM_NUMBER ? pow(10, CLAMP(digits, -3, 9)) : 1;
    value = CLAMP(round(value * scale) / scale, self->param->range[0], self->param->range[1]);
    if (value != self->value)
        self->changed(self->data, value);
}

static void draw_bar(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
    const Slider *self = data;
    double strength = gtk_widget_is_sensitive(self->bar) ? 1 : 0.4;
    tarn_rounded_box(cr, 0, 0, width, height, 4);
    tarn_set_colour(cr, 0xffffff, 0.07);
    cairo_fill_preserve(cr);
    cairo_clip(cr);
    double zero = is_logarithmic(self) ? 0 : CLAMP(place_of(self, 0), 0, 1);
    cairo_rectangle(cr, width * zero, 0, width * (CLAMP(place_of(self, self->value), 0, 1) - zero),
                    height);
    tarn_set_colour(cr, TARN_ACCENT,
                    strength * (self->dragging || gtk_widget_has_focus(self->bar) ? 0.55 : 0.33));
    cairo_fill(cr);
    g_autofree char *text = tarn_format_number(self->value, self->param->unit);
    tarn_set_colour(cr, TARN_INK, strength);
    tarn_draw_text(cr, text, width - 7, height / 2.0, 12.5, 1, 0);
}

static void start_typing(Slider *self, const char *first)
{
    g_autofree char *text = g_strdup_printf("%.10g", self->value);
    gtk_editable_set_text(GTK_EDITABLE(self->entry), first ? first : text);
    gtk_stack_set_visible_child(GTK_STACK(self->stack), self->entry);
    gtk_widget_grab_focus(self->entry);
    if (first)
        gtk_editable_set_position(GTK_EDITABLE(self->entry), -1);
}

static bool stop_typing(Slider *self)
{
    if (gtk_stack_get_visible_child(GTK_STACK(self->stack)) != self->entry)
        return false;
    gtk_stack_set_visible_child(GTK_STACK(self->stack), self->bar);
    return true;
}

static void accept_typed(Slider *self)
{
    g_autofree char *text = g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->entry)));
    double value = 0;
    if (!stop_typing(self) || !self->session->document)
        return;
    if (!parse_quantity(text, self->param->unit, &value))
        tarn_session_notify(self->session,
                            _("“%s” is not clearly a number. Type it as 1500 or 1.5."), text);
    else if (value != self->value)
        self->changed(self->data, value);
}

static gboolean on_entry_key(Slider *self, guint key)
{
    return key == GDK_KEY_Escape && stop_typing(self);
}

static void on_drag_update(GtkGestureDrag *gesture, double dx, double dy, Slider *self)
{
    if (!self->dragging) {
        if (fabs(dx) < 3)
            return;
        gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_CLAIMED);
        self->dragging = true;
        self->drag_place = place_of(self, self->value);
        self->drag_x = 0;
        tarn_session_begin_gesture(self->session);
    }
    double step = (tarn_modifiers(gesture) & GDK_SHIFT_MASK ? 0.1 : 1) /
                  MAX(gtk_widget_get_width(self->bar), 100);
    /* A typed value may lie beyond the bar; a drag does not go further out. */
    self->drag_place = CLAMP(self->drag_place + (dx - self->drag_x) * step,
                             MIN(self->drag_place, 0), MAX(self->drag_place, 1));
    self->drag_x = dx;
    slide_to(self, self->drag_place, step);
}

static void on_drag_end(GtkGestureDrag *gesture, double dx, double dy, Slider *self)
{
    bool dragged = self->dragging;
    self->dragging = false;
    gtk_widget_queue_draw(self->bar);
    if (dragged)
        tarn_session_end_gesture(self->session, true);
    else if (tarn_modifiers(gesture) & GDK_CONTROL_MASK)
        self->changed(self->data, NAN);
    else if (fabs(dy) < 8)
        start_typing(self, NULL);
}

static gboolean on_bar_key(Slider *self, guint key, guint code, GdkModifierType modifiers)
{
    int way = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    double step = modifiers & GDK_SHIFT_MASK ? 0.002 : 0.02;
    char typed[] = {(char)MIN(gdk_keyval_to_unicode(key), 127), '\0'};
    if (modifiers & GDK_CONTROL_MASK)
        return FALSE;
    if (way && self->param->type != TARN_PARAM_NUMBER)
        self->changed(self->data,
                      CLAMP(self->value + way, self->param->range[0], self->param->range[1]));
    else if (way)
        slide_to(self, place_of(self, self->value) + way * step, step);
    else if (key == GDK_KEY_BackSpace)
        self->changed(self->data, NAN);
    else if (key == GDK_KEY_Return || (*typed && strchr("0123456789-.", *typed)))
        start_typing(self, key == GDK_KEY_Return ? NULL : typed);
    else
        return FALSE;
    return TRUE;
}

GtkWidget *tarn_slider_new(TarnSession *session, const TarnParam *param, TarnSliderChanged changed,
                           void *data)
{
    const double *span = param->slider[0] < param->slider[1] ? param->slider : param->range;
    Slider *self = g_new(Slider, 1);
    *self =
        (Slider){session,
                 param,
                 changed,
                 data,
                 gtk_stack_new(),
                 g_object_new(GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_SLIDER,
                              "focusable", TRUE, "content-height", 24, "content-width", 44, NULL),
                 tarn_named(g_object_new(GTK_TYPE_ENTRY, "width-chars", 2, "max-width-chars", 2,
                                         "xalign", 1.0, NULL),
                            _(param->label)),
                 .span = {span[0], span[1]}};
    g_object_set_data_full(G_OBJECT(self->stack), "slider", self, g_free);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->bar), draw_bar, self, NULL);
    gtk_widget_set_cursor_from_name(self->bar, "ew-resize");
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->bar), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _(param->label), GTK_ACCESSIBLE_PROPERTY_VALUE_MIN,
                                   param->range[0], GTK_ACCESSIBLE_PROPERTY_VALUE_MAX,
                                   param->range[1], -1);
    gtk_stack_add_child(GTK_STACK(self->stack), self->bar);
    gtk_stack_add_child(GTK_STACK(self->stack), self->entry);
    gtk_widget_set_valign(self->stack, GTK_ALIGN_CENTER);

    GtkEventController *drag = tarn_add_controller(self->bar, gtk_gesture_drag_new());
    g_signal_connect(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    g_signal_connect(drag, "drag-end", G_CALLBACK(on_drag_end), self);
    on(tarn_add_controller(self->bar, gtk_event_controller_key_new()), "key-pressed", on_bar_key,
       self);
    on(self->bar, "notify::has-focus", gtk_widget_queue_draw, self->bar);
    on(self->entry, "activate", accept_typed, self);
    on(tarn_add_controller(self->entry, gtk_event_controller_focus_new()), "leave", accept_typed,
       self);
    on(tarn_add_controller(self->entry, gtk_event_controller_key_new()), "key-pressed",
       on_entry_key, self);
    return self->stack;
}

void tarn_slider_set_value(GtkWidget *slider, double value)
{
    Slider *self = g_object_get_data(G_OBJECT(slider), "slider");
    if (self->value != value)
        gtk_widget_queue_draw(self->bar);
    self->value = value;
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->bar), GTK_ACCESSIBLE_PROPERTY_VALUE_NOW,
                                   value, -1);
}

void tarn_slider_set_span(GtkWidget *slider, double low, double high)
{
    Slider *self = g_object_get_data(G_OBJECT(slider), "slider");
    if (self->dragging || !(low < high))
        return;
    self->span[0] = low;
    self->span[1] = high;
    gtk_widget_queue_draw(self->bar);
}
