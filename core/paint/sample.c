/* Reading paint between its cells. A sample depends on its place alone, so tiles equal the whole.
 */
#include "core/paint/tiles.h"

#include <math.h>
#include <string.h>

/* Evenly spaced places along one axis: the i-th lies at (first + i * direction) * step_m. */
typedef struct {
    double first, step_m;
    int direction, count;
} Ruler;

/* A place among a level's cells. */
typedef struct {
    int cell;
    float beyond;
} Tap;

static Tap tap_at(const Ruler *ruler, int i, double cell_m)
{
    static const double hair = 1e-6; /* lets a frozen result be read back exactly */
    double at = (ruler->first + i * ruler->direction) * ruler->step_m / cell_m;
    at = CLAMP(at, 0, MOST_CELLS - 4);
    double cell = floor(at + hair);
    return (Tap){(int)cell, at - cell < hair ? 0 : (float)(at - cell)};
}

/* Catmull-Rom, held between b and c so that a mask stays in its range and bare ground stays bare.
 */
static inline float between(float a, float b, float c, float d, float t)
{
    float value =
        b + 0.5f * t *
                (c - a + t * (2 * (a - b) + 3 * (c - b) + (c - d) + t * (3 * (b - c) + (d - a))));
    return b < c ? CLAMP(value, b, c) : CLAMP(value, c, b);
}

/* One level as some rulers see it, with the last four rows of cells that were read along x. */
typedef struct {
    TarnPaint *paint;
    int level;
    Tap *taps[2];
    int first[2], end[2]; /* of the places that its paint may reach */
    float *rows;
    int held[4];
} Reading;

static const float *read_row(Reading *self, int y)
{
    int channels = self->paint->channels;
    float *row = self->rows + (size_t)(y % 4) * (size_t)(self->end[0] * channels);
    for (int i = self->first[0]; i < self->end[0] && self->held[y % 4] != y; i++) {
        Tap tap = self->taps[0][i];
        const float *b = paint_cell(self->paint, self->level, tap.cell, y);
        const float *cells[] = {b, b, b, b};
        int within = tap.cell % TARN_TILE_CELLS;
        for (int k = -1; k <= 2 && tap.beyond > 0; k++)
            cells[k + 1] = within + k >= 0 && within + k < TARN_TILE_CELLS
                               ? b + k
                               : paint_cell(self->paint, self->level, MAX(tap.cell + k, 0), y);
        for (int c = 0, at = 0; c < channels; c++, at += TARN_TILE_AREA)
            row[c * self->end[0] + i] =
                between(cells[0][at], cells[1][at], cells[2][at], cells[3][at], tap.beyond);
    }
    self->held[y % 4] = y;
    return row;
}

static void add_rows(Reading *self, const Ruler rulers[2], float *planes)
{
    size_t width = (size_t)rulers[0].count;
    for (int j = self->first[1]; j < self->end[1]; j++) {
        Tap tap = self->taps[1][j];
        const float *rows[4];
        for (int k = 0; k < 4; k++)
            rows[k] = read_row(self, tap.beyond > 0 ? MAX(tap.cell + k - 1, 0) : tap.cell);
        for (int c = 0; c < self->paint->channels; c++) {
            float *sums = planes + ((size_t)c * (size_t)rulers[1].count + (size_t)j) * width;
            for (int i = self->first[0], at = c * self->end[0] + i; i < self->end[0]; i++, at++)
                sums[i] += between(rows[0][at], rows[1][at], rows[2][at], rows[3][at], tap.beyond);
        }
    }
}

/* The bounds of the level's paint among the cells that the rulers read; or empty. */
static TarnRect painted_bounds(const TarnPaint *paint, int level, const Ruler rulers[2])
{
    int low[2];
    int count[2];
    for (int axis = 0; axis < 2; axis++) {
        double cell_m = tarn_paint_cell_m(paint, level, axis);
        int from = tap_at(&rulers[axis], 0, cell_m).cell;
        int to = tap_at(&rulers[axis], rulers[axis].count - 1, cell_m).cell;
        low[axis] = MIN(from, to);
        count[axis] = abs(to - from) + 2;
    }
    g_autoptr(GArray) parts =
        tarn_paint_painted_among(paint, level, (TarnRect){low[0], low[1], count[0], count[1]});
    TarnRect bounds = parts->len ? g_array_index(parts, TarnRect, 0) : (TarnRect){0};
    for (guint i = 1; i < parts->len; i++)
        bounds = tarn_rect_union(bounds, g_array_index(parts, TarnRect, i));
    return bounds;
}

static void add_level(TarnPaint *paint, int level, TarnRect bounds, const Ruler rulers[2],
                      float *planes)
{
    g_autofree Tap *taps = g_new(Tap, (size_t)rulers[0].count + (size_t)rulers[1].count);
    g_autofree float *rows = g_new0(float, 4 * (size_t)rulers[0].count * (size_t)paint->channels);
    Reading self = {
        paint, level, {taps, taps + rulers[0].count}, .rows = rows, .held = {-1, -1, -1, -1}};
    for (int axis = 0; axis < 2; axis++) {
        double cell_m = tarn_paint_cell_m(paint, level, axis);
        int low = axis ? bounds.y : bounds.x;
        int end = low + (axis ? bounds.height : bounds.width);
        for (int i = 0; i < rulers[axis].count; i++) {
            Tap tap = self.taps[axis][i] = tap_at(&rulers[axis], i, cell_m);
            if (tap.cell + 1 < low || tap.cell >= end)
                continue;
            self.first[axis] = self.end[axis] ? self.first[axis] : i;
            self.end[axis] = i + 1;
        }
    }
    add_rows(&self, rulers, planes);
}

static bool sample(TarnPaint *paint, int lowest, const Ruler rulers[2], float *planes)
{
    bool any = false;
    for (int level = TARN_PAINT_LEVELS - 1; level >= lowest; level--) {
        TarnRect bounds = painted_bounds(paint, level, rulers);
        if (tarn_rect_is_empty(bounds))
            continue;
        if (!any)
            memset(planes, 0,
                   (size_t)rulers[0].count * (size_t)rulers[1].count * (size_t)paint->channels *
                       sizeof *planes);
        any = true;
        add_level(paint, level, bounds, rulers, planes);
    }
    return any;
}

bool tarn_paint_rasterise(TarnPaint *paint, const TarnWorld *world, TarnGrid grid, TarnRect rect,
                          float *planes)
{
    return sample(
        paint, 0,
        (Ruler[]){{rect.x, tarn_world_step_m(world, grid, 0), 1, rect.width},
                  {grid.height - 1 - rect.y, tarn_world_step_m(world, grid, 1), -1, rect.height}},
        planes);
}

void tarn_paint_at(TarnPaint *paint, const double place_m[2], float *channels)
{
    memset(channels, 0, (size_t)paint->channels * sizeof *channels);
    sample(paint, 0, (Ruler[]){{place_m[0], 1, 1, 1}, {place_m[1], 1, 1, 1}}, channels);
}

float *tarn_paint_read(TarnPaint *paint, int lowest, int level, TarnRect cells)
{
    float *planes = g_new0(float, tarn_rect_count(cells) * (size_t)paint->channels);
    sample(paint, lowest,
           (Ruler[]){{cells.x, tarn_paint_cell_m(paint, level, 0), 1, cells.width},
                     {cells.y, tarn_paint_cell_m(paint, level, 1), 1, cells.height}},
           planes);
    return planes;
}
