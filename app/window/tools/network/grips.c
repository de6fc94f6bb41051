/* Where the editor's points and handles are drawn, and which of them the pointer is over. */
#include "app/window/tools/network/editor.h"

#include "core/network/drape.h"

enum { MOST_WITH_HANDLES = 12, SPAN_STEPS = 24 };
static const double grip_pixels = 9, line_pixels = 6;
static const double least_width_pixels = 20; /* from a point to its width handles */

static double surface_m(const Editor *self, double x, double y)
{
    return tarn_scene_surface_m(self->tool.session->scene, x, y);
}

void editor_point_place(const Editor *self, guint point, double place[3])
{
    const TarnPoint *own = &self->network->points[point];
    place[0] = own->at[0];
    place[1] = own->at[1];
    place[2] = own->own_height ? own->z_m : surface_m(self, place[0], place[1]);
}

void editor_span_place(const Editor *self, guint segment, const TarnKnot *span, double t,
                       double place[3])
{
    TarnStation station = tarn_span_at(span, t);
    double ends[2][3];
    place[0] = station.at[0];
    place[1] = station.at[1];
    place[2] = surface_m(self, place[0], place[1]);
    if (self->network->segments[segment].footing == TARN_ON_GROUND)
        return;
    for (guint side = 0; side < 2; side++)
        editor_point_place(self, tarn_end_point(self->network, 2 * segment + side), ends[side]);
    place[2] = ends[0][2] + (ends[1][2] - ends[0][2]) * t;
}

static void add_width_handles(const Editor *self, const Pane *pane, guint point, GArray *handles)
{
    double bearing = tarn_point_direction_deg(self->network, point) * G_PI / 180;
    double right[] = {cos(bearing), -sin(bearing)};
    double middle[3];
    double pixels[2][2];
    editor_point_place(self, point, middle);
    if (!pane_from_space(pane, middle, pixels[0]) ||
        !pane_from_space(pane, (double[]){middle[0] + right[0], middle[1] + right[1], middle[2]},
                         pixels[1]))
        return;
    double per_m = MAX(hypot(pixels[1][0] - pixels[0][0], pixels[1][1] - pixels[0][1]), 1e-6);
    double half_m = MAX(self->network->points[point].width_m / 2, least_width_pixels / per_m);
    for (int side = -1; side <= 1; side += 2) {
        Grip grip = {GRIP_WIDTH, point,
                     .place = {middle[0] + right[0] * half_m * side,
                               middle[1] + right[1] * half_m * side, middle[2]}};
        g_array_append_val(handles, grip);
    }
}

static void add_curve_handles(const Editor *self, guint point, GArray *handles)
{
    for (guint i = 0; i < tarn_point_degree(self->network, point); i++) {
        Grip grip = {GRIP_HANDLE, tarn_point_end(self->network, point, i)};
        TarnKnot span[2];
        double controls[4][3];
        tarn_segment_span(self->network, grip.row / 2, NULL, span);
        tarn_span_controls(span, controls);
        editor_point_place(self, point, grip.place);
        grip.place[0] = controls[1 + grip.row % 2][0];
        grip.place[1] = controls[1 + grip.row % 2][1];
        g_array_append_val(handles, grip);
    }
}

GArray *editor_handles(const Editor *self, const Pane *pane)
{
    GArray *handles = g_array_new(FALSE, FALSE, sizeof(Grip));
    if (self->mode == MODE_RAISE || self->mode == MODE_DRAW ||
        g_hash_table_size(self->selection.ids[TARN_POINTS]) > MOST_WITH_HANDLES)
        return handles;
    g_autoptr(GArray) points = tarn_selection_rows(&self->selection, self->network, TARN_POINTS);
    for (guint i = 0; i < points->len; i++) {
        add_curve_handles(self, g_array_index(points, guint, i), handles);
        add_width_handles(self, pane, g_array_index(points, guint, i), handles);
    }
    return handles;
}

static void consider(Grip *best, double *least, Grip grip, double pixels)
{
    if (pixels < *least) {
        *least = pixels;
        *best = grip;
    }
}

