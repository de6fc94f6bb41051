/* What is drawn over the terrain: handles, compass, scale, legend and section. */
#include "app/window/viewport/viewport.h"

#include "app/window/tools/tool.h"
#include "app/window/widgets.h"

void tarn_stroke_clearly(cairo_t *cr, uint32_t colour)
{
    tarn_set_colour(cr, 0x000000, 0.45);
    cairo_set_line_width(cr, 3.5);
    cairo_stroke_preserve(cr);
    tarn_set_colour(cr, colour, 1);
    cairo_set_line_width(cr, 1.5);
    cairo_stroke(cr);
}

void pane_line_to(const Pane *pane, cairo_t *cr, double x_m, double y_m, double z_m)
{
    double pixel[2];
    double place_m[] = {x_m, y_m, z_m};
    if (isnan(z_m) ? pane_from_ground(pane, place_m, pixel) : pane_from_space(pane, place_m, pixel))
        cairo_line_to(cr, pixel[0], pixel[1]);
    else
        cairo_new_sub_path(cr);
}

static void draw_handles(const Pane *pane, cairo_t *cr)
{
    g_autoptr(GArray) handles = viewport_handles(pane->viewport);
    for (guint i = 0; i < handles->len; i++) {
        const Handle *handle = &g_array_index(handles, Handle, i);
        bool ring = handle->param->type == TARN_PARAM_NUMBER;
        double radius = hypot(handle->place_m[0] - handle->centre_m[0],
                              handle->place_m[1] - handle->centre_m[1]);
        for (int k = 0; ring && k <= 96; k++)
            pane_line_to(pane, cr, handle->centre_m[0] + radius * cos(k * G_PI / 48),
                         handle->centre_m[1] + radius * sin(k * G_PI / 48), NAN);
        tarn_stroke_clearly(cr, TARN_AMBER);
        double pixel[2];
        if (!pane_from_ground(pane, handle->place_m, pixel))
            continue;
        cairo_arc(cr, pixel[0], pixel[1], ring ? 5 : 7, 0, 2 * G_PI);
        tarn_set_colour(cr, TARN_AMBER, 1);
        cairo_fill_preserve(cr);
        tarn_stroke_clearly(cr, 0xffffff);
        char number[24];
        g_snprintf(number, sizeof number, "%zu", handle->row + 1);
        tarn_set_colour(cr, 0x15171a, 1);
        if (handle->param->type == TARN_PARAM_POSITIONS)
            tarn_draw_text(cr, number, pixel[0], pixel[1], 10, 0.5, 0);
        cairo_new_path(cr);
    }
}

static void draw_tools(const Pane *pane, cairo_t *cr)
{
    g_autoptr(GPtrArray) tools = tarn_active_tools(pane->viewport->session);
    bool draws_shapes = false;
    for (guint i = 0; i < tools->len; i++)
        draws_shapes |= ((Tool *)tools->pdata[i])->type->draws_shapes;
    pane_draw_outlines(pane, cr, draws_shapes);
    for (guint i = 0; i < tools->len; i++) {
        Tool *tool = tools->pdata[i];
        cairo_save(cr);
        if (tool->type->draw)
            tool->type->draw(tool, pane, cr);
        cairo_new_path(cr);
        cairo_restore(cr);
    }
}

static void draw_patches(const Pane *pane, cairo_t *cr, const GArray *boxes)
{
    enum { STEPS = 16 };
    for (guint i = 0; i < boxes->len; i++) {
        const TarnBox *box = &g_array_index(boxes, TarnBox, i);
        double xs[] = {box->low[0], box->high[0], box->high[0],
                       box->low[0], box->low[0],  box->low[0]};
        double ys[] = {box->low[1],  box->low[1], box->high[1],
                       box->high[1], box->low[1], box->low[1]};
        cairo_new_sub_path(cr);
        for (int k = 0; k <= 4 * STEPS; k++) {
            int side = k / STEPS;
            double t = (double)(k % STEPS) / STEPS;
            pane_line_to(pane, cr, xs[side] + (xs[side + 1] - xs[side]) * t,
                         ys[side] + (ys[side + 1] - ys[side]) * t, NAN);
        }
    }
    tarn_stroke_clearly(cr, TARN_ALARM);
}

