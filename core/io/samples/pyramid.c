#include "core/io/samples/pyramid.h"

enum { TAPS = 4 };

typedef struct {
    int index[TAPS];
    float weight[TAPS];
} Taps;

/* A tent as wide as the coarser grid's step. */
static Taps halving_taps(int at, int fine_side, int coarse_side)
{
    double ratio = (fine_side - 1.0) / (coarse_side - 1);
    double middle = at * ratio;
    Taps taps;
    float total = 0;
    for (int k = 0; k < TAPS; k++) {
        int index = (int)middle - 1 + k;
        taps.index[k] = CLAMP(index, 0, fine_side - 1);
        bool edge = at == 0 || at == coarse_side - 1; /* which stays, so that a ramp does too */
        total += taps.weight[k] = (float)MAX(1 - fabs(index - middle) / (edge ? 1 : ratio), 0);
    }
    for (int k = 0; k < TAPS; k++)
        taps.weight[k] /= total;
    return taps;
}

/* Of differences, so that level ground stays exactly level. */
static float weigh(const float weight[TAPS], float a, float b, float c, float d)
{
    return b + (weight[0] * (a - b) + weight[2] * (c - b) + weight[3] * (d - b));
}

static void halve(const TarnSheet *fine, TarnSheet *coarse)
{
    TarnGrid from = tarn_sheet_grid(fine);
    TarnGrid to = tarn_sheet_grid(coarse);
    g_autofree Taps *across = g_new(Taps, (size_t)to.width);
    g_autofree float *line = g_new(float, (size_t)from.width);
    for (int x = 0; x < to.width; x++)
        across[x] = halving_taps(x, from.width, to.width);
    for (TarnRect band = {0}; tarn_next_band(tarn_grid_rect(to), &band);) {
        int top = halving_taps(band.y, from.height, to.height).index[0];
        int bottom = halving_taps(band.y + band.height - 1, from.height, to.height).index[TAPS - 1];
        g_autofree float *rows =
            tarn_sheet_get(fine, (TarnRect){0, top, from.width, bottom - top + 1});
        g_autofree float *result = g_new(float, tarn_rect_count(band));
        float *sample = result;
        for (int y = band.y; y < band.y + band.height; y++) {
            Taps down = halving_taps(y, from.height, to.height);
            const float *row[TAPS];
            for (int k = 0; k < TAPS; k++)
                row[k] = rows + (size_t)(down.index[k] - top) * (size_t)from.width;
            for (int x = 0; x < from.width; x++)
                line[x] = weigh(down.weight, row[0][x], row[1][x], row[2][x], row[3][x]);
            for (const Taps *taps = across; taps < across + to.width; taps++)
                *sample++ = weigh(taps->weight, line[taps->index[0]], line[taps->index[1]],
                                  line[taps->index[2]], line[taps->index[3]]);
        }
        tarn_sheet_put(coarse, band, result, (size_t)band.width);
    }
}

TarnPyramid *tarn_pyramid_new(TarnSheet *sheet, GError **error)
{
    g_autoptr(TarnPyramid) pyramid = g_new0(TarnPyramid, 1);
    pyramid->levels[pyramid->count++] = sheet;
    for (TarnGrid grid = tarn_sheet_grid(sheet); tarn_grid_longer(grid) > 3;) {
        grid = (TarnGrid){grid.width / 2 + 1, grid.height / 2 + 1};
        TarnSheet *coarse = tarn_sheet_new(grid, error);
        if (!coarse)
            return NULL;
        halve(pyramid->levels[pyramid->count - 1], coarse);
        pyramid->levels[pyramid->count++] = coarse;
    }
    return tarn_pyramid_check(pyramid, error) ? g_steal_pointer(&pyramid) : NULL;
}

void tarn_pyramid_free(TarnPyramid *pyramid)
{
    for (int i = 0; i < pyramid->count; i++)
        tarn_sheet_free(pyramid->levels[i]);
    g_free(pyramid);
}

size_t tarn_pyramid_weight(const TarnPyramid *pyramid)
{
    size_t weight = 0;
    for (int i = 0; i < pyramid->count; i++)
        weight += tarn_sheet_weight(pyramid->levels[i]);
    return weight;
}

bool tarn_pyramid_check(const TarnPyramid *pyramid, GError **error)
{
    for (int i = 0; i < pyramid->count; i++)
        if (!tarn_sheet_check(pyramid->levels[i], error))
            return false;
    return true;
}

/* The part of one level that some places need. It is read when the first of them asks. */
typedef struct {
    float *samples;
    TarnRect rect;
    int last[2];
    double scale[2];
} Patch;