Grip editor_grip_point(Editor *self, const ToolPointer *pointer, guint except)
{
    const GArray *shown = editor_shown_points(self);
    Grip best = {0};
    double least = grip_pixels;
    for (guint i = 0; i < shown->len; i++) {
        Grip grip = {GRIP_POINT, g_array_index(shown, guint, i)};
        editor_point_place(self, grip.row, grip.place);
        if (grip.row != except)
            consider(&best, &least, grip, tarn_pixels_to(pointer, grip.place));
    }
    return best;
}

/* No part of a curve is much farther from its start on screen than its chord there suggests. */
static bool is_far(const Editor *self, const ToolPointer *pointer, guint segment,
                   const TarnKnot *span)
{
    double place[3];
    double pixels[2][2];
    for (guint side = 0; side < 2; side++) {
        editor_point_place(self, tarn_end_point(self->network, 2 * segment + side), place);
        if (!pane_from_space(pointer->pane, place, pixels[side]))
            return false;
    }
    double chord_m = hypot(span[1].at[0] - span[0].at[0], span[1].at[1] - span[0].at[1]);
    double chord = hypot(pixels[1][0] - pixels[0][0], pixels[1][1] - pixels[0][1]);
    return hypot(pixels[0][0] - pointer->pixel[0], pixels[0][1] - pointer->pixel[1]) >
           100 + 2 * chord * tarn_span_rough_length_m(span) / MAX(chord_m, 1e-3);
}

static void consider_segment(const Editor *self, const ToolPointer *pointer, guint segment,
                             Grip *best, double *least)
{
    TarnKnot span[2];
    tarn_segment_span(self->network, segment, NULL, span);
    if (is_far(self, pointer, segment, span))
        return;
    double last[2] = {NAN, NAN};
    for (int i = 0; i <= SPAN_STEPS; i++) {
        Grip grip = {GRIP_SEGMENT, segment};
        double pixel[2];
        editor_span_place(self, segment, span, (double)i / SPAN_STEPS, grip.place);
        if (!pane_from_space(pointer->pane, grip.place, pixel))
            pixel[0] = pixel[1] = NAN;
        double step[] = {pixel[0] - last[0], pixel[1] - last[1]};
        double away[] = {pointer->pixel[0] - last[0], pointer->pixel[1] - last[1]};
        double share = (away[0] * step[0] + away[1] * step[1]) /
                       (step[0] * step[0] + step[1] * step[1] + 1e-12);
        share = CLAMP(share, 0, 1);
        double pixels = hypot(away[0] - share * step[0], away[1] - share * step[1]);
        if (pixels < *least) {
            grip.t = CLAMP((i - 1 + share) / SPAN_STEPS, 0.01, 0.99);
            editor_span_place(self, segment, span, grip.t, grip.place);
            consider(best, least, grip, pixels);
        }
        last[0] = pixel[0];
        last[1] = pixel[1];
    }
}

Grip editor_grip(Editor *self, const ToolPointer *pointer)
{
    Grip best = editor_grip_point(self, pointer, TARN_NONE);
    double least = best.kind ? tarn_pixels_to(pointer, best.place) - 2 : grip_pixels;
    g_autoptr(GArray) handles = editor_handles(self, pointer->pane);
    for (guint i = 0; i < handles->len; i++) {
        const Grip *handle = &g_array_index(handles, Grip, i);
        consider(&best, &least, *handle, tarn_pixels_to(pointer, handle->place));
    }
    if (best.kind)
        return best;
    const GArray *shown = editor_shown_points(self);
    bool all = shown->len == self->network->point_count;
    least = line_pixels;
    for (guint i = 0; i < shown->len; i++) {
        guint point = g_array_index(shown, guint, i);
        for (guint k = 0; k < tarn_point_degree(self->network, point); k++) {
            guint end = tarn_point_end(self->network, point, k);
            if (!all || end % 2 == 0)
                consider_segment(self, pointer, end / 2, &best, &least);
        }
    }
    return best;
}
