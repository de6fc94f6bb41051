/* A dab either adds to its level, or draws the paint toward a target. The latter fades the other
 * levels where it lands, and leaves in its own whatever makes the sum come right. */
#include "core/paint/brush.h"

#include <math.h>
#include <string.h>

struct TarnStroke {
    TarnNode *node; /* as the stroke found it */
    TarnPaint *paint;
    TarnBrush brush;
    TarnBeneath beneath;
    int level, values; /* the latter counts the channels before the coverage */
    TarnDabSpacer spacer;
    bool begun;
    uint32_t dabs;
    double start_m[2];
    float start_value[3];
};

/* Only a ramp's two ends differ. */
typedef struct {
    TarnStroke *stroke;
    double from_m[2], to_m[2];
    double radius_m, falloff, strength, turn[2];
    float from_value[3], to_value[3];
    TarnRect window; /* of smoothing: some cells, and the paint that would make them smooth */
    float *smoothed;
} Dab;

static float over(const TarnBeneath *beneath, int channel, const double place_m[2], float value,
                  float coverage)
{
    const TarnGround *plane = beneath ? beneath->planes[channel] : NULL;
    return value +
           (plane ? (float)tarn_ground_at(plane, place_m[0], place_m[1]) * (1 - coverage) : 0);
}

void tarn_paint_result_at(TarnPaint *paint, const TarnBeneath *beneath, const double place_m[2],
                          float result[3])
{
    float channels[TARN_MOST_PAINT_CHANNELS];
    int values = tarn_paint_channels(paint) - 1;
    tarn_paint_at(paint, place_m, channels);
    for (int c = 0; c < values; c++)
        result[c] = over(beneath, c, place_m, channels[c], channels[values]);
}

static void place_of(const TarnPaint *paint, int level, TarnRect cells, size_t i, double *place_m)
{
    int column = (int)(i % (size_t)cells.width);
    int row = (int)(i / (size_t)cells.width);
    place_m[0] = (cells.x + column) * tarn_paint_cell_m(paint, level, 0);
    place_m[1] = (cells.y + row) * tarn_paint_cell_m(paint, level, 1);
}

static float *change(TarnPaint *paint, int level, TarnRect cells, size_t i)
{
    return tarn_paint_change(paint, level, cells.x + (int)(i % (size_t)cells.width),
                             cells.y + (int)(i / (size_t)cells.width));
}

/* The shape of a dab. */

static uint32_t mix_bits(uint32_t bits)
{
    bits = (bits ^ bits >> 16) * 0x7feb352dU;
    bits = (bits ^ bits >> 15) * 0x846ca68bU;
    return bits ^ bits >> 16;
}

static double angle_of(uint32_t bits)
{
    return mix_bits(bits) * (2 * G_PI / 4294967296.0);
}

static double grain_m(const TarnBrush *brush)
{
    return brush->grain_m > 0 ? brush->grain_m : brush->size_m / 4;
}

/* Three octaves of gradient noise, from about -1 to 1. It is fixed to the world, so dabs agree. */
static double noise_at(const double place_m[2], double grain_m)
{
    double sum = 0;
    for (uint32_t octave = 0; octave < 3; octave++) {
        double scale = (1 << octave) / grain_m;
        double x = (0.8 * place_m[0] + 0.6 * place_m[1]) * scale + 0.37 * octave;
        double y = (0.8 * place_m[1] - 0.6 * place_m[0]) * scale + 0.61 * octave;
        for (int corner = 0; corner < 4; corner++) {
            int64_t column = (int64_t)floor(x) + (corner & 1);
            int64_t row = (int64_t)floor(y) + (corner >> 1);
            double away[] = {x - (double)column, y - (double)row};
            double angle = angle_of(mix_bits((uint32_t)column * 4 + octave) + (uint32_t)row);
            sum += (away[0] * cos(angle) + away[1] * sin(angle)) * 1.6 / (1 << octave) *
                   tarn_brush_profile(fabs(away[0]), 1) * tarn_brush_profile(fabs(away[1]), 1);
        }
    }
    return sum;
}

