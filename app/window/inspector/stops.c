/* The editor of curves and gradients. A click on a free place adds a stop and a drag moves one.
 * With the keys: Page Up and Down choose a stop, the arrows move it, Insert and Delete add and
 * remove. */
#include "app/window/inspector/field.h"

#include "app/window/widgets.h"
#include "nodes/colour/photo_palette.h"

#include <math.h>

enum { MARGIN = 7, RAMP_HEIGHT = 26 };

static bool is_curve(const TarnParamField *field)
{
    return field->param->type == TARN_PARAM_CURVE;
}

static int count_stops(const TarnParamField *field)
{
    return (int)tarn_value_length(tarn_field_value(field));
}

static GVariant *stop_part(const TarnParamField *field, int stop, size_t part)
{
    return tarn_list_get(tarn_list_get(tarn_field_value(field), (size_t)stop), part);
}

static void stop_place(const TarnParamField *field, int stop, double *x, double *y)
{
    double width = gtk_widget_get_width(field->controls[0]) - 2 * MARGIN;
    double height = gtk_widget_get_height(field->controls[0]) - 2 * MARGIN;
    *x = MARGIN + width * tarn_value_as_number(stop_part(field, stop, 0));
    *y = MARGIN +
         height * (is_curve(field) ? 1 - tarn_value_as_number(stop_part(field, stop, 1)) : 1);
}

static void draw_curve(const TarnParamField *field, cairo_t *cr, double width, double height)
{
    float points[TARN_MAX_STOPS][4];
    int count = tarn_curve_points(tarn_field_value(field), points);
    cairo_rectangle(cr, 0, 0, width, height);
    tarn_set_colour(cr, 0x000000, 0.3);
    cairo_fill(cr);
    for (int i = 1; i < 4; i++) {
        cairo_rectangle(cr, round(width * i / 4), 0, 1, height);
        cairo_rectangle(cr, 0, round(height * i / 4), width, 1);
    }
    tarn_set_colour(cr, 0xffffff, 0.07);
    cairo_fill(cr);
    for (int x = 0; x <= (int)width; x++)
        cairo_line_to(cr, x, height * (1 - tarn_curve_at(points, count, (float)(x / width))));
    tarn_set_colour(cr, TARN_ACCENT, 1);
    cairo_stroke(cr);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
    const TarnParamField *field = data;
    if (!tarn_field_value(field))
        return;
    cairo_save(cr);
    cairo_translate(cr, MARGIN, is_curve(field) ? MARGIN : 0);
    if (is_curve(field))
        draw_curve(field, cr, width - 2 * MARGIN, height - 2 * MARGIN);
    else
        tarn_draw_gradient(cr, tarn_field_value(field), width - 2 * MARGIN, RAMP_HEIGHT);
    cairo_restore(cr);
    for (int i = 0; i < count_stops(field); i++) {
        double x = 0;
        double y = 0;
        float rgb[3] = {0.15f, 0.16f, 0.18f};
        stop_place(field, i, &x, &y);
        if (!is_curve(field))
            tarn_colour_parse(g_variant_get_string(stop_part(field, i, 1), NULL), rgb);
        cairo_arc(cr, x, y, 5, 0, 2 * G_PI);
        cairo_set_source_rgb(cr, rgb[0], rgb[1], rgb[2]);
        cairo_fill_preserve(cr);
        tarn_set_colour(cr, 0xffffff, i == field->stop ? 1 : 0.4);
        cairo_stroke(cr);
    }
}

static GVariant *make_stop(double x, GVariant *second)
{
    GVariantBuilder stop = TARN_LIST_BUILDER;
    tarn_list_add(&stop, tarn_value_number(round(x * 1000) / 1000));
    tarn_list_add(&stop, second);
    return g_variant_builder_end(&stop);
}