static void begin_plate(cairo_t *cr, double x, double y, double width, double height)
{
    cairo_save(cr);
    cairo_translate(cr, x, y);
    tarn_rounded_box(cr, 0, 0, width, height, 6);
    tarn_set_colour(cr, 0x15171a, 0.72);
    cairo_fill(cr);
}

static void draw_staleness(cairo_t *cr, int width)
{
    begin_plate(cr, width - 250, 22, 180, 24);
    tarn_set_colour(cr, TARN_AMBER, 1);
    tarn_draw_text(cr, _("Simulations are catching up"), 90, 12, 11.5, 0.5, 170);
    cairo_restore(cr);
}

static void draw_compass(const Pane *pane, cairo_t *cr, int width)
{
    double heading = pane->flat ? 0 : glm_rad(pane->viewport->camera.heading_deg);
    double sun = pane->viewport->session->wish.view.sun_azimuth_deg * G_PI / 180 - heading;
    cairo_save(cr);
    cairo_translate(cr, width - 34, 34);
    cairo_arc(cr, 0, 0, 24, 0, 2 * G_PI);
    tarn_set_colour(cr, 0x15171a, 0.6);
    cairo_fill(cr);
    tarn_set_colour(cr, TARN_AMBER, pane->flat ? 0 : 1);
    cairo_arc(cr, 24 * sin(sun), -24 * cos(sun), 3.5, 0, 2 * G_PI);
    cairo_fill(cr);
    tarn_set_colour(cr, TARN_INK, 1);
    tarn_draw_text(cr, _("N"), -16 * sin(heading), -16 * cos(heading), 11, 0.5, 0);
    cairo_rotate(cr, -heading);
    cairo_move_to(cr, 0, -9);
    cairo_line_to(cr, 5, 9);
    cairo_line_to(cr, 0, 5);
    cairo_line_to(cr, -5, 9);
    cairo_fill(cr);
    cairo_restore(cr);
}

static void draw_scale(const Pane *pane, cairo_t *cr, int width, int height)
{
    double length_m = tarn_round_number_below(130 / pane_pixels_per_m(pane));
    double pixels = length_m * pane_pixels_per_m(pane);
    g_autofree char *length = tarn_format_length(length_m);
    g_autofree char *interval =
        tarn_format_length(tarn_contour_interval_m(pane->viewport->session->scene));
    g_autofree char *text = !pane->flat && pane->viewport->look == TARN_LOOK_CONTOURS
                                ? g_strdup_printf(_("%s · contours %s"), length, interval)
                                : g_strdup(length);
    cairo_move_to(cr, width - 14 - pixels, height - 18);
    cairo_rel_line_to(cr, 0, 5);
    cairo_rel_line_to(cr, pixels, 0);
    cairo_rel_line_to(cr, 0, -5);
    tarn_stroke_clearly(cr, 0xffffff);
    for (int front = 0; front < 2; front++) {
        tarn_set_colour(cr, front ? 0xffffff : 0x000000, front ? 1 : 0.6);
        tarn_draw_text(cr, text, width - 18 - front, height - 23 - front, 11.5, 1, 0);
    }
}

static void draw_histogram(const TarnScene *scene, cairo_t *cr, int height)
{
    enum { WIDTH = 190, HEIGHT = 62 };
    bool draped = scene->paint && scene->paint->values;
    const TarnPicture *values = draped ? scene->paint : scene->height;
    begin_plate(cr, 10, height - HEIGHT - 10, WIDTH, HEIGHT);
    cairo_translate(cr, 8, 7);
    tarn_set_colour(cr, TARN_ACCENT, 0.8);
    tarn_draw_histogram(cr, values, values->low, values->high, WIDTH - 16, HEIGHT - 27);
    for (int end = 0; end < 2; end++) {
        g_autofree char *text =
            tarn_format_number(end ? values->high : values->low, draped ? scene->unit : "m");
        tarn_set_colour(cr, TARN_INK, 0.9);
        tarn_draw_text(cr, text, end * (WIDTH - 16), HEIGHT - 17, 11, end, 0);
    }
    cairo_restore(cr);
}