/* How far along the dab a place lies, from 0 to 1; and its offset from there. */
static double along(const Dab *dab, const double place_m[2], double offset_m[2])
{
    double way[] = {dab->to_m[0] - dab->from_m[0], dab->to_m[1] - dab->from_m[1]};
    double from[] = {place_m[0] - dab->from_m[0], place_m[1] - dab->from_m[1]};
    double t = (from[0] * way[0] + from[1] * way[1]) / MAX(way[0] * way[0] + way[1] * way[1], 1e-9);
    t = CLAMP(t, 0, 1);
    for (int axis = 0; axis < 2; axis++)
        offset_m[axis] = from[axis] - t * way[axis];
    return t;
}

static double image_at(const Dab *dab, const double offset_m[2])
{
    const TarnGround *image = dab->stroke->brush.image;
    double half[] = {image->step_m[0] * (image->grid.width - 1) / 2,
                     image->step_m[1] * (image->grid.height - 1) / 2};
    double x = (offset_m[0] * dab->turn[0] - offset_m[1] * dab->turn[1]) / (2 * dab->radius_m);
    double y = (offset_m[0] * dab->turn[1] + offset_m[1] * dab->turn[0]) / (2 * dab->radius_m);
    return fabs(x) > half[0] || fabs(y) > half[1] ? 0
                                                  : tarn_ground_at(image, x + half[0], y + half[1]);
}

/* The least that the dab weighs within margin_m of a place. */
static double weight_at(const Dab *dab, const double place_m[2], double margin_m)
{
    double offset_m[2];
    along(dab, place_m, offset_m);
    double away_m = sqrt(offset_m[0] * offset_m[0] + offset_m[1] * offset_m[1]) + margin_m;
    double weight = dab->strength * tarn_brush_profile(away_m / dab->radius_m, dab->falloff);
    if (weight > 0 && dab->stroke->brush.image)
        weight *= margin_m > 0 ? 0 : image_at(dab, offset_m);
    return weight;
}

/* Close dabs each do less, so that a stroke's effect hardly depends on its spacing. */
static float pull_at(const Dab *dab, const double place_m[2], double margin_m)
{
    const TarnBrush *brush = &dab->stroke->brush;
    double weight = weight_at(dab, place_m, margin_m);
    if (weight > 0 && brush->kind == TARN_BRUSH_NOISE) /* it speckles a colour */
        weight *=
            margin_m > 0 ? 0 : tarn_brush_profile(1 - 2 * noise_at(place_m, grain_m(brush)), 1);
    double share = brush->kind == TARN_BRUSH_RAMP ? 1 : MIN(4 * brush->spacing, 1);
    return weight > 0 ? 1 - powf((float)(1 - weight), (float)share) : 0;
}

static TarnRect cells_under(const Dab *dab, int level, double margin_m)
{
    TarnBox box = {{MIN(dab->from_m[0], dab->to_m[0]), MIN(dab->from_m[1], dab->to_m[1])},
                   {MAX(dab->from_m[0], dab->to_m[0]), MAX(dab->from_m[1], dab->to_m[1])}};
    return tarn_paint_cells_in(dab->stroke->paint, level,
                               tarn_box_grow(box, dab->radius_m + margin_m));
}

/* A slanting ramp misses most of its bounds. */
static bool may_touch(const Dab *dab, int level, TarnRect cells)
{
    double low[2];
    double high[2];
    double offset_m[2];
    place_of(dab->stroke->paint, level, cells, 0, low);
    place_of(dab->stroke->paint, level, cells, tarn_rect_count(cells) - 1, high);
    along(dab, (double[]){(low[0] + high[0]) / 2, (low[1] + high[1]) / 2}, offset_m);
    return hypot(offset_m[0], offset_m[1]) <
           dab->radius_m + hypot(high[0] - low[0], high[1] - low[1]) / 2;
}

/* Adding. */