/* It stays between its neighbours. */
static void move_stop(TarnParamField *field, double x, double y)
{
    int i = field->stop;
    double least = i > 0 ? tarn_value_as_number(stop_part(field, i - 1, 0)) : 0;
    double most = i + 1 < count_stops(field) ? tarn_value_as_number(stop_part(field, i + 1, 0)) : 1;
    GVariant *second = is_curve(field) ? tarn_value_number(round(CLAMP(y, 0, 1) * 1000) / 1000)
                                       : stop_part(field, i, 1);
    tarn_field_set(field, tarn_list_with(tarn_field_value(field), (size_t)i,
                                         make_stop(CLAMP(x, ceil(least * 1000) / 1000,
                                                         floor(most * 1000) / 1000),
                                                   second)));
}

/* With the value that is there already, so that nothing changes until it is moved. */
static void insert_stop(TarnParamField *field, double x)
{
    GVariant *old = tarn_field_value(field);
    float stops[TARN_MAX_STOPS][4];
    int count = (is_curve(field) ? tarn_curve_points : tarn_gradient_stops)(old, stops);
    int before = 0;
    x = round(CLAMP(x, 0, 1) * 1000) / 1000;
    while (before < count && tarn_value_as_number(stop_part(field, before, 0)) <= x)
        before++;
    const float *a = stops[MAX(before - 1, 0)];
    const float *b = stops[MIN(before, count - 1)];
    float rgb[3];
    for (int c = 0; c < 3; c++)
        rgb[c] = a[c] + (b[c] - a[c]) * ((float)x - a[3]) / MAX(b[3] - a[3], 1e-6f);
    double y = is_curve(field) ? tarn_curve_at(stops, count, (float)x) : 0;
    GVariant *added =
        make_stop(x, is_curve(field) ? tarn_value_number(round(CLAMP(y, 0, 1) * 1000) / 1000)
                                     : tarn_colour_value(rgb));
    GVariantBuilder list = TARN_LIST_BUILDER;
    for (int i = 0; i <= count; i++)
        tarn_list_add(&list, i == before ? added : tarn_list_get(old, (size_t)(i - (i > before))));
    field->stop = before;
    tarn_field_set(field, g_variant_builder_end(&list));
}

static void remove_stop(TarnParamField *field)
{
    if (count_stops(field) > 2)
        tarn_field_set(field, tarn_list_with(tarn_field_value(field), (size_t)field->stop, NULL));
}

static double share_across(const TarnParamField *field, double x)
{
    return (x - MARGIN) / (gtk_widget_get_width(field->controls[0]) - 2 * MARGIN);
}

static void on_drag_begin(GtkGestureDrag *gesture, double x, double y, TarnParamField *field)
{
    gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_CLAIMED);
    gtk_widget_grab_focus(field->controls[0]);
    tarn_session_begin_gesture(field->session);
    double least = 10;
    for (int i = 0; i < count_stops(field); i++) {
        double at[2];
        stop_place(field, i, &at[0], &at[1]);
        double distance = hypot(at[0] - x, is_curve(field) ? at[1] - y : 0);
        field->stop = distance < least ? i : field->stop;
        least = MIN(least, distance);
    }
    if (least == 10)
        insert_stop(field, share_across(field, x));
    tarn_field_refresh(field);
}

static void on_drag_update(GtkGestureDrag *gesture, double dx, double dy, TarnParamField *field)
{
    double x = 0;
    double y = 0;
    gtk_gesture_drag_get_start_point(gesture, &x, &y);
    if (hypot(dx, dy) > 2)
        move_stop(field, share_across(field, x + dx),
                  1 - (y + dy - MARGIN) / (gtk_widget_get_height(field->controls[0]) - 2 * MARGIN));
}

static void on_drag_end(TarnParamField *field)
{
    tarn_session_end_gesture(field->session, true);
}

static gboolean on_key(TarnParamField *field, guint key)
{
    double x = tarn_value_as_number(stop_part(field, field->stop, 0));
    int across = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    int up = is_curve(field) ? (key == GDK_KEY_Up) - (key == GDK_KEY_Down) : 0;
    if (across || up) {
        move_stop(field, x + 0.01 * across,
                  tarn_value_as_number(stop_part(field, field->stop, 1)) + 0.01 * up);
    } else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down) {
        field->stop += key == GDK_KEY_Page_Down ? 1 : -1;
        tarn_field_refresh(field);
    } else if (key == GDK_KEY_Insert) {
        insert_stop(field, x + (x < 0.9 ? 0.1 : -0.1));
    } else if (key == GDK_KEY_Delete) {
        remove_stop(field);
    } else {
        return FALSE;
    }
    return TRUE;
}

