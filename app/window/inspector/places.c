/* A list of positions: a line for each, to type it or remove it. The viewport adds and moves them.
 */
#include "app/window/inspector/field.h"

#include "app/window/inspector/slider.h"
#include "app/window/widgets.h"

enum { MOST_LINES = 40 };

typedef struct {
    TarnParamField *field;
    size_t index;
    GtkWidget *sliders[2];
} Line;

static void set_coordinate(const Line *line, size_t axis, double number)
{
    GVariant *places = tarn_field_value(line->field);
    if (!isnan(number) && line->index < tarn_value_length(places))
        tarn_field_set(line->field,
                       tarn_list_with(places, line->index,
                                      tarn_list_with(tarn_list_get(places, line->index), axis,
                                                     tarn_value_number(number))));
}

static void on_east(void *line, double number)
{
    set_coordinate(line, 0, number);
}

static void on_north(void *line, double number)
{
    set_coordinate(line, 1, number);
}

static void on_remove(const Line *clicked)
{
    Line line = *clicked;
    tarn_finish_typing(line.field->widget);
    tarn_field_set(line.field, tarn_list_with(tarn_field_value(line.field), line.index, NULL));
}

/* Each new one lies a step further across the world, so that it hides none before it. */
static void on_add(TarnParamField *field)
{
    const double *size_m = field->session->graph->world.size_m;
    GVariant *places = tarn_field_value(field);
    double count = (double)tarn_value_length(places);
    double place_m[] = {round(size_m[0] * (0.15 + 0.7 * fmod(0.2 + count * 0.618, 1))),
                        round(size_m[1] * (0.15 + 0.7 * fmod(0.3 + count * 0.382 * 0.9, 1)))};
    tarn_field_set(field, tarn_list_with(places, G_MAXSIZE, tarn_value_numbers(place_m, 2)));
}

static GtkWidget *new_line(TarnParamField *field, size_t index)
{
    Line *line = g_new(Line, 1);
    *line = (Line){field, index};
    for (int axis = 0; axis < 2; axis++)
        line->sliders[axis] = tarn_expanding(tarn_slider_new(
            field->session, &tarn_position_axes[axis], axis ? on_north : on_east, line));
    g_autofree char *number = g_strdup_printf("%zu", index + 1);
    GtkWidget *label = tarn_label(number, "dim-label");
    gtk_widget_set_size_request(label, 20, -1);
    GtkWidget *remove = tarn_icon_button("user-trash-symbolic", _("Remove"), NULL);
    on(remove, "clicked", on_remove, line);
    GtkWidget *row = tarn_row(3, label, line->sliders[0], line->sliders[1], remove, NULL);
    g_object_set_data_full(G_OBJECT(row), "line", line, g_free);
    return row;
}

/* Spare lines are hidden, not freed, since a change may come from one of them. */
static void show_places(TarnParamField *field, GVariant *places)
{
    size_t count = MIN(tarn_value_length(places), MOST_LINES);
    GtkWidget *row = gtk_widget_get_first_child(field->controls[0]);
    for (size_t i = 0; row || i < count; i++, row = gtk_widget_get_next_sibling(row)) {
        if (!row)
            tarn_append(field->controls[0], row = new_line(field, i));
        gtk_widget_set_visible(row, i < count);
        const Line *line = g_object_get_data(G_OBJECT(row), "line");
        for (size_t axis = 0; axis < 2 && i < count; axis++) {
            tarn_slider_set_span(line->sliders[axis], 0, field->session->graph->world.size_m[axis]);
            tarn_slider_set_value(line->sliders[axis], tarn_value_as_number(tarn_list_get(
                                                           tarn_list_get(places, i), axis)));
        }
    }
}

GtkWidget *tarn_places_editor_new(TarnParamField *field)
{
    field->show = show_places;
    field->controls[0] = tarn_column(3, NULL);
    GtkWidget *add = gtk_button_new_with_label(C_("to a list", "Add"));
    gtk_widget_set_valign(add, GTK_ALIGN_CENTER);
    on(add, "clicked", on_add, field);
    GtkWidget *hint = tarn_paragraph(
        _("Click the terrain to add one. Drag it to move it; Ctrl+click removes it."),
        "dim-label caption");
    return tarn_column(3, field->controls[0], tarn_row(6, tarn_expanding(hint), add, NULL), NULL);
}