/* What a dab adds at its middle. */
static double rise_of(const TarnStroke *self)
{
    const TarnBrush *brush = &self->brush;
    double height = brush->kind == TARN_BRUSH_NOISE ? grain_m(brush) / 2 : brush->size_m / 4;
    return (brush->bounded ? 1 : height) * MIN(2 * brush->spacing, 1) *
           (brush->kind == TARN_BRUSH_LOWER ? -1 : 1);
}

static void add_to_cells(const Dab *dab, TarnRect cells)
{
    TarnStroke *self = dab->stroke;
    size_t count = tarn_rect_count(cells);
    g_autofree float *total =
        self->brush.bounded ? tarn_paint_read(self->paint, 0, self->level, cells) : NULL;
    for (size_t i = 0; i < count; i++) {
        double place_m[2];
        place_of(self->paint, self->level, cells, i, place_m);
        double rise = weight_at(dab, place_m, 0) * rise_of(self);
        if (rise == 0)
            continue;
        if (self->brush.kind == TARN_BRUSH_NOISE)
            rise *= noise_at(place_m, grain_m(&self->brush));
        if (total) {
            float now = over(&self->beneath, 0, place_m, total[i], total[count + i]);
            rise = CLAMP(rise, MIN(-now, 0), MAX(1 - now, 0));
        }
        *change(self->paint, self->level, cells, i) += (float)rise;
    }
}

/* Smoothing. */

/* A box filter along one axis, with the ends repeated. */
static void blur_lines(float *plane, TarnRect cells, int axis, int reach)
{
    int length = axis ? cells.height : cells.width;
    ptrdiff_t step = axis ? cells.width : 1;
    g_autofree float *copy = g_new0(float, length);
    for (ptrdiff_t k = 0; k < (axis ? cells.width : cells.height); k++) {
        float *line = plane + k * (axis ? 1 : cells.width);
        double sum = 0;
        for (int i = 0; i < length; i++)
            copy[i] = line[i * step];
        for (int i = -reach; i <= reach; i++)
            sum += copy[CLAMP(i, 0, length - 1)];
        for (int i = 0; i < length; i++) {
            line[i * step] = (float)(sum / (2 * reach + 1));
            sum += (double)copy[MIN(i + reach + 1, length - 1)] - copy[MAX(i - reach, 0)];
        }
    }
}

static void find_smoothed(Dab *dab)
{
    TarnStroke *self = dab->stroke;
    double cell_m[] = {tarn_paint_cell_m(self->paint, self->level, 0),
                       tarn_paint_cell_m(self->paint, self->level, 1)};
    double reach_m = MAX(dab->radius_m / 6, MAX(cell_m[0], cell_m[1]));
    dab->window = cells_under(dab, self->level, 2 * reach_m);
    dab->smoothed = tarn_paint_read(self->paint, 0, self->level, dab->window);
    size_t count = tarn_rect_count(dab->window);
    float *coverage = dab->smoothed + (size_t)self->values * count;
    g_autofree float *result = g_new0(float, count);
    bool holds = self->brush.holds || self->brush.bounded;
    for (int c = 0; c < self->values; c++) {
        float *value = dab->smoothed + (size_t)c * count;
        for (size_t i = 0; i < count; i++) {
            double place_m[2];
            place_of(self->paint, self->level, dab->window, i, place_m);
            result[i] = over(&self->beneath, c, place_m, value[i], coverage[i]);
            value[i] = holds ? 0 : value[i] - result[i];
        }
        for (int pass = 0; pass < 4; pass++)
            blur_lines(result, dab->window, pass % 2, (int)(reach_m / cell_m[pass % 2]));
        for (size_t i = 0; i < count; i++)
            value[i] += result[i];
    }
    for (size_t i = 0; holds && i < count; i++)
        coverage[i] = 1;
}

/* Drawing toward a target. */