enum { SECTION_STEPS = 200 };

static void section_point(const TarnViewport *self, int step, double place_m[2])
{
    for (int axis = 0; axis < 2; axis++)
        place_m[axis] =
            self->section_m[0][axis] +
            (self->section_m[1][axis] - self->section_m[0][axis]) * step / SECTION_STEPS;
}

static void draw_profile(const TarnViewport *self, cairo_t *cr, int width, int height)
{
    enum { HEIGHT = 110 };
    const TarnScene *scene = self->session->scene;
    double heights[SECTION_STEPS + 1];
    double ends[] = {INFINITY, -INFINITY};
    for (int i = 0; i <= SECTION_STEPS; i++) {
        double place_m[2];
        section_point(self, i, place_m);
        heights[i] = tarn_picture_value_at(scene->height, &scene->world, place_m[0], place_m[1]);
        ends[0] = MIN(ends[0], heights[i]);
        ends[1] = MAX(ends[1], heights[i]);
    }
    double across = CLAMP(width - 200, 120, 520);
    begin_plate(cr, 10, height - HEIGHT - 10, across, HEIGHT);
    cairo_move_to(cr, 62, HEIGHT - 20);
    for (int i = 0; i <= SECTION_STEPS; i++)
        cairo_line_to(cr, 62 + (across - 72) * i / SECTION_STEPS,
                      HEIGHT - 24 -
                          (HEIGHT - 34) * (heights[i] - ends[0]) / MAX(ends[1] - ends[0], 1e-3));
    cairo_line_to(cr, across - 10, HEIGHT - 20);
    tarn_set_colour(cr, 0xd9b36c, 0.75);
    cairo_fill(cr);
    tarn_set_colour(cr, TARN_INK, 0.9);
    for (int end = 0; end < 2; end++) {
        g_autofree char *text = tarn_format_number(ends[end], "m");
        tarn_draw_text(cr, text, 57, end ? 12 : HEIGHT - 26, 11, 1, 0);
    }
    g_autofree char *length =
        tarn_format_length(hypot(self->section_m[1][0] - self->section_m[0][0],
                                 self->section_m[1][1] - self->section_m[0][1]));
    tarn_draw_text(cr, length, across - 10, HEIGHT - 10, 11, 1, 0);
    cairo_restore(cr);
}

void pane_draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
    Pane *pane = data;
    const TarnViewport *self = pane->viewport;
    const TarnScene *scene = self->session->scene;
    if (pane->flat)
        pane_draw_map(pane, cr);
    if (!scene)
        return;
    if (self->shows_patches)
        draw_patches(pane, cr, scene->patched);
    if (scene->stale)
        draw_staleness(cr, width);
    draw_tools(pane, cr);
    draw_handles(pane, cr);
    for (int i = 0; self->has_section && i <= SECTION_STEPS; i++) {
        double place_m[2];
        section_point(self, i, place_m);
        pane_line_to(pane, cr, place_m[0], place_m[1], NAN);
    }
    tarn_stroke_clearly(cr, 0xffffff);
    draw_compass(pane, cr, width);
    if (pane->flat || self->tool != TOOL_WALK)
        draw_scale(pane, cr, width, height);
    bool last_pane = pane->flat || self->show == SHOW_3D;
    if (last_pane && self->has_section)
        draw_profile(self, cr, width, height);
    else if (last_pane && (pane->flat || (scene->paint && scene->paint->values)))
        draw_histogram(scene, cr, height);
}
