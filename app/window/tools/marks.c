#include "app/window/tools/marks.h"

#include "app/window/widgets.h"

void tarn_trace_on_ground(const Pane *pane, cairo_t *cr, const double from_m[2],
                          const double to_m[2])
{
    enum { PIECE_PIXELS = 6, MOST_PIECES = 64 };
    double way_m[] = {to_m[0] - from_m[0], to_m[1] - from_m[1]};
    double pixels = hypot(way_m[0], way_m[1]) * pane_pixels_per_m(pane);
    int pieces = pane->flat ? 1 : (int)fmin(pixels / PIECE_PIXELS + 1, MOST_PIECES);
    for (int i = 0; i <= pieces; i++)
        pane_line_to(pane, cr, from_m[0] + way_m[0] * i / pieces, from_m[1] + way_m[1] * i / pieces,
                     NAN);
}

void tarn_trace_corners(const Pane *pane, cairo_t *cr, const TarnCorner *corners, guint count,
                        bool closed)
{
    cairo_new_sub_path(cr);
    for (guint i = 0; i + !closed < count; i++) {
        TarnCorner to = corners[(i + 1) % count];
        tarn_trace_on_ground(pane, cr, (double[]){corners[i].x, corners[i].y},
                             (double[]){to.x, to.y});
    }
}

void tarn_fill_clearly(cairo_t *cr, uint32_t colour)
{
    tarn_set_colour(cr, 0x15171a, 0.85);
    cairo_set_line_width(cr, 2.5);
    cairo_stroke_preserve(cr);
    tarn_set_colour(cr, colour, 1);
    cairo_fill(cr);
}

void tarn_draw_dot(const Pane *pane, cairo_t *cr, TarnCorner at, double radius, uint32_t colour)
{
    double pixel[2];
    if (!pane_from_ground(pane, (double[]){at.x, at.y}, pixel))
        return;
    cairo_new_sub_path(cr);
    cairo_arc(cr, pixel[0], pixel[1], radius, 0, 2 * G_PI);
    tarn_fill_clearly(cr, colour);
}

void tarn_draw_selection_box(cairo_t *cr, const ToolPointer *from, const ToolPointer *to)
{
    cairo_rectangle(cr, from->pixel[0], from->pixel[1], to->pixel[0] - from->pixel[0],
                    to->pixel[1] - from->pixel[1]);
    tarn_stroke_clearly(cr, 0xffffff);
}

static void trace_circle(const Pane *pane, cairo_t *cr, const double centre_m[2], double radius_m)
{
    enum { SIDES = 96 };
    cairo_new_sub_path(cr);
    for (int k = 0; k <= SIDES; k++)
        pane_line_to(pane, cr, centre_m[0] + radius_m * cos(k * 2 * G_PI / SIDES),
                     centre_m[1] + radius_m * sin(k * 2 * G_PI / SIDES), NAN);
}

void tarn_draw_brush_ring(const Pane *pane, cairo_t *cr, const double centre_m[2], double radius_m,
                          double falloff, uint32_t colour)
{
    double pixel[2];
    trace_circle(pane, cr, centre_m, radius_m);
    if (pane_from_ground(pane, centre_m, pixel)) {
        cairo_new_sub_path(cr);
        cairo_arc(cr, pixel[0], pixel[1], 1, 0, 2 * G_PI);
    }
    tarn_stroke_clearly(cr, colour);
    trace_circle(pane, cr, centre_m, radius_m * (1 - falloff));
    tarn_set_colour(cr, colour, 0.55);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}
