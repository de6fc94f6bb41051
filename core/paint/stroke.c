#include "core/paint/dab.h"

#include <string.h>

void tarn_paint_result_at(const TarnNode *painted, const TarnBeneath *beneath,
                          const double place_m[2], float result[3])
{
    g_autoptr(TarnPaint) paint = tarn_paint_new(painted);
    g_autoptr(TarnPaint) smoothing = tarn_paint_smoothing_new(painted);
    float channels[TARN_MOST_PAINT_CHANNELS];
    float smoothed[TARN_MOST_PAINT_CHANNELS];
    int values = tarn_paint_channels(paint) - 1;
    tarn_paint_at(paint, place_m, channels);
    tarn_paint_at(smoothing, place_m, smoothed);
    for (int c = 0; c < values; c++)
        result[c] = channels[c] + (1 - channels[values]) *
                                      stroke_beneath_at(beneath, c, place_m, smoothed[values]);
}

static void apply(Dab dab)
{
    const TarnStroke *self = dab.stroke;
    dab_apply(&dab);
    if (!self->shadow || (self->brush.kind == TARN_BRUSH_SMOOTH && self->brush.holds))
        return;
    dab.stroke = self->shadow;
    dab.from_value[0] = dab.to_value[0] = 0;
    dab_apply(&dab);
}

static double size_at(const TarnBrush *brush, double pressure)
{
    return brush->size_m * (brush->pressure_sizes ? MAX(pressure, 0.15) : 1);
}

static Dab dab_at(TarnStroke *self, TarnTouch touch)
{
    const TarnBrush *brush = &self->brush;
    double angle = brush->scatters ? dab_random_angle(self->dabs++) : brush->angle_deg * G_PI / 180;
    double radius_m = size_at(brush, touch.pressure) / 2;
    double least_falloff = 2 * tarn_paint_cell_m(self->paint, self->level, 0) / radius_m;
    Dab dab = {self,
               {touch.place_m[0], touch.place_m[1]},
               {touch.place_m[0], touch.place_m[1]},
               radius_m,
               MIN(MAX(brush->falloff, least_falloff), 1), /* or the rim would show the cells */
               brush->strength * (brush->ignores_pressure ? 1 : touch.pressure),
               {cos(angle), sin(angle)}};
    bool found = brush->kind == TARN_BRUSH_FLATTEN || brush->kind == TARN_BRUSH_RAMP;
    const float *value = found ? self->start_value : brush->value;
    memcpy(dab.from_value, value, sizeof dab.from_value);
    memcpy(dab.to_value, value, sizeof dab.to_value);
    return dab;
}

/* Each move lays it afresh on the paint that the stroke found. */
static void lay_ramp(TarnStroke *self, TarnTouch to)
{
    tarn_paint_free(self->paint);
    self->paint = tarn_paint_new(self->node);
    Dab dab = dab_at(self, (TarnTouch){{to.place_m[0], to.place_m[1]}, 1});
    memcpy(dab.from_m, self->start_m, sizeof dab.from_m);
    tarn_paint_result_at(self->node, &self->beneath, to.place_m, dab.to_value);
    apply(dab);
}

void tarn_stroke_move(TarnStroke *stroke, TarnTouch to)
{
    to.pressure = CLAMP(to.pressure, 0, 1);
    bool first = !stroke->begun;
    stroke->begun = true;
    if (first) {
        memcpy(stroke->start_m, to.place_m, sizeof stroke->start_m);
        tarn_paint_result_at(stroke->node, &stroke->beneath, to.place_m, stroke->start_value);
        stroke->dabs = (uint32_t)(int64_t)(to.place_m[0] * 7919 + to.place_m[1] * 104729);
    }
    if (stroke->brush.kind == TARN_BRUSH_RAMP) {
        if (!first)
            lay_ramp(stroke, to);
        return;
    }
    double spacing_m = stroke->brush.spacing * size_at(&stroke->brush, to.pressure);
    for (TarnTouch touch; tarn_dab_next(&stroke->spacer, to, spacing_m, &touch);) {
        Dab dab = dab_at(stroke, touch);
        apply(dab);
    }
}

