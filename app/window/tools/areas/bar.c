/* The modes, and the selected area's settings. */
#include "app/window/tools/areas/drafter.h"

#include "app/window/inspector/slider.h"
#include "app/window/tools/bar.h"
#include "app/window/widgets.h"

enum { DRAW, MOVE, DELETE }; /* its buttons */

static const char *hint_of(const Drafter *self)
{
    if (self->drawn->len)
        return _("Click the next corner. The first one or Enter closes the area; Esc drops it.");
    return self->moving ? _("Drag an area or a corner. Drag the dot on a side to add a corner.")
                        : _("Click an area's corners, or drag a loop round it.");
}

void drafter_refresh(Drafter *self)
{
    const ToolBar *bar = self->tool.bar;
    tarn_tool_redraw(&self->tool);
    if (!bar || !tarn_tool_node(&self->tool))
        return;
    tarn_bar_show(bar, self->moving ? MOVE : DRAW, hint_of(self));
    gtk_widget_set_sensitive(bar->buttons->pdata[DELETE], drafter_selected_row(self) != NULL);
    gtk_widget_set_visible(self->settings, drafter_selected_row(self) != NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(self->fields); i++)
        tarn_field_refresh(self->fields[i]);
}

static GVariant *get_cell(const TarnParamField *field)
{
    const TarnNode *node = tarn_tool_node(field->owner);
    GVariant *row = node && node->id == field->id ? drafter_selected_row(field->owner) : NULL;
    return row ? tarn_table_cell(field->param, row) : NULL;
}

static void set_cell(TarnParamField *field, GVariant *value)
{
    drafter_put_row(field->owner,
                    tarn_object_with(drafter_selected_row(field->owner), field->param->key, value),
                    _("Change an area"));
}

static void on_clicked(Tool *tool, guint number)
{
    if (number == DELETE)
        drafter_remove_selected((Drafter *)tool);
    else
        drafter_choose_mode((Drafter *)tool, number == MOVE);
}

static void add_settings(Drafter *self, const TarnNode *node)
{
    const TarnScene *scene = self->tool.session->scene;
    self->settings = tarn_row(6, gtk_separator_new(GTK_ORIENTATION_VERTICAL), NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(self->fields); i++) {
        const TarnParam *column = &tarn_area_columns[TARN_AREA_VALUE + i];
        bool height = i == 0 && drafter_is_on_heights(self);
        self->fields[i] = tarn_field_new((TarnParamField){
            self->tool.session, node->id, column, .get = get_cell, .set = set_cell, .owner = self});
        GtkWidget *control = self->fields[i]->widget;
        if (column->type == TARN_PARAM_NUMBER)
            gtk_widget_set_size_request(control, 110, -1);
        if (height)
            tarn_slider_set_span(self->fields[i]->controls[0], scene ? scene->height->low - 50 : 0,
                                 scene ? scene->height->high + 50 : 3000);
        tarn_append(
            self->settings,
            tarn_named(gtk_label_new(height ? _("Height") : _(column->label)), _(column->help)));
        tarn_append(self->settings, control);
    }
}

GtkWidget *drafter_bar_new(Tool *tool, const TarnNode *node)
{
    Drafter *self = (Drafter *)tool;
    ToolBar *bar = tarn_bar_new(tool, DELETE, on_clicked);
    tarn_bar_add_button(bar, N_("Draw"), _("Draw areas (N)"));
    tarn_bar_add_button(bar, N_("Move"), _("Select and move (V)"));
    tarn_bar_add_button(bar, N_("Delete"), _("Delete the selected corner or area (Delete)"));
    add_settings(self, node);
    tarn_append(bar->row, self->settings);
    tarn_session_listen_while(tool->session, "graph-changed", drafter_refresh, self, bar->widget);
    self->moving = tarn_value_length(drafter_rows(self)) > 0;
    g_array_set_size(self->drawn, 0);
    drafter_select(self, NULL, -1);
    return bar->widget;
}