static float target_at(const Dab *dab, TarnRect cells, size_t i, const double place_m[2],
                       int channel)
{
    if (dab->smoothed) {
        size_t column = (size_t)(cells.x - dab->window.x) + i % (size_t)cells.width;
        size_t row = (size_t)(cells.y - dab->window.y) + i / (size_t)cells.width;
        return dab->smoothed[(size_t)channel * tarn_rect_count(dab->window) +
                             row * (size_t)dab->window.width + column];
    }
    if (dab->stroke->brush.kind == TARN_BRUSH_ERASE)
        return 0;
    if (channel == dab->stroke->values)
        return 1;
    double offset_m[2];
    return dab->from_value[channel] + (float)along(dab, place_m, offset_m) *
                                          (dab->to_value[channel] - dab->from_value[channel]);
}

/* What the dab's level and the coarser ones should sum to, with NaN where it does not land. */
static float *find_wanted(const Dab *dab, TarnRect cells)
{
    TarnStroke *self = dab->stroke;
    size_t count = tarn_rect_count(cells);
    float *wanted = tarn_paint_read(self->paint, self->level, self->level, cells);
    for (size_t i = 0; i < count; i++) {
        double place_m[2];
        place_of(self->paint, self->level, cells, i, place_m);
        float pull = pull_at(dab, place_m, 0);
        for (int c = 0; c <= self->values; c++) {
            float *value = &wanted[(size_t)c * count + i];
            *value =
                pull > 0 ? *value * (1 - pull) + target_at(dab, cells, i, place_m, c) * pull : NAN;
        }
    }
    return wanted;
}

/* So that erasing comes to an end, and frees its tiles. */
static void drop_traces(float *cell, int channels)
{
    for (size_t c = 0; c < (size_t)channels; c++)
        if (fabsf(cell[c * TARN_TILE_AREA]) > 1e-4f)
            return;
    for (size_t c = 0; c < (size_t)channels; c++)
        cell[c * TARN_TILE_AREA] = 0;
}

/* A coarser cell fades only as far as all the ground that it reaches does. */
static void fade_level(const Dab *dab, int level)
{
    TarnStroke *self = dab->stroke;
    double margin_m = level < self->level ? 0
                                          : 2 * hypot(tarn_paint_cell_m(self->paint, level, 0),
                                                      tarn_paint_cell_m(self->paint, level, 1));
    g_autoptr(GArray) parts =
        tarn_paint_painted_among(self->paint, level, cells_under(dab, level, 0));
    for (guint k = 0; k < parts->len; k++) {
        TarnRect cells = g_array_index(parts, TarnRect, k);
        size_t count = may_touch(dab, level, cells) ? tarn_rect_count(cells) : 0;
        for (size_t i = 0; i < count; i++) {
            double place_m[2];
            place_of(self->paint, level, cells, i, place_m);
            float pull = pull_at(dab, place_m, margin_m);
            if (pull == 0)
                continue;
            float *cell = change(self->paint, level, cells, i);
            for (size_t c = 0; c <= (size_t)self->values; c++)
                cell[c * TARN_TILE_AREA] *= 1 - pull;
            drop_traces(cell, self->values + 1);
        }
    }
}

static void make_up(TarnStroke *self, TarnRect cells, const float *wanted)
{
    size_t count = tarn_rect_count(cells);
    g_autofree float *coarser = tarn_paint_read(self->paint, self->level + 1, self->level, cells);
    for (size_t i = 0; i < count; i++) {
        if (isnan(wanted[i]))
            continue;
        float *cell = change(self->paint, self->level, cells, i);
        for (size_t c = 0; c <= (size_t)self->values; c++)
            cell[c * TARN_TILE_AREA] = wanted[c * count + i] - coarser[c * count + i];
        drop_traces(cell, self->values + 1);
    }
}

static void draw_toward_target(Dab *dab, const GArray *parts)
{
    TarnStroke *self = dab->stroke;
    if (self->brush.kind == TARN_BRUSH_SMOOTH)
        find_smoothed(dab);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < parts->len; i++)
        g_ptr_array_add(wanted, find_wanted(dab, g_array_index(parts, TarnRect, i)));
    for (int level = 0; level < TARN_PAINT_LEVELS; level++)
        if (level != self->level)
            fade_level(dab, level);
    for (guint i = 0; i < parts->len; i++)
        make_up(self, g_array_index(parts, TarnRect, i), wanted->pdata[i]);
    g_clear_pointer(&dab->smoothed, g_free);
}