void tarn_stroke_lift(TarnStroke *stroke)
{
    stroke->spacer = (TarnDabSpacer){0};
}

void tarn_stroke_dwell(TarnStroke *stroke, double pressure)
{
    TarnTouch touch = stroke->spacer.last;
    touch.pressure = CLAMP(pressure, 0, 1);
    Dab dab = dab_at(stroke, touch);
    if (stroke->spacer.begun)
        apply(dab);
}

/* A soft disc needs few cells. An edge, a picture or the ground's own detail needs more. */
static double cell_for(const TarnBrush *brush, const TarnBeneath *beneath)
{
    double cell_m = brush->size_m / (brush->image ? 96 : brush->falloff < 0.4 ? 48 : 24);
    if (brush->pressure_sizes)
        cell_m /= 2;
    if (brush->kind == TARN_BRUSH_NOISE)
        cell_m = MIN(cell_m, brush_grain_m(brush) / 12);
    if (brush->kind == TARN_BRUSH_SMOOTH && beneath->planes[0])
        cell_m = MIN(cell_m, beneath->planes[0]->step_m[0]);
    cell_m = MAX(cell_m, brush->size_m / 128);
    return brush->detail_m > 0 ? CLAMP(brush->detail_m, brush->size_m / 256, brush->size_m / 8)
                               : cell_m;
}

static void add_shadow(TarnStroke *self)
{
    bool erases = self->brush.kind == TARN_BRUSH_ERASE;
    if (erases ? !tarn_node_has_smoothing(self->node)
               : self->brush.kind != TARN_BRUSH_SMOOTH || !self->beneath.blurred)
        return;
    TarnStroke *shadow = g_memdup2(self, sizeof *self);
    shadow->paint = tarn_paint_smoothing_new(self->node);
    shadow->brush.kind = erases ? TARN_BRUSH_ERASE : TARN_BRUSH_SET;
    self->shadow = shadow;
}

TarnStroke *tarn_stroke_new(const TarnNode *painted, const TarnBrush *brush,
                            const TarnBeneath *beneath)
{
    TarnStroke *self = g_new(TarnStroke, 1);
    *self = (TarnStroke){tarn_node_ref(painted), tarn_paint_new(painted), .brush = *brush};
    if (beneath)
        self->beneath = *beneath;
    self->values = tarn_paint_channels(self->paint) - 1;
    self->brush.bounded |= self->values > 1;
    self->brush.holds |= self->brush.bounded;
    self->brush.size_m = MAX(brush->size_m, 0.01);
    self->brush.strength = CLAMP(brush->strength, 0, 1);
    self->brush.spacing = MAX(brush->spacing, 0.01);
    if (brush->kind == TARN_BRUSH_RAMP)
        self->brush.image = NULL;
    self->level = tarn_paint_level_for(self->paint, cell_for(&self->brush, &self->beneath));
    add_shadow(self);
    return self;
}

void tarn_stroke_free(TarnStroke *stroke)
{
    if (stroke->shadow)
        tarn_paint_free(stroke->shadow->paint);
    g_free(stroke->shadow);
    tarn_paint_free(stroke->paint);
    tarn_node_unref(stroke->node);
    g_free(stroke);
}

void tarn_edit_put_stroke(TarnGraph *graph, const char *id, TarnStroke *stroke)
{
    TarnNode *node = stroke->brush.kind == TARN_BRUSH_RAMP ? tarn_graph_change(graph, id) : NULL;
    if (node) {
        tarn_blobs_unref(node->blobs);
        node->blobs = tarn_blobs_ref(tarn_paint_stored(stroke->paint));
    }
    tarn_edit_put_paint(graph, id, stroke->paint);
    if (stroke->shadow)
        tarn_edit_put_paint(graph, id, stroke->shadow->paint);
}
