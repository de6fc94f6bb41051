/* The areas' outlines, and the corners of the selected one. */
#include "app/window/tools/areas/drafter.h"

#include "app/window/tools/marks.h"
#include "app/window/widgets.h"

static void draw_outline(const Pane *pane, cairo_t *cr, const GArray *outline, bool closed,
                         uint32_t colour)
{
    tarn_trace_corners(pane, cr, (TarnCorner *)(void *)outline->data, outline->len, closed);
    tarn_stroke_clearly(cr, colour);
}

static void draw_area(const Drafter *self, const Pane *pane, cairo_t *cr, GVariant *row,
                      bool selected)
{
    g_autoptr(GArray) outline = tarn_area_outline(row);
    g_autoptr(GArray) corners = tarn_area_corners(row);
    draw_outline(pane, cr, outline, true, selected ? TARN_AMBER : TARN_INK);
    for (guint i = 0; selected && i < corners->len; i++) {
        tarn_draw_dot(pane, cr, drafter_middle_of_side(outline, corners->len, i), 2, TARN_INK);
        tarn_draw_dot(pane, cr, g_array_index(corners, TarnCorner, i), 4,
                      (int)i == self->corner ? TARN_ACCENT : TARN_AMBER);
    }
}

void drafter_draw(Tool *tool, const Pane *pane, cairo_t *cr)
{
    const Drafter *self = (Drafter *)tool;
    size_t selected = drafter_selected_index(self);
    for (size_t i = 0; i < tarn_value_length(drafter_rows(self)); i++)
        draw_area(self, pane, cr, tarn_list_get(drafter_rows(self), i), i == selected);
    g_autoptr(GArray) drawn = g_array_copy(self->drawn);
    if (drawn->len && self->on_ground && !self->freehand)
        g_array_append_vals(drawn, &(TarnCorner){self->pointer_m[0], self->pointer_m[1]}, 1);
    draw_outline(pane, cr, drawn, false, TARN_AMBER);
    for (guint i = 0; i < self->drawn->len && !self->freehand; i++)
        tarn_draw_dot(pane, cr, g_array_index(self->drawn, TarnCorner, i), i ? 4 : 5.5, TARN_AMBER);
}
