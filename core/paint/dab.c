/* A dab either adds to its level, or draws the paint toward a target. The latter fades the other
 * levels where it lands, and leaves in its own whatever makes the sum come right. */
#include "core/paint/dab.h"

#include <math.h>

float stroke_beneath_at(const TarnBeneath *beneath, int channel, const double place_m[2],
                        float smoothing)
{
    const TarnGround *plane = beneath->planes[channel];
    double value = plane ? tarn_ground_at(plane, place_m[0], place_m[1]) : 0;
    if (beneath->blurred && smoothing != 0)
        value += smoothing * (tarn_ground_at(beneath->blurred, place_m[0], place_m[1]) - value);
    return (float)value;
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

double dab_random_angle(uint32_t bits)
{
    return mix_bits(bits) * (2 * G_PI / 4294967296.0);
}

double brush_grain_m(const TarnBrush *brush)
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
            double angle =
                dab_random_angle(mix_bits((uint32_t)column * 4 + octave) + (uint32_t)row);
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
        weight *= margin_m > 0
                      ? 0
                      : tarn_brush_profile(1 - 2 * noise_at(place_m, brush_grain_m(brush)), 1);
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
    double height = brush->kind == TARN_BRUSH_NOISE ? brush_grain_m(brush) / 3 : brush->size_m / 4;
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
            rise *= noise_at(place_m, brush_grain_m(&self->brush));
        if (total) {
            float now = total[i] +
                        stroke_beneath_at(&self->beneath, 0, place_m, 0) * (1 - total[count + i]);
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
    g_autofree float *smoothing =
        self->shadow ? tarn_paint_read(self->shadow->paint, 0, self->level, dab->window) : NULL;
    bool holds = self->brush.holds;
    for (int c = 0; c < self->values; c++) {
        float *value = dab->smoothed + (size_t)c * count;
        for (size_t i = 0; i < count; i++) {
            double place_m[2];
            place_of(self->paint, self->level, dab->window, i, place_m);
            float bare = 1 - coverage[i];
            result[i] = value[i] + bare * stroke_beneath_at(&self->beneath, c, place_m,
                                                            smoothing ? smoothing[count + i] : 0);
            value[i] = holds ? 0 : -bare * stroke_beneath_at(&self->beneath, c, place_m, 1);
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

void dab_apply(Dab *dab)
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
