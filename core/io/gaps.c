/* Filling gaps by pull and push (Gortler et al. 1996), with some relaxation on each level. */
#include "core/io/raster.h"

#include <math.h>

static float *halve(const float *fine, TarnGrid grid, TarnGrid half)
{
    float *coarse = g_new0(float, tarn_grid_count(half));
    for (int y = 0; y < half.height; y++)
        for (int x = 0; x < half.width; x++) {
            double sum = 0;
            int count = 0;
            for (int k = 0; k < 4; k++) {
                size_t row = (size_t)MIN(2 * y + k / 2, grid.height - 1);
                float value =
                    fine[row * (size_t)grid.width + (size_t)MIN(2 * x + k % 2, grid.width - 1)];
                sum += isnan(value) ? 0 : value;
                count += !isnan(value);
            }
            coarse[(size_t)y * (size_t)half.width + (size_t)x] = count ? (float)(sum / count) : NAN;
        }
    return coarse;
}

static void relax(float *samples, TarnGrid grid, const GArray *gaps)
{
    enum { ROUNDS = 24 };
    size_t width = (size_t)grid.width;
    for (int round = 0; round < ROUNDS; round++)
        for (guint k = 0; k < gaps->len; k++) {
            size_t i = g_array_index(gaps, uint32_t, round % 2 ? k : gaps->len - 1 - k);
            size_t x = i % width;
            samples[i] = (samples[x > 0 ? i - 1 : i] + samples[x + 1 < width ? i + 1 : i] +
                          samples[i >= width ? i - width : i] +
                          samples[i + width < tarn_grid_count(grid) ? i + width : i]) /
                         4;
        }
}

bool tarn_fill_gaps(float *samples, TarnGrid grid)
{
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < tarn_grid_count(grid); i++)
        if (isnan(samples[i]))
            g_array_append_val(gaps, i);
    if (gaps->len == 0 || gaps->len == tarn_grid_count(grid))
        return gaps->len == 0;
    TarnGrid half = {(grid.width + 1) / 2, (grid.height + 1) / 2};
    g_autofree float *coarse = halve(samples, grid, half);
    tarn_fill_gaps(coarse, half);
    for (guint k = 0; k < gaps->len; k++) {
        size_t i = g_array_index(gaps, uint32_t, k);
        samples[i] =
            coarse[i / (size_t)grid.width / 2 * (size_t)half.width + i % (size_t)grid.width / 2];
    }
    relax(samples, grid, gaps);
    return true;
}
