/* The tool's state, and its edits of the table. */
#include "app/window/tools/areas/drafter.h"

GVariant *drafter_rows(const Drafter *self)
{
    return tarn_node_value(tarn_session_active(self->tool.session), "areas");
}

size_t drafter_selected_index(const Drafter *self)
{
    GVariant *rows = drafter_rows(self);
    size_t i = 0;
    while (i < tarn_value_length(rows) &&
           g_strcmp0(tarn_object_text(tarn_list_get(rows, i), "id"), self->selected) != 0)
        i++;
    return i;
}

GVariant *drafter_selected_row(const Drafter *self)
{
    size_t index = drafter_selected_index(self);
    return index < tarn_value_length(drafter_rows(self)) ? tarn_list_get(drafter_rows(self), index)
                                                         : NULL;
}

void drafter_select(Drafter *self, GVariant *row, int corner)
{
    g_free(self->selected);
    self->selected = row ? g_strdup(tarn_object_text(row, "id")) : NULL;
    self->corner = corner;
    drafter_refresh(self);
}

void drafter_put_row(Drafter *self, GVariant *row, const char *label)
{
    TarnSession *session = self->tool.session;
    TarnEdit edit = tarn_session_edit(session, label);
    tarn_edit_set_param(edit.graph, tarn_session_active(session)->id, "areas",
                        tarn_list_with(drafter_rows(self), drafter_selected_index(self), row),
                        &edit.error);
    tarn_edit_finish(&edit);
}

bool drafter_is_on_heights(const Drafter *self)
{
    const TarnSession *session = self->tool.session;
    return tarn_view_meaning(session->layers, (TarnPortName){tarn_session_active(session)->id}) ==
           TARN_MEANS_HEIGHT;
}

TarnCorner drafter_middle_of_side(const GArray *outline, guint corners, guint side)
{
    if (outline->len > corners)
        return g_array_index(outline, TarnCorner, side * TARN_AREA_PIECES + TARN_AREA_PIECES / 2);
    TarnCorner from = g_array_index(outline, TarnCorner, side);
    TarnCorner to = g_array_index(outline, TarnCorner, (side + 1) % corners);
    return (TarnCorner){(from.x + to.x) / 2, (from.y + to.y) / 2};
}

void drafter_remove_selected(Drafter *self)
{
    GVariant *row = drafter_selected_row(self);
    g_autoptr(GArray) corners = row ? tarn_area_corners(row) : NULL;
    if (self->drawn->len)
        g_array_set_size(self->drawn, self->drawn->len - 1);
    else if (row && corners->len > 3 && (guint)self->corner < corners->len)
        drafter_put_row(
            self, tarn_area_with_corners(row, g_array_remove_index(corners, (guint)self->corner)),
            _("Delete a corner"));
    else if (row)
        drafter_put_row(self, NULL, _("Delete an area"));
    self->corner = -1;
    drafter_refresh(self);
}

void drafter_choose_mode(Drafter *self, bool moving)
{
    self->moving = moving;
    g_array_set_size(self->drawn, 0);
    tarn_tool_take_pointer(&self->tool);
    drafter_refresh(self);
}

static void init(Tool *tool)
{
    ((Drafter *)tool)->drawn = g_array_new(FALSE, FALSE, sizeof(TarnCorner));
}

static void clear(Tool *tool)
{
    Drafter *self = (Drafter *)tool;
    g_clear_pointer(&self->grabbed, g_array_unref);
    g_array_unref(self->drawn);
    g_free(self->selected);
}

const TarnNodeTool tarn_areas_tool = {
    tarn_node_has_drawn_areas,
    sizeof(Drafter),
    init,
    clear,
    .bar = drafter_bar_new,
    .press = drafter_press,
    .drag = drafter_drag,
    .release = drafter_release,
    .let_go = drafter_let_go,
    .click = drafter_click,
    .hover = drafter_hover,
    .key = drafter_key,
    .draw = drafter_draw,
    .draws_shapes = true,
};