/* Strokes. */

static void apply(Dab *dab)
{
    TarnStroke *self = dab->stroke;
    g_autoptr(GArray) parts = tarn_cells_by_tile(cells_under(dab, self->level, 0));
    for (guint i = parts->len; i-- > 0;)
        if (!may_touch(dab, self->level, g_array_index(parts, TarnRect, i)))
            g_array_remove_index_fast(parts, i);
    TarnBrushKind kind = self->brush.kind;
    if (self->values == 1 &&
        (kind == TARN_BRUSH_RAISE || kind == TARN_BRUSH_LOWER || kind == TARN_BRUSH_NOISE))
        for (guint i = 0; i < parts->len; i++)
            add_to_cells(dab, g_array_index(parts, TarnRect, i));
    else if (parts->len)
        draw_toward_target(dab, parts);
}

static double size_at(const TarnBrush *brush, double pressure)
{
    return brush->size_m * (brush->pressure_sizes ? MAX(pressure, 0.15) : 1);
}

static Dab dab_at(TarnStroke *self, TarnTouch touch)
{
    const TarnBrush *brush = &self->brush;
    double angle = brush->scatters ? angle_of(self->dabs++) : brush->angle_deg * G_PI / 180;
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
    tarn_paint_result_at(self->paint, &self->beneath, to.place_m, dab.to_value);
    apply(&dab);
}

void tarn_stroke_move(TarnStroke *stroke, TarnTouch to)
{
    to.pressure = CLAMP(to.pressure, 0, 1);
    bool first = !stroke->begun;
    stroke->begun = true;
    if (first) {
        memcpy(stroke->start_m, to.place_m, sizeof stroke->start_m);
        tarn_paint_result_at(stroke->paint, &stroke->beneath, to.place_m, stroke->start_value);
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
        apply(&dab);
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
        apply(&dab);
}

/* A soft disc needs few cells. An edge, a picture or the ground's own detail needs more. */
static double cell_for(const TarnBrush *brush, const TarnBeneath *beneath)
{
    double cell_m = brush->size_m / (brush->image ? 96 : brush->falloff < 0.4 ? 48 : 24);
    if (brush->pressure_sizes)
        cell_m /= 2;
    if (brush->kind == TARN_BRUSH_NOISE)
        cell_m = MIN(cell_m, grain_m(brush) / 12);
    if (brush->kind == TARN_BRUSH_SMOOTH && beneath->planes[0])
        cell_m = MIN(cell_m, beneath->planes[0]->step_m[0]);
    cell_m = MAX(cell_m, brush->size_m / 128);
    return brush->detail_m > 0 ? CLAMP(brush->detail_m, brush->size_m / 256, brush->size_m / 8)
                               : cell_m;
}

TarnStroke *tarn_stroke_new(const TarnNode *painted, const TarnBrush *brush,
                            const TarnBeneath *beneath)
{
    TarnStroke *self = g_new(TarnStroke, 1);
    *self = (TarnStroke){tarn_node_ref(painted), tarn_paint_new(painted), *brush};
    if (beneath)
        self->beneath = *beneath;
    self->values = tarn_paint_channels(self->paint) - 1;
    self->brush.bounded |= self->values > 1;
    self->brush.size_m = MAX(brush->size_m, 0.01);
    self->brush.strength = CLAMP(brush->strength, 0, 1);
    self->brush.spacing = MAX(brush->spacing, 0.01);
    if (brush->kind == TARN_BRUSH_RAMP)
        self->brush.image = NULL;
    self->level = tarn_paint_level_for(self->paint, cell_for(&self->brush, &self->beneath));
    return self;
}

void tarn_stroke_free(TarnStroke *stroke)
{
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
}
