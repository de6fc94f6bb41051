#include "core/finish/detail.h"

#include "core/mesh/colour.h"

enum { SIDE = TARN_DETAIL_SIDE, COUNT = SIDE * SIDE, RANKS = 4096 };

/* A byte holds no more than twice the mean, so clipping it has to be made up for. */
static void neutralise(TarnDetail *detail, int c)
{
    float(*texels)[4] = detail->source->texels;
    float lift = 1e-3f; /* so that an empty channel is neutral too */
    double scale = 0.5;
    for (int round = 0; round < 8; round++) {
        double sum = 0;
        for (int i = 0; i < COUNT; i++)
            sum += MIN((texels[i][c] + lift) * scale, 1);
        scale *= 0.5 * COUNT / sum;
    }
    for (int i = 0; i < COUNT; i++)
        detail->tone[i][c] = tarn_unit_to_byte((texels[i][c] + lift) * scale);
}

static void rank_heights(TarnDetail *detail)
{
    float(*texels)[4] = detail->source->texels;
    float low = INFINITY;
    float high = -INFINITY;
    double sum = 0;
    for (int i = 0; i < COUNT; i++) {
        low = MIN(low, texels[i][3]);
        high = MAX(high, texels[i][3]);
        sum += texels[i][3];
    }
    float range = MAX(high - low, 1e-4f);
    g_autofree int *below = g_new0(int, RANKS + 2);
    for (int i = 0; i < COUNT; i++)
        below[(int)((texels[i][3] - low) / range * RANKS) + 1]++;
    for (int i = 0; i <= RANKS; i++)
        below[i + 1] += below[i];
    for (int i = 0; i < COUNT; i++) {
        float height = (texels[i][3] - low) / range;
        int bin = (int)(height * RANKS);
        detail->tone[i][3] = tarn_unit_to_byte((below[bin] + below[bin + 1]) / (2.0 * COUNT));
        detail->relief[i][2] = tarn_unit_to_byte(height);
        texels[i][3] = (float)(texels[i][3] - sum / COUNT) / range;
    }
}

static void find_slopes(TarnDetail *detail)
{
    for (int i = 0; i < COUNT; i++) {
        int x = i % SIDE;
        int y = i / SIDE;
        for (int axis = 0; axis < 2; axis++) {
            float rise = tarn_swatch_at(detail->source, x + !axis, y + axis)[3] -
                         tarn_swatch_at(detail->source, x - !axis, y - axis)[3];
            detail->relief[i][axis] =
                tarn_unit_to_byte(128.0 / 255 + rise * SIDE / 2 / TARN_DETAIL_SLOPES);
        }
        detail->relief[i][3] = tarn_unit_to_byte(
            0.5 + 0.5 * tarn_tiling_noise((float)x / SIDE, (float)y / SIDE, 7, 99));
    }
}

static void free_detail(void *detail)
{
    tarn_swatch_free(((TarnDetail *)detail)->source);
    g_free(detail);
}

TarnResource *tarn_detail_new(TarnSwatch *source)
{
    g_assert(source->side == SIDE);
    TarnDetail *detail = g_new(TarnDetail, 1);
    size_t bytes = COUNT * sizeof *source->texels;
    detail->source = source;
    for (int c = 0; c < 3; c++)
        neutralise(detail, c);
    rank_heights(detail);
    find_slopes(detail);
    return tarn_resource_new(tarn_key_add((TarnKey){0}, source->texels, bytes), detail,
                             sizeof *detail + bytes, free_detail);
}
