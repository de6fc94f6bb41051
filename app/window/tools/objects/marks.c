/* A dot for each object, a cross for each whose asset is incomplete, and the selection's handles.
 */
#include "app/window/tools/objects/placer.h"

#include "app/window/tools/marks.h"

enum { MOST_DOTS = 1200, MOST_BOXES = 150, RING_STEPS = 72 };

static bool is_in_view(const Placer *self, const Pane *pane, const TarnObject *object,
                       double pixel[2])
{
    return pane_from_space(pane, placer_place_of(self, object).v, pixel) && pixel[0] >= 0 &&
           pixel[1] >= 0 && pixel[0] <= gtk_widget_get_width(pane->area) &&
           pixel[1] <= gtk_widget_get_height(pane->area);
}

/* A crowd of dots would hide the land, so those appear once the view is near enough. */
static void draw_dots(const Placer *self, const Pane *pane, cairo_t *cr)
{
    guint count = 0;
    double pixel[2];
    for (guint i = 0; i < self->objects->count && count <= MOST_DOTS; i++)
        if (is_in_view(self, pane, &self->objects->rows[i], pixel) && ++count <= MOST_DOTS)
            cairo_rectangle(cr, round(pixel[0]) - 2, round(pixel[1]) - 2, 4, 4);
    if (count > MOST_DOTS)
        cairo_new_path(cr);
    tarn_fill_clearly(cr, TARN_INK);
}

static void draw_crosses(const Placer *self, const Pane *pane, cairo_t *cr)
{
    const TarnAssets *assets = placer_assets(self);
    g_autofree bool *marked = g_new0(bool, self->objects->uses->len + 1);
    for (guint i = 0; assets && i < self->objects->uses->len; i++) {
        const TarnAsset *asset = tarn_assets_find(assets, tarn_objects_use(self->objects, i));
        marked[i] = asset && asset->problem;
    }
    double pixel[2];
    for (guint i = 0, count = 0; i < self->objects->count && count < MOST_DOTS; i++) {
        const TarnObject *object = &self->objects->rows[i];
        if (!marked[object->placed.kind] || !is_in_view(self, pane, object, pixel))
            continue;
        for (int side = -1; side <= 1; side += 2) {
            cairo_move_to(cr, pixel[0] - 8, pixel[1] - 8 * side);
            cairo_line_to(cr, pixel[0] + 8, pixel[1] + 8 * side);
        }
        count++;
    }
    tarn_stroke_clearly(cr, TARN_ALARM);
}

static void trace_box(const Placer *self, const Pane *pane, cairo_t *cr, const TarnObject *object)
{
    Extent extent;
    Affine to = placer_frame_of(self, object, &extent);
    for (int edge = 0; edge < 24; edge++) {
        int from = edge / 3;
        int step = 1 << edge % 3;
        if (from & step)
            continue;
        cairo_new_sub_path(cr);
        for (int end = 0; end < 2; end++) {
            Vector corner = affine_apply(&to, extent_corner(extent, from + end * step));
            pane_line_to(pane, cr, corner.x, corner.y, corner.z);
        }
    }
}

static void draw_selection(const Placer *self, const Pane *pane, cairo_t *cr)
{
    g_autoptr(GPtrArray) chosen = tarn_objects_selected(self->objects, self->selection);
    for (guint i = 0; i < chosen->len && chosen->len <= MOST_BOXES; i++)
        trace_box(self, pane, cr, chosen->pdata[i]);
    tarn_set_colour(cr, TARN_AMBER, 0.8);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
    double pixel[2];
    for (guint i = 0; i < chosen->len; i += chosen->len / MOST_DOTS + 1)
        if (is_in_view(self, pane, chosen->pdata[i], pixel))
            cairo_rectangle(cr, round(pixel[0]) - 2, round(pixel[1]) - 2, 4, 4);
    tarn_fill_clearly(cr, TARN_AMBER);
}

static void trace_knob(cairo_t *cr, Hold hold, const double *at)
{
    cairo_new_sub_path(cr);
    if (hold == HOLD_SCALE) {
        cairo_rectangle(cr, at[0] - 5, at[1] - 5, 10, 10);
    } else if (hold == HOLD_RAISE) {
        cairo_move_to(cr, at[0], at[1] - 8);
        cairo_line_to(cr, at[0] + 6, at[1] + 5);
        cairo_line_to(cr, at[0] - 6, at[1] + 5);
        cairo_close_path(cr);
    } else {
        cairo_arc(cr, at[0], at[1], hold == HOLD_MOVE ? 6 : 4.5, 0, 2 * G_PI);
    }
}

static void draw_gizmo(const Placer *self, const Pane *pane, cairo_t *cr)
{
    static const uint32_t colours[] = {
        [HOLD_RAISE] = TARN_ACCENT, [HOLD_SCALE] = TARN_ACCENT, [HOLD_WIDTH] = 0xf08a7e,
        [HOLD_LENGTH] = 0x8fd67a,   [HOLD_HEIGHT] = 0x8aa8ff,   [HOLD_MOVE] = TARN_AMBER};
    Gizmo gizmo;
    if (!placer_gizmo(self, pane, &gizmo))
        return;
    Hold lit = self->held ? self->held : self->hovered;
    double pixel[2];
    for (int i = 0; i <= RING_STEPS; i++)
        if (gizmo_ring_pixel(self, pane, &gizmo, (double)i / RING_STEPS, pixel))
            cairo_line_to(cr, pixel[0], pixel[1]);
    tarn_stroke_clearly(cr, lit == HOLD_TURN ? 0xffffff : TARN_ACCENT);
    cairo_move_to(cr, gizmo.knobs[HOLD_MOVE][0], gizmo.knobs[HOLD_MOVE][1]);
    cairo_line_to(cr, gizmo.knobs[HOLD_RAISE][0], gizmo.knobs[HOLD_RAISE][1]);
    tarn_stroke_clearly(cr, TARN_ACCENT);
    for (Hold hold = HOLD_RAISE; hold <= HOLD_MOVE; hold++) {
        if (gizmo.shown[hold])
            trace_knob(cr, hold, gizmo.knobs[hold]);
        tarn_fill_clearly(cr, hold == lit ? 0xffffff : colours[hold]);
    }
}

static void draw_captured_box(const Placer *self, const Pane *pane, cairo_t *cr)
{
    const TarnBox *box = &self->box;
    TarnCorner corners[] = {{box->low[0], box->low[1]},
                            {box->high[0], box->low[1]},
                            {box->high[0], box->high[1]},
                            {box->low[0], box->high[1]}};
    tarn_trace_corners(pane, cr, corners, G_N_ELEMENTS(corners), true);
    tarn_stroke_clearly(cr, TARN_AMBER);
}

void placer_draw(Tool *tool, const Pane *pane, cairo_t *cr)
{
    Placer *self = (Placer *)tool;
    if (!placer_sync(self))
        return;
    cairo_new_path(cr);
    draw_dots(self, pane, cr);
    draw_selection(self, pane, cr);
    draw_crosses(self, pane, cr);
    draw_gizmo(self, pane, cr);
    if (self->capturing || (self->held == HOLD_CAPTURING && self->dragged))
        draw_captured_box(self, pane, cr);
    if (self->held == HOLD_SELECTING && self->dragged && pane == self->pressed.pane)
        tarn_draw_selection_box(cr, &self->pressed, &self->pointer);
}