static void on_colour(TarnParamField *field)
{
    GdkRGBA colour;
    gtk_color_chooser_get_rgba(GTK_COLOR_CHOOSER(field->controls[1]), &colour);
    GVariant *stop =
        tarn_list_with(tarn_list_get(tarn_field_value(field), (size_t)field->stop), 1,
                       tarn_colour_value((float[]){colour.red, colour.green, colour.blue}));
    tarn_field_set(field, tarn_list_with(tarn_field_value(field), (size_t)field->stop, stop));
}

static void on_photo_chosen(void *data, const char *path)
{
    TarnParamField *field = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(GVariant) gradient = tarn_palette_from_photo(path, TARN_USUAL_PALETTE_STOPS, &error);
    const TarnNode *node = tarn_graph_find(field->session->graph, field->id);
    if (!gradient)
        tarn_tell(field->session->window, _("The photograph cannot be read"), error->message);
    else if (node && node->type &&
             tarn_type_param(node->type, (field->table ? field->table : field->param)->key))
        tarn_field_set(field, gradient);
}

/* The dialog may outlast the field, so its answer goes to the session's copy. */
static void ask_photo(TarnParamField *field)
{
    TarnParamField *lasting = tarn_session_own(field->session, sizeof *field, NULL);
    *lasting = *field;
    tarn_ask_file(field->widget, _("Take the colours from a photograph"),
                  GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL, on_photo_chosen, lasting);
}

static void show(TarnParamField *field, GVariant *value)
{
    GdkRGBA colour;
    field->stop = CLAMP(field->stop, 0, count_stops(field) - 1);
    if (field->controls[1] &&
        gdk_rgba_parse(&colour, g_variant_get_string(stop_part(field, field->stop, 1), NULL)))
        gtk_color_chooser_set_rgba(GTK_COLOR_CHOOSER(field->controls[1]), &colour);
    gtk_widget_queue_draw(field->controls[0]);
}

GtkWidget *tarn_stops_editor_new(TarnParamField *field)
{
    GtkWidget *area = field->controls[0] =
        tarn_drawing(100, is_curve(field) ? 150 : RAMP_HEIGHT + 2 * MARGIN, draw, field);
    field->show = show;
    gtk_widget_set_focusable(tarn_named(area, _(field->param->label)), TRUE);
    GtkEventController *drag = tarn_add_controller(area, gtk_gesture_drag_new());
    g_signal_connect(drag, "drag-begin", G_CALLBACK(on_drag_begin), field);
    g_signal_connect(drag, "drag-update", G_CALLBACK(on_drag_update), field);
    on(drag, "drag-end", on_drag_end, field);
    on(tarn_add_controller(area, gtk_event_controller_key_new()), "key-pressed", on_key, field);

    GtkWidget *remove = tarn_icon_button("list-remove-symbolic", _("Remove the chosen stop"), NULL);
    on(remove, "clicked", remove_stop, field);
    GtkWidget *tools = tarn_row(
        4, tarn_expanding(tarn_label(_("Click to add a stop."), "dim-label caption")), NULL);
    if (!is_curve(field)) {
        field->controls[1] =
            tarn_named(g_object_new(GTK_TYPE_COLOR_BUTTON, "show-editor", TRUE, NULL),
                       _("The chosen stop's colour"));
        on(field->controls[1], "color-set", on_colour, field);
        GtkWidget *photo = tarn_icon_button("camera-photo-symbolic",
                                            _("Take the colours from a photograph"), NULL);
        gtk_widget_set_name(photo, "photo");
        on(photo, "clicked", ask_photo, field);
        tarn_append(tools, photo);
        tarn_append(tools, field->controls[1]);
    }
    tarn_append(tools, remove);
    return tarn_column(2, area, tools, NULL);
}
