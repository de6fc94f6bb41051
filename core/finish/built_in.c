/* Rock, grass, sand, soil and snow, drawn from noise that tiles. Colours are relative. */
#include "core/finish/detail.h"

#include <math.h>

enum { SIDE = TARN_DETAIL_SIDE };

static uint32_t hash(int x, int y, uint32_t seed)
{
    uint32_t bits = ((uint32_t)x * 0x9e3779b1U) ^ ((uint32_t)y * 0x85ebca77U + seed * 0xc2b2ae3dU);
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    bits = (bits ^ bits >> 12) * 0x297a2d39U;
    return bits ^ bits >> 15;
}

/* One of a hash's four bytes, from -1 to 1. */
static float part(uint32_t bits, int which)
{
    return (float)(bits >> 8 * which & 255) / 127.5f - 1;
}

static float smooth(float from, float to, float x)
{
    float t = CLAMP((x - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

float tarn_tiling_noise(float u, float v, int cells, uint32_t seed)
{
    float x = (u + 1) * (float)cells;
    float y = (v + 1) * (float)cells;
    int column = (int)x;
    int row = (int)y;
    x -= (float)column;
    y -= (float)row;
    const int columns[] = {column % cells, (column + 1) % cells};
    const int rows[] = {row % cells, (row + 1) % cells};
    const float across[] = {smooth(1, 0, fabsf(x)), smooth(1, 0, fabsf(x - 1))};
    const float down[] = {smooth(1, 0, fabsf(y)), smooth(1, 0, fabsf(y - 1))};
    float sum = 0;
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++) {
        uint32_t bits = hash(columns[k & 1], rows[k >> 1], seed);
        sum += across[k & 1] * down[k >> 1] *
               (part(bits, 0) * (x - (float)(k & 1)) + part(bits, 1) * (y - (float)(k >> 1)));
    }
    return 1.6f * sum;
}

static float fractal(float u, float v, int cells, int octaves, float gain, uint32_t seed)
{
    float sum = 0;
    float weight = 1;
    for (int i = 0; i < octaves; i++) {
        sum += weight * tarn_tiling_noise(u, v, cells << i, seed + (uint32_t)i);
        weight *= gain;
    }
    return sum;
}

typedef struct {
    float nearest, gap; /* how far its middle is, and how much further the next one's */
    float offset[2];
    uint32_t bits;
} Cell;

static Cell find_cell(float u, float v, int columns, int rows, uint32_t seed)
{
    float x = (u + 2) * (float)columns;
    float y = (v + 2) * (float)rows;
    Cell cell = {9};
    float next = 9;
    for (int k = 0; k < 9; k++) {
        int column = (int)x + k % 3 - 1;
        int row = (int)y + k / 3 - 1;
        uint32_t bits = hash(column % columns, row % rows, seed);
        float dx = x - (float)column - 0.5f - 0.45f * part(bits, 0);
        float dy = y - (float)row - 0.5f - 0.45f * part(bits, 1);
        float away = sqrtf(dx * dx + dy * dy);
        next = MIN(next, MAX(away, cell.nearest));
        if (away < cell.nearest)
            cell = (Cell){away, 0, {dx, dy}, hash((int)bits, 0, seed)};
    }
    cell.gap = next - cell.nearest;
    return cell;
}

static void put(float texel[4], float lightness, float warmth, float height)
{
    lightness = MAX(lightness, 0.05f);
    texel[0] = lightness * (1 + warmth);
    texel[1] = lightness;
    texel[2] = lightness * (1 - warmth);
    texel[3] = height;
}

/* A tilted face that rounds off toward its neighbours. */
static float block(Cell cell, float bevel)
{
    return smooth(0, bevel, cell.gap) *
           (1 + 0.5f * part(cell.bits, 0) +
            0.7f * (cell.offset[0] * part(cell.bits, 1) + cell.offset[1] * part(cell.bits, 2)));
}

static void draw_rock(float u, float v, float speck, float texel[4])
{
    float rough = fractal(u, v, 6, 6, 0.56f, 1);
    float east = u + 0.02f * fractal(u, v, 4, 4, 0.5f, 11);
    float north = v + 0.014f * rough;
    Cell slab = find_cell(east, north, 3, 6, 21);
    Cell chip = find_cell(east + 0.1f * part(slab.bits, 3), north, 9, 21, 22);
    float open = smooth(-0.35f, 0.35f, tarn_tiling_noise(u, v, 5, 23)); /* cracks come and go */
    float crack =
        open * smooth(0.05f, 0, slab.gap) + 0.5f * (1 - open) * smooth(0.09f, 0, chip.gap);
    put(texel,
        (1 + 0.18f * part(slab.bits, 3) + 0.1f * part(chip.bits, 3) + 0.2f * rough +
         0.12f * speck) *
            (1 - 0.65f * crack) * (1 - 0.35f * open * smooth(0.35f, 0, slab.gap)),
        0.04f * part(slab.bits, 2) + 0.06f * rough,
        (0.35f + 0.4f * open) * block(slab, 0.3f) + 0.13f * block(chip, 0.3f) + 0.3f * rough);
}

static void draw_turf(float u, float v, float speck, float texel[4])
{
    float clumps = fractal(u, v, 5, 3, 0.7f, 31);
    put(texel, 0.6f + 0.15f * clumps + 0.1f * speck, 0.08f * tarn_tiling_noise(u, v, 4, 35),
        0.6f * clumps);
}

static void draw_blades(TarnSwatch *swatch)
{
    enum { BLADES = 22000, LENGTH = 18 };
    for (int i = 0; i < BLADES; i++) {
        uint32_t place = hash(i, 0, 41);
        uint32_t bits = hash(i, 1, 41);
        float u = (float)(place & 0xffff) / 65536;
        float v = (float)(place >> 16) / 65536;
        float clump = fractal(u, v, 5, 3, 0.7f, 31);
        float dry = tarn_tiling_noise(u, v, 4, 35) + 0.6f * part(bits, 3);
        for (int k = 0; k < LENGTH; k++) {
            float along = (float)k / LENGTH;
            float *texel = tarn_swatch_at(
                swatch, (int)((u + 1) * SIDE + (float)k * (part(bits, 0) + 0.3f * along)),
                (int)((v + 1) * SIDE + (float)k * part(bits, 1)));
            float height = 0.6f * clump + 0.5f * along;
            if (height > texel[3])
                put(texel, 0.75f + 0.6f * along + 0.25f * part(bits, 2) + 0.2f * clump, 0.11f * dry,
                    height);
        }
    }
}

static void draw_sand(float u, float v, float speck, float texel[4])
{
    float drift = fractal(u, v, 3, 3, 0.45f, 51);
    float phase = 2 * (float)G_PI * (13 * u + 4 * v + 1.1f * drift);
    float ripple =
        sinf(phase + 0.5f * sinf(phase)) * (0.7f + 0.5f * tarn_tiling_noise(u, v, 5, 55));
    put(texel, 1 + 0.04f * ripple + 0.09f * speck + 0.05f * drift, 0.02f * drift,
        0.3f * ripple + 0.9f * drift + 0.015f * speck);
}

static void draw_soil(float u, float v, float speck, float texel[4])
{
    float clods = fractal(u, v, 6, 6, 0.62f, 61);
    put(texel, 1 + 0.22f * clods + 0.15f * speck, 0.04f * clods, 0.5f * clods);
    for (int cells = 57; cells > 10; cells /= 3) {
        Cell stone = find_cell(u + 0.004f * clods, v, cells, cells, 62);
        float radius = 0.12f + 0.24f * part(stone.bits, 0);
        if (stone.nearest < radius)
            put(texel, 1.25f + 0.45f * part(stone.bits, 1) + 0.1f * speck, -0.14f,
                texel[3] +
                    36.0f / (float)cells * sqrtf(radius * radius - stone.nearest * stone.nearest));
    }
}

static void draw_snow(float u, float v, float speck, float texel[4])
{
    float drifts = fractal(u + 0.05f * tarn_tiling_noise(u, v, 3, 70), v, 3, 6, 0.45f, 71);
    put(texel, 1 + 0.035f * drifts + 0.03f * speck, 0.012f * drifts, drifts + 0.01f * speck);
}

TarnResource *tarn_detail_built_in(TarnDetailKind kind)
{
    static void (*const drawers[])(float, float, float, float *) = {draw_rock, draw_turf, draw_sand,
                                                                    draw_soil, draw_snow};
    static TarnResource *details[TARN_BUILT_IN_DETAILS];
    if (g_once_init_enter(&details[kind])) {
        TarnSwatch *swatch = tarn_swatch_new(SIDE);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                drawers[kind]((float)x / SIDE, (float)y / SIDE, part(hash(x, y, 5), 0),
                              tarn_swatch_at(swatch, x, y));
        if (kind == TARN_DETAIL_GRASS)
            draw_blades(swatch);
        g_once_init_leave(&details[kind], tarn_detail_new(swatch));
    }
    return details[kind];
}