typedef struct {
    const TarnPyramid *pyramid;
    TarnBox needed;
    Patch patches[TARN_MAX_LEVELS];
} Sampler;

static const Patch *patch_of(Sampler *self, int level)
{
    Patch *patch = &self->patches[level];
    if (patch->samples)
        return patch;
    TarnGrid grid = tarn_sheet_grid(self->pyramid->levels[level]);
    TarnGrid finest = tarn_sheet_grid(self->pyramid->levels[0]);
    int low[2];
    int high[2];
    for (int axis = 0; axis < 2; axis++) {
        patch->last[axis] = tarn_grid_side(grid, axis) - 1;
        patch->scale[axis] = patch->last[axis] / (tarn_grid_side(finest, axis) - 1.0);
        low[axis] = (int)(self->needed.low[axis] * patch->scale[axis]);
        high[axis] = (int)(self->needed.high[axis] * patch->scale[axis]);
    }
    patch->rect = tarn_rect_grow(
        (TarnRect){low[0], low[1], high[0] - low[0] + 1, high[1] - low[1] + 1}, 3, 3, grid);
    patch->samples = tarn_sheet_get(self->pyramid->levels[level], patch->rect);
    return patch;
}

/* Catmull and Rom's, where the slope goes on past the edge. */
static Taps sampling_taps(double place, int last, int first, bool cubic)
{
    static const double rounding = 1e-5; /* of a place that is meant to be on a sample */
    int index = MIN((int)(place + rounding), last);
    float t = place - index < rounding ? 0 : (float)(place - index);
    Taps taps = {{MAX(index - 1, 0) - first, index - first, MIN(index + 1, last) - first,
                  MIN(index + 2, last) - first},
                 {0, 0, t, 0}};
    if (!cubic)
        return taps;
    float before = -0.5f * t * (1 - t) * (1 - t);
    float after = -0.5f * t * t * (1 - t);
    taps.weight[0] = before;
    taps.weight[3] = index + 2 > last ? 0 : after;
    taps.weight[2] = t * (0.5f + t * (2 - 1.5f * t)) - (index == 0 ? before : 0) +
                     (index + 2 > last ? 2 * after : 0);
    return taps;
}

static float sample_level(Sampler *self, int level, const double place[2], bool cubic)
{
    const Patch *patch = patch_of(self, level);
    Taps x = sampling_taps(place[0] * patch->scale[0], patch->last[0], patch->rect.x, cubic);
    Taps y = sampling_taps(place[1] * patch->scale[1], patch->last[1], patch->rect.y, cubic);
    float rows[TAPS];
    for (int k = 0; k < TAPS; k++) {
        const float *row = patch->samples + (size_t)y.index[k] * (size_t)patch->rect.width;
        rows[k] =
            weigh(x.weight, row[x.index[0]], row[x.index[1]], row[x.index[2]], row[x.index[3]]);
    }
    return weigh(y.weight, rows[0], rows[1], rows[2], rows[3]);
}

static float sample(Sampler *self, const TarnSampling *how, const double place[2])
{
    double held[2];
    for (int axis = 0; axis < 2; axis++)
        held[axis] = CLAMP(place[axis], how->kept.low[axis], how->kept.high[axis]);
    int coarsest = self->pyramid->count - 1;
    int finest = MIN(how->level, coarsest);
    double beyond =
        (place[0] - held[0]) * (place[0] - held[0]) + (place[1] - held[1]) * (place[1] - held[1]);
    if (beyond <= 1)
        return sample_level(self, finest, held, how->cubic);
    double level = CLAMP(log2(beyond) / 2, finest, coarsest);
    float finer = sample_level(self, (int)level, held, how->cubic);
    float coarser = sample_level(self, MIN((int)level + 1, coarsest), held, how->cubic);
    return finer + (coarser - finer) * (float)(level - floor(level));
}

void tarn_pyramid_sample(const TarnPyramid *pyramid, const TarnSampling *how,
                         const double (*places)[2], size_t count, float *values)
{
    Sampler self = {pyramid, TARN_NO_BOX};
    for (size_t i = 0; i < count; i++)
        self.needed = tarn_box_union(self.needed, tarn_box_around(places[i][0], places[i][1], 0));
    for (int axis = 0; axis < 2; axis++) {
        self.needed.low[axis] =
            CLAMP(self.needed.low[axis], how->kept.low[axis], how->kept.high[axis]);
        self.needed.high[axis] =
            CLAMP(self.needed.high[axis], how->kept.low[axis], how->kept.high[axis]);
    }
    for (size_t i = 0; i < count; i++)
        values[i] = sample(&self, how, places[i]);
    for (int level = 0; level < pyramid->count; level++)
        g_free(self.patches[level].samples);
}
