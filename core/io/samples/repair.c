#include "core/io/samples/repair.h"

#include <math.h>
#include <string.h>

static void put_middle(TarnSheet *sheet, TarnRect tile, TarnRect grown, const float *samples)
{
    size_t stride = (size_t)grown.width;
    tarn_sheet_put(sheet, tile,
                   samples + (size_t)(tile.y - grown.y) * stride + (size_t)(tile.x - grown.x),
                   stride);
}

/* Gaps: pull and push (Gortler et al. 1996), with some relaxation on each level. */

/* Returns whether the coarse sheet still has gaps. */
static bool pull(const TarnSheet *sheet, TarnSheet *coarse)
{
    TarnGrid grid = tarn_sheet_grid(sheet);
    bool gaps = false;
    for (TarnRect band = {0}; tarn_next_band(tarn_grid_rect(tarn_sheet_grid(coarse)), &band);) {
        int rows = MIN(2 * band.height, grid.height - 2 * band.y);
        g_autofree float *fine = tarn_sheet_get(sheet, (TarnRect){0, 2 * band.y, grid.width, rows});
        g_autofree float *means = g_new(float, tarn_rect_count(band));
        float *mean = means;
        for (int y = 0; y < band.height; y++)
            for (int x = 0; x < band.width; x++) {
                double sum = 0;
                int count = 0;
                for (int k = 0; k < 4; k++) {
                    size_t row = (size_t)MIN(2 * y + k / 2, rows - 1);
                    float value =
                        fine[row * (size_t)grid.width + (size_t)MIN(2 * x + k % 2, grid.width - 1)];
                    sum += isnan(value) ? 0 : value;
                    count += !isnan(value);
                }
                *mean++ = count ? (float)(sum / count) : NAN;
                gaps |= !count;
            }
        tarn_sheet_put(coarse, band, means, (size_t)band.width);
    }
    return gaps;
}

static void relax(float *samples, TarnRect rect, const GArray *gaps)
{
    enum { ROUNDS = 24 };
    guint width = (guint)MAX(rect.width, 1);
    size_t count = tarn_rect_count(rect);
    for (int round = 0; round < ROUNDS; round++)
        for (guint k = 0; k < gaps->len; k++) {
            guint i = g_array_index(gaps, guint, round % 2 ? k : gaps->len - 1 - k);
            guint x = i % width;
            samples[i] =
                (samples[x > 0 ? i - 1 : i] + samples[x + 1 < width ? i + 1 : i] +
                 samples[i >= width ? i - width : i] + samples[i + width < count ? i + width : i]) /
                4;
        }
}

/* What earlier tiles filled counts as data, so no seam shows. */
static void push(const TarnSheet *coarse, TarnSheet *sheet, TarnRect tile)
{
    enum { HALO = 32 };
    TarnRect rect = tarn_rect_grow(tile, HALO, HALO, tarn_sheet_grid(sheet));
    g_autofree float *samples = tarn_sheet_get(sheet, rect);
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < tarn_rect_count(rect); i++)
        if (isnan(samples[i]))
            g_array_append_val(gaps, i);
    if (!gaps->len)
        return;
    TarnRect half = {rect.x / 2, rect.y / 2, (rect.width + 1) / 2, (rect.height + 1) / 2};
    g_autofree float *means = tarn_sheet_get(coarse, half);
    for (guint k = 0; k < gaps->len; k++) {
        guint i = g_array_index(gaps, guint, k);
        samples[i] =
            means[i / (guint)rect.width / 2 * (guint)half.width + i % (guint)rect.width / 2];
    }
    relax(samples, rect, gaps);
    put_middle(sheet, tile, rect, samples);
}

bool tarn_fill_gaps(TarnSheet *sheet, GError **error)
{
    static const TarnGrid tile = {1024, 1024};
    TarnGrid grid = tarn_sheet_grid(sheet);
    if (tarn_grid_count(grid) == 1)
        return true;
    g_autoptr(TarnSheet) coarse =
        tarn_sheet_new((TarnGrid){(grid.width + 1) / 2, (grid.height + 1) / 2}, error);
    if (!coarse || (pull(sheet, coarse) && !tarn_fill_gaps(coarse, error)))
        return false;
    for (size_t i = 0; i < tarn_rect_tile_count(tarn_grid_rect(grid), tile); i++)
        push(coarse, sheet, tarn_rect_tile(tarn_grid_rect(grid), tile, i));
    return tarn_sheet_check(coarse, error);
}

/* Steps. */

/* Writes its result transposed. Near the ends the box narrows, so that a ramp stays one. */
static void blur_rows(const float *from, float *to, int width, int height, int radius)
{
    g_autofree double *sums = g_new(double, (size_t)width + 1);
    sums[0] = 0;
    for (size_t y = 0; y < (size_t)height; y++) {
        for (size_t x = 0; x < (size_t)width; x++)
            sums[x + 1] = sums[x] + from[y * (size_t)width + x];
        for (int x = 0; x < width; x++) {
            int reach = MIN(radius, MIN(x, width - 1 - x));
            to[(size_t)x * (size_t)height + y] =
                (float)((sums[x + reach + 1] - sums[x - reach]) / (2 * reach + 1));
        }
    }
}

static void blur(float *samples, TarnRect rect, int radius)
{
    g_autofree float *turned = g_new(float, tarn_rect_count(rect));
    blur_rows(samples, turned, rect.width, rect.height, radius);
    blur_rows(turned, samples, rect.height, rect.width, radius);
}

/* Takes ever wider blurs, each only where it stays within half a step of the file all around. So
 * wide terraces become slopes, and rough ground keeps its detail. */
static float *smooth_tile(const float *stepped, TarnRect rect, float step, int widest)
{
    static const float strictness = 40; /* a mean excess of a step over this rejects a blur */
    size_t count = tarn_rect_count(rect);
    float *smooth = g_memdup2(stepped, count * sizeof(float));
    g_autofree float *blurred = g_new(float, count);
    g_autofree float *excess = g_new(float, count);
    for (int radius = 1; radius <= widest; radius *= 2) {
        memcpy(blurred, smooth, count * sizeof(float));
        blur(blurred, rect, radius);
        for (size_t i = 0; i < count; i++)
            excess[i] = MAX(fabsf(blurred[i] - stepped[i]) / step - 0.5f, 0);
        blur(excess, rect, radius);
        for (size_t i = 0; i < count; i++) {
            float held = CLAMP(blurred[i], stepped[i] - step / 2, stepped[i] + step / 2);
            smooth[i] += (held - smooth[i]) / (1 + powf(strictness * excess[i], 2));
        }
    }
    return smooth;
}

TarnSheet *tarn_smooth_steps(const TarnSheet *sheet, float step, GError **error)
{
    enum { WIDEST = 16, HALO = 4 * WIDEST };
    static const TarnGrid size = {768, 768};
    TarnGrid grid = tarn_sheet_grid(sheet);
    TarnSheet *result = tarn_sheet_new(grid, error);
    for (size_t i = 0; result && i < tarn_rect_tile_count(tarn_grid_rect(grid), size); i++) {
        TarnRect tile = tarn_rect_tile(tarn_grid_rect(grid), size, i);
        TarnRect rect = tarn_rect_grow(tile, HALO, HALO, grid);
        g_autofree float *stepped = tarn_sheet_get(sheet, rect);
        g_autofree float *smooth = smooth_tile(stepped, rect, step, WIDEST);
        put_middle(result, tile, rect, smooth);
    }
    return result;
}
