/* What the editor draws over the viewport's own outline of the paths. */
#include "app/window/tools/network/editor.h"

#include "app/window/tools/marks.h"

enum { MOST_MARKED = 1500, STAMP_HALF = 7 };
enum { MOST_OUTLINED_CHAINS = 5000 }; /* the viewport's outline of more is too rough to edit by */
static const uint32_t dark = 0x15171a;

static void trace_segment(const Editor *self, const Pane *pane, cairo_t *cr, guint segment,
                          int steps)
{
    TarnKnot span[2];
    tarn_segment_span(self->network, segment, NULL, span);
    cairo_new_sub_path(cr);
    for (int i = 0; i <= steps; i++) {
        double place[3];
        editor_span_place(self, segment, span, (double)i / steps, place);
        pane_line_to(pane, cr, place[0], place[1], place[2]);
    }
}

/* An arrowhead halfway, in the direction of travel. */
static void trace_arrow(const Editor *self, const Pane *pane, cairo_t *cr, guint segment)
{
    TarnKnot span[2];
    double pixels[2][2];
    tarn_segment_span(self->network, segment, NULL, span);
    for (int i = 0; i < 2; i++) {
        double place[3];
        editor_span_place(self, segment, span, 0.44 + 0.06 * i, place);
        if (!pane_from_space(pane, place, pixels[i]))
            return;
    }
    double angle = atan2(pixels[1][1] - pixels[0][1], pixels[1][0] - pixels[0][0]);
    if (hypot(pixels[1][1] - pixels[0][1], pixels[1][0] - pixels[0][0]) < 2)
        return;
    cairo_move_to(cr, pixels[1][0] - 8 * cos(angle - 0.55), pixels[1][1] - 8 * sin(angle - 0.55));
    cairo_line_to(cr, pixels[1][0], pixels[1][1]);
    cairo_line_to(cr, pixels[1][0] - 8 * cos(angle + 0.55), pixels[1][1] - 8 * sin(angle + 0.55));
}

/* Those at the selected points follow a drag at once, before the terrain does. */
static void draw_segments(const Editor *self, const Pane *pane, cairo_t *cr, const GArray *points)
{
    for (guint i = 0; self->dragged && points->len < 50 && i < points->len; i++) {
        guint point = g_array_index(points, guint, i);
        for (guint k = 0; k < tarn_point_degree(self->network, point); k++)
            trace_segment(self, pane, cr, tarn_point_end(self->network, point, k) / 2, 32);
    }
    if (self->hovered.kind == GRIP_SEGMENT)
        trace_segment(self, pane, cr, self->hovered.row, 48);
    tarn_stroke_clearly(cr, 0xffffff);

    g_autoptr(GArray) chosen = tarn_selection_rows(&self->selection, self->network, TARN_SEGMENTS);
    for (guint i = 0; i < chosen->len; i += chosen->len / MOST_MARKED + 1) {
        trace_segment(self, pane, cr, g_array_index(chosen, guint, i),
                      (int)CLAMP(4000 / chosen->len, 2, 48));
        trace_arrow(self, pane, cr, g_array_index(chosen, guint, i));
    }
    tarn_stroke_clearly(cr, TARN_AMBER);
}

static void trace_dot_at(cairo_t *cr, const double pixel[2], double radius, bool square)
{
    cairo_new_sub_path(cr);
    if (square)
        cairo_rectangle(cr, pixel[0] - radius, pixel[1] - radius, 2 * radius, 2 * radius);
    else
        cairo_arc(cr, pixel[0], pixel[1], radius, 0, 2 * G_PI);
}

static void trace_dot(const Pane *pane, cairo_t *cr, const double place[3], double radius,
                      bool square)
{
    double pixel[2];
    if (pane_from_space(pane, place, pixel))
        trace_dot_at(cr, pixel, radius, square);
}

/* Copying one picture of a dot is much quicker than drawing each. */
static cairo_surface_t *make_stamp(const Pane *pane, double radius, bool square, uint32_t colour)
{
    int scale = gtk_widget_get_scale_factor(pane->area);
    cairo_surface_t *stamp = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 2 * STAMP_HALF * scale,
                                                        2 * STAMP_HALF * scale);
    cairo_surface_set_device_scale(stamp, scale, scale);
    cairo_t *own = cairo_create(stamp);
    trace_dot_at(own, (double[]){STAMP_HALF, STAMP_HALF}, radius, square);
    tarn_fill_clearly(own, colour);
    cairo_destroy(own);
    return stamp;
}

/* Round ones follow the ground. Square ones have their own height, and a plumb line down to it. */
static void draw_points(const Editor *self, const Pane *pane, cairo_t *cr, const GArray *points,
                        double radius, uint32_t colour)
{
    guint stride = points->len / (2 * MOST_MARKED) + 1;
    double place[3];
    for (guint i = 0; !pane->flat && points->len < 200 && i < points->len; i++) {
        editor_point_place(self, g_array_index(points, guint, i), place);
        cairo_new_sub_path(cr);
        pane_line_to(pane, cr, place[0], place[1], place[2]);
        pane_line_to(pane, cr, place[0], place[1], NAN);
    }
    tarn_set_colour(cr, colour, 0.6);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
    cairo_surface_t *stamps[] = {make_stamp(pane, radius, false, colour),
                                 make_stamp(pane, 0.85 * radius, true, colour)};
    for (guint i = 0; i < points->len; i += stride) {
        guint point = g_array_index(points, guint, i);
        double pixel[2];
        editor_point_place(self, point, place);
        if (!pane_from_space(pane, place, pixel))
            continue;
        cairo_set_source_surface(cr, stamps[self->network->points[point].own_height],
                                 round(pixel[0]) - STAMP_HALF, round(pixel[1]) - STAMP_HALF);
        cairo_paint(cr);
    }
    cairo_surface_destroy(stamps[0]);
    cairo_surface_destroy(stamps[1]);
}

