/* What shaders/masks/slope.comp computes, which takes a software device four times as long. */
#include "nodes/masks/steepness.h"

#include "core/base/parallel.h"
#include "nodes/processor.h"

#include <math.h>
#include <string.h>

enum { LANES = 4, ROWS_OF_A_TASK = 16, BAND_SAMPLES = 1 << 18 };

typedef float Floats __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t Truths __attribute__((vector_size(LANES * sizeof(float))));

typedef struct {
    TarnGrid grid;
    float step_m[2];
    float low, high, softness;
    bool invert;
    TarnRect rect, read;
    const float *terrain; /* over read */
    size_t stride;        /* of the results, in whole lanes */
    float *mask, *degrees;
} Band;

static Floats all(float value)
{
    return (Floats){0} + value;
}

static Floats pick(Truths first, Floats a, Floats b)
{
    return (Floats)((first & (Truths)a) | (~first & (Truths)b));
}

static Floats load(const float *samples)
{
    Floats lanes;
    memcpy(&lanes, samples, sizeof lanes);
    return lanes;
}

/* The angle whose tangent has this square. Beyond 22.5° from level or upright it is measured from
 * 45°, so that a short series suffices. */
static Floats angle_deg(Floats square)
{
    Floats t = {sqrtf(square[0]), sqrtf(square[1]), sqrtf(square[2]), sqrtf(square[3])};
    Truths gentle = t < 0.41421356f;
    Truths steep = t > 2.41421356f;
    Floats x =
        pick(gentle, t, pick(steep, all(-1), t - 1)) / pick(gentle, all(1), pick(steep, t, t + 1));
    Floats s = x * x;
    Floats tail = (1.0f / 9 - s * (1.0f / 11)) + s * s * (1.0f / 13 - s * (1.0f / 15));
    Floats series =
        (1 - s * (1.0f / 3)) + s * s * (1.0f / 5 - s * (1.0f / 7)) + s * s * (s * s) * tail;
    return pick(gentle, all(0), pick(steep, all(90), all(45))) + (float)(180 / G_PI) * x * series;
}

static Floats soft_edge(Floats inside_by, float softness)
{
    if (softness <= 0)
        return pick(inside_by >= 0, all(1), all(0));
    Floats t = inside_by * (1 / softness) + 0.5f;
    t = pick(t > 1, all(1), pick(t > 0, t, all(0)));
    return t * t * (3 - 2 * t);
}

/* From one sample west of the band to one east of its last lane, with the world's edge repeated. */
static void pad_row(const Band *band, int y, float *padded)
{
    TarnRect read = band->read;
    const float *row =
        band->terrain + (size_t)(CLAMP(y, 0, band->grid.height - 1) - read.y) * (size_t)read.width;
    size_t first = read.x == band->rect.x;
    padded[0] = row[0];
    memcpy(padded + first, row, (size_t)read.width * sizeof *row);
    for (size_t i = first + (size_t)read.width; i < band->stride + 2; i++)
        padded[i] = row[read.width - 1];
}

static float per_span(const Band *band, int axis, int at)
{
    int span = MIN(at + 1, tarn_grid_side(band->grid, axis) - 1) - MAX(at - 1, 0);
    return 1 / (4 * (float)MAX(span, 1) * band->step_m[axis]);
}

static void measure_rows(size_t task, void *data)
{
    const Band band = *(const Band *)data;
    size_t length = band.stride + 2;
    g_autofree float *rows = g_new(float, 4 * length);
    float *per_east = rows + 3 * length;
    for (size_t x = 0; x < band.stride; x++)
        per_east[x] = per_span(&band, 0, band.rect.x + (int)x);
    int first = (int)task * ROWS_OF_A_TASK;
    for (int y = first; y < MIN(first + ROWS_OF_A_TASK, band.rect.height); y++) {
        for (int i = 0; i < 3; i++)
            pad_row(&band, band.rect.y + y + i - 1, rows + (size_t)i * length);
        float per_north = per_span(&band, 1, band.rect.y + y);
        for (size_t x = 0; x < band.stride; x += LANES) {
            const float *above = rows + x;
            const float *row = above + length;
            const float *below = row + length;
            Floats rising = load(above + 2) - load(below);
            Floats falling = load(below + 2) - load(above);
            Floats east = (rising + falling + 2 * (load(row + 2) - load(row))) * load(per_east + x);
            Floats north = (rising - falling + 2 * (load(above + 1) - load(below + 1))) * per_north;
            Floats angle = angle_deg(east * east + north * north);
            Floats mask = soft_edge(angle - band.low, band.softness) *
                          soft_edge(band.high - angle, band.softness);
            mask = band.invert ? 1 - mask : mask;
            memcpy(band.mask + (size_t)y * band.stride + x, &mask, sizeof mask);
            memcpy(band.degrees + (size_t)y * band.stride + x, &angle, sizeof angle);
        }
    }
}

static void run_on_processor(TarnRun *run)
{
    double low = tarn_node_number(run->node, "low_deg");
    double high = tarn_node_number(run->node, "high_deg");
    Band band = {run->grid,
                 {(float)tarn_world_step_m(run->world, run->grid, 0),
                  (float)tarn_world_step_m(run->world, run->grid, 1)},
                 (float)(low > 0 ? low : -1e3),
                 (float)(high < 90 ? high : 1e3),
                 (float)tarn_node_number(run->node, "softness_deg"),
                 tarn_node_number(run->node, "invert") != 0,
                 .stride = (size_t)(run->rect.width + LANES - 1) / LANES * LANES};
    TarnGrid size = {run->rect.width, MIN(MAX(BAND_SAMPLES / run->rect.width, 2 * ROWS_OF_A_TASK),
                                          run->rect.height)};
    g_autofree float *mask = band.mask = g_new(float, band.stride *(size_t)size.height);
    g_autofree float *degrees = band.degrees = g_new(float, band.stride *(size_t)size.height);
    for (size_t i = 0; i < tarn_rect_tile_count(run->rect, size); i++) {
        band.rect = tarn_rect_tile(run->rect, size, i);
        band.read = tarn_rect_grow(band.rect, 1, 1, run->grid);
        g_autofree float *terrain = tarn_run_read(run, run->inputs[0], band.read);
        if (!(band.terrain = terrain))
            return;
        tarn_parallel_for((size_t)(band.rect.height + ROWS_OF_A_TASK - 1) / ROWS_OF_A_TASK,
                          measure_rows, &band, NULL, NULL);
        tarn_run_write(run, run->outputs[0], band.rect, mask, band.stride);
        tarn_run_write(run, run->outputs[1], band.rect, degrees, band.stride);
    }
}

void tarn_run_steepness(TarnRun *run)
{
    if (tarn_run_prefers_processor(run))
        run_on_processor(run);
    else
        tarn_run_pass(run, &(TarnPass){"masks/slope",
                                       run->rect,
                                       {run->inputs[0], run->outputs[0], run->outputs[1]},
                                       .cost = 3});
}
