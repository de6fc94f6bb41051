/* Where the handles lie, and what is under the pointer. */
#include "app/window/tools/objects/placer.h"

enum { GRIP_PIXELS = 9, LEAST_RING_PIXELS = 46, MOST_RING_PIXELS = 190, RING_STEPS = 96 };
enum { MOST_MEASURED = 2000 };

Vector placer_place_of(const Placer *self, const TarnObject *object)
{
    return vector_step(VECTOR(object->placed.at), self->origin, 1);
}

Affine placer_frame_of(const Placer *self, const TarnObject *object, Extent *extent)
{
    const TarnAsset *asset = placer_asset_of(self, object);
    Affine to = affine_of_instance(&object->placed);
    to.origin = vector_step(to.origin, self->origin, 1);
    *extent = asset ? asset->extent : UNIT_EXTENT;
    return to;
}

static double pixels_between(const double *a, const double *b)
{
    return hypot(a[0] - b[0], a[1] - b[1]);
}

bool gizmo_ring_pixel(const Placer *self, const Pane *pane, const Gizmo *gizmo, double share,
                      double pixel[2])
{
    Vector arm = vector(sin(2 * G_PI * share), cos(2 * G_PI * share), 0);
    return pane_from_space(
        pane, vector_step(vector_step(gizmo->pivot, self->origin, 1), arm, gizmo->ring_m).v, pixel);
}

/* On the middles of its right, front and top faces, where those are far enough apart to grip. */
static void add_stretch_knobs(const Placer *self, const Pane *pane, const TarnObject *object,
                              Gizmo *gizmo)
{
    Extent extent;
    Affine to = placer_frame_of(self, object, &extent);
    for (int axis = 0; axis < 3; axis++) {
        Vector face = {0};
        face.v[axis] =
            extent.high.v[axis] >= -extent.low.v[axis] ? extent.high.v[axis] : extent.low.v[axis];
        double *knob = gizmo->knobs[HOLD_WIDTH + axis];
        gizmo->shown[HOLD_WIDTH + axis] = pane_from_space(pane, affine_apply(&to, face).v, knob) &&
                                          pixels_between(knob, gizmo->knobs[HOLD_MOVE]) > 14;
    }
}

static double radius_of(const Placer *self, const GPtrArray *chosen, Vector pivot)
{
    double radius_m = 0;
    for (guint i = 0; i < chosen->len; i += chosen->len / MOST_MEASURED + 1) {
        Extent extent;
        Affine to = placer_frame_of(self, chosen->pdata[i], &extent);
        for (int corner = 0; corner < 4; corner++) {
            Vector arm = vector_minus(affine_apply(&to, extent_corner(extent, corner)), pivot);
            radius_m = MAX(radius_m, hypot(arm.x, arm.y));
        }
    }
    return radius_m;
}

bool placer_gizmo(const Placer *self, const Pane *pane, Gizmo *gizmo)
{
    g_autoptr(GPtrArray) chosen = tarn_objects_selected(self->objects, self->selection);
    if (!chosen->len || self->mode == PLACER_CAPTURE)
        return false;
    *gizmo = (Gizmo){tarn_objects_pivot(chosen)};
    Vector pivot = vector_step(gizmo->pivot, self->origin, 1);
    double *middle = gizmo->knobs[HOLD_MOVE];
    double step_m = 10 / pane_pixels_per_m(pane);
    if (!pane_from_space(pane, pivot.v, middle))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        double *step = gizmo->steps[axis];
        pane_from_space(pane, vector_step(pivot, vector(!axis, axis, 0), step_m).v, step);
        step[0] = (step[0] - middle[0]) / step_m;
        step[1] = (step[1] - middle[1]) / step_m;
    }
    gizmo->pixels_per_m = MAX(hypot(gizmo->steps[0][0], gizmo->steps[1][0]), 1e-9);
    double ring = CLAMP(radius_of(self, chosen, pivot) * gizmo->pixels_per_m + 14,
                        LEAST_RING_PIXELS, MOST_RING_PIXELS);
    gizmo->ring_m = ring / gizmo->pixels_per_m;
    if (chosen->len == 1)
        add_stretch_knobs(self, pane, chosen->pdata[0], gizmo);
    double top = gizmo->shown[HOLD_HEIGHT] ? middle[1] - gizmo->knobs[HOLD_HEIGHT][1] : 0;
    gizmo->knobs[HOLD_RAISE][0] = middle[0];
    gizmo->knobs[HOLD_RAISE][1] = middle[1] - MAX(pane->flat ? ring + 22 : 60, MIN(top + 30, 220));
    gizmo->knobs[HOLD_SCALE][0] = middle[0] + ring + 18;
    gizmo->knobs[HOLD_SCALE][1] = middle[1];
    gizmo->shown[HOLD_MOVE] = gizmo->shown[HOLD_RAISE] = gizmo->shown[HOLD_SCALE] = true;
    return true;
}

Hold placer_find_hold(const Placer *self, const ToolPointer *pointer, Gizmo *gizmo)
{
    if (!placer_gizmo(self, pointer->pane, gizmo))
        return HOLD_NONE;
    for (Hold hold = HOLD_MOVE; hold > HOLD_NONE; hold--)
        if (gizmo->shown[hold] && pixels_between(gizmo->knobs[hold], pointer->pixel) < GRIP_PIXELS)
            return hold;
    for (int i = 0; i < 2 * RING_STEPS; i++) {
        double pixel[2];
        if (gizmo_ring_pixel(self, pointer->pane, gizmo, i / (2.0 * RING_STEPS), pixel) &&
            pixels_between(pixel, pointer->pixel) < GRIP_PIXELS - 2)
            return HOLD_TURN;
    }
    return self->mode == PLACER_SELECT && placer_pick(self, pointer, true) ? HOLD_MOVE : HOLD_NONE;
}

/* The area of its footprint if that holds the place, else infinity. */
static double area_round(const Placer *self, const TarnObject *object, const double *place)
{
    Extent extent;
    Affine to = placer_frame_of(self, object, &extent);
    Vector away = vector_minus(VECTOR(place), to.origin);
    double area = vector_cross(to.axes[0], to.axes[1]).z;
    double own[] = {vector_cross(away, to.axes[1]).z / area,
                    vector_cross(to.axes[0], away).z / area};
    for (int axis = 0; axis < 2; axis++) {
        if (!(own[axis] >= extent.low.v[axis] - 1e-2 && own[axis] <= extent.high.v[axis] + 1e-2))
            return INFINITY;
        area *= extent.high.v[axis] - extent.low.v[axis];
    }
    return fabs(area);
}

/* A dot wins over a body, and a small body over the large one that it stands on. */
const TarnObject *placer_pick(const Placer *self, const ToolPointer *pointer, bool selected_only)
{
    g_autoptr(GPtrArray) chosen =
        selected_only ? tarn_objects_selected(self->objects, self->selection) : NULL;
    const TarnObject *best = NULL;
    double least = INFINITY;
    for (guint i = 0; i < (chosen ? chosen->len : self->objects->count); i++) {
        const TarnObject *object = chosen ? chosen->pdata[i] : &self->objects->rows[i];
        double score = pointer->on_ground ? area_round(self, object, pointer->ground) : INFINITY;
        double pixels = tarn_pixels_to(pointer, placer_place_of(self, object).v);
        score = pixels < GRIP_PIXELS ? pixels - GRIP_PIXELS : score;
        best = score < least ? object : best;
        least = MIN(score, least);
    }
    return best;
}