static void draw_shown_segments(const Editor *self, const Pane *pane, cairo_t *cr,
                                const GArray *shown)
{
    for (guint i = 0; i < shown->len; i++) {
        guint point = g_array_index(shown, guint, i);
        for (guint k = 0; k < tarn_point_degree(self->network, point); k++)
            if (tarn_point_end(self->network, point, k) % 2 == 0)
                trace_segment(self, pane, cr, tarn_point_end(self->network, point, k) / 2, 4);
    }
    tarn_set_colour(cr, 0xffffff, 0.8);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

static void draw_handles(const Editor *self, const Pane *pane, cairo_t *cr)
{
    g_autoptr(GArray) handles = editor_handles(self, pane);
    for (guint i = 0; i < handles->len; i++) {
        const Grip *handle = &g_array_index(handles, Grip, i);
        bool width = handle->kind == GRIP_WIDTH;
        double middle[3];
        editor_point_place(self, width ? handle->row : tarn_end_point(self->network, handle->row),
                           middle);
        pane_line_to(pane, cr, middle[0], middle[1], middle[2]);
        pane_line_to(pane, cr, handle->place[0], handle->place[1], handle->place[2]);
        uint32_t colour = width ? 0x8fd694 : 0xf59fd0;
        tarn_stroke_clearly(cr, colour);
        trace_dot(pane, cr, handle->place, width ? 3 : 3.5, width);
        tarn_fill_clearly(cr, colour);
    }
}

static void draw_pen(const Editor *self, const Pane *pane, cairo_t *cr)
{
    static const double dashes[] = {5, 4};
    guint pen = editor_only_point(self);
    const double *to = self->hovered.kind ? self->hovered.place : self->pointer.ground;
    if (self->mode != MODE_DRAW || self->start || pen == TARN_NONE || !self->pointer.pane ||
        !self->pointer.on_ground)
        return;

    tarn_trace_on_ground(pane, cr, self->network->points[pen].at, to);
    cairo_save(cr);
    cairo_set_dash(cr, dashes, 2, 0);
    tarn_stroke_clearly(cr, 0xffffff);
    cairo_restore(cr);
}

/* What a drag has come to, beside the pointer. */
static char *describe_drag(const Editor *self)
{
    if (self->hovered.kind == GRIP_POINT)
        return g_strdup(_("Release to join"));
    if (self->held.kind == GRIP_WIDTH)
        return g_strdup_printf(_("%.1f m wide"), self->network->points[self->held.row].width_m);
    if (self->held.kind != GRIP_POINT || self->mode != MODE_RAISE)
        return NULL;
    const TarnPoint *point = &self->network->points[self->held.row];
    return g_strdup_printf(point->own_height ? _("%.1f m") : _("%+.1f m from the ground"),
                           point->z_m);
}

static void draw_drag(const Editor *self, cairo_t *cr)
{

    const double *to = self->pointer.pixel;
    g_autofree char *text = self->boxing ? NULL : describe_drag(self);
    if (self->boxing)
        tarn_draw_selection_box(cr, &self->pressed, &self->pointer);
    if (!text)
        return;
    tarn_set_colour(cr, dark, 0);
    double width = tarn_draw_text(cr, text, 0, 0, 12, 0, 0);
    cairo_new_path(cr);
    tarn_rounded_box(cr, to[0] + 14, to[1] - 32, width + 14, 22, 5);
    tarn_set_colour(cr, dark, 0.8);
    cairo_fill(cr);
    tarn_set_colour(cr, TARN_INK, 1);
    tarn_draw_text(cr, text, to[0] + 21, to[1] - 21, 12, 0, 0);
}

void editor_draw(Tool *tool, const Pane *pane, cairo_t *cr)
{
    Editor *self = (Editor *)tool;
    if (!editor_sync(self))
        return;
    g_autoptr(GArray) chosen = tarn_selection_rows(&self->selection, self->network, TARN_POINTS);
    const GArray *shown = editor_shown_points(self);
    if (self->network->joints->chain_count > MOST_OUTLINED_CHAINS)
        draw_shown_segments(self, pane, cr, shown);
    draw_segments(self, pane, cr, chosen);
    draw_pen(self, pane, cr);
    draw_points(self, pane, cr, shown, shown->len > 100 ? 2.2 : 3.5, 0xffffff);
    draw_handles(self, pane, cr);
    draw_points(self, pane, cr, chosen, chosen->len > 100 ? 2.5 : 4.5, TARN_AMBER);
    if (self->hovered.kind && (self->hovered.kind != GRIP_SEGMENT || self->mode == MODE_DRAW)) {
        trace_dot(pane, cr, self->hovered.place, 8, false);
        tarn_stroke_clearly(cr, 0xffffff);
    }
    if (self->dragged && pane == self->pointer.pane)
        draw_drag(self, cr);
}
