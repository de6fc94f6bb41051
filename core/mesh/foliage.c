#include "core/mesh/foliage.h"

#include "core/finish/detail.h"
#include "core/mesh/colour.h"
#include "core/mesh/texture.h"

enum { CELL = 256, SIDE = 2 * CELL };

typedef struct {
    uint8_t *texels; /* of one cell, within the whole picture */
    GRand *random;
} Canvas;

static void put(Canvas *canvas, int x, int y, double grey, uint8_t alpha)
{
    uint8_t *texel = canvas->texels + 4 * ((size_t)y * SIDE + (size_t)x);
    texel[0] = texel[1] = tarn_unit_to_byte(grey);
    texel[2] = tarn_unit_to_byte(grey * (1.7 - 0.75 * grey)); /* light leaves are yellower */
    texel[3] = alpha;
}

/* A pointed leaf, in shares of the cell. An angle of 0 points to the card's tip. */
static void paint_leaf(Canvas *canvas, double x, double y, double angle, double length,
                       double width, double grey)
{
    double east = sin(angle);
    double north = cos(angle);
    int steps = (int)(length * CELL * 1.6) + 1;
    for (int i = 0; i <= steps; i++) {
        double along = (double)i / steps;
        int reach = (int)(width * CELL * 0.8 * sin(G_PI * pow(along, 0.75)));
        for (int k = -reach; k <= reach; k++) {
            int column = (int)((x + east * along * length) * CELL + north * k / 1.6);
            int row = (int)((y + north * along * length) * CELL - east * k / 1.6);
            if (MIN(column, row) > 3 && MAX(column, row) < CELL - 4)
                put(canvas, column, row, grey * (0.86 + 0.14 * along) * (k > 0 ? 1 : 0.93), 255);
        }
    }
}

static double any(Canvas *canvas, double low, double high)
{
    return g_rand_double_range(canvas->random, low, high);
}

static void paint_twig(Canvas *canvas, double x, double y, double angle, double length)
{
    for (int i = 0; i < (int)(length * 260); i++) {
        double along = i / 260.0;
        paint_leaf(canvas, x + sin(angle) * along, y + cos(angle) * along,
                   angle + (i % 2 ? 1 : -1) * any(canvas, 0.3, 0.9), any(canvas, 0.035, 0.06),
                   0.007, any(canvas, 0.62, 0.8) + 0.2 * along / length);
    }
}

static void paint_needles(Canvas *canvas)
{
    for (int i = 0; i < 26; i++) {
        double y = 0.04 + 0.031 * i;
        paint_twig(canvas, 0.5, y, (i % 2 ? 1 : -1) * any(canvas, 0.75, 1),
                   MIN(0.25 + 1.2 * y, 0.8 * (0.97 - y)) * any(canvas, 0.75, 1.05));
    }
    paint_twig(canvas, 0.5, 0.02, 0, 0.9);
}

static void paint_broad(Canvas *canvas)
{
    for (int i = 0; i < 190; i++) {
        double angle = any(canvas, 0, 2 * G_PI);
        double away = sqrt(any(canvas, 0, 1)) * (0.33 + 0.06 * sin(5 * angle));
        paint_leaf(canvas, 0.5 + away * sin(angle), 0.5 + away * cos(angle),
                   angle + any(canvas, -1, 1), any(canvas, 0.07, 0.11), 0.05,
                   any(canvas, 0.6, 0.8) + 0.001 * i);
    }
}

static void paint_frond(Canvas *canvas)
{
    for (int i = 0; i < 60; i++) {
        double y = 0.08 + 0.0135 * i;
        paint_leaf(canvas, 0.5, y, i % 2 ? 1.3 : -1.3, 0.48 * sin(0.5 + 2.6 * y), 0.024,
                   any(canvas, 0.78, 1));
    }
    paint_leaf(canvas, 0.5, -0.2, 0, 1.18, 0.035, 1);
}

static void paint_bark(Canvas *canvas)
{
    for (int i = 0; i < 500; i++)
        paint_leaf(canvas, any(canvas, 0, 1), any(canvas, -0.1, 1), any(canvas, -0.05, 0.05),
                   any(canvas, 0.03, 0.15), 0.02, any(canvas, 0.68, 1));
}

const TarnTexture *foliage_texture(void)
{
    static void (*const painters[])(Canvas *) = {paint_needles, paint_broad, paint_frond,
                                                 paint_bark};
    static TarnTexture texture;
    static gsize made;
    if (g_once_init_enter(&made)) {
        g_autofree uint8_t *rgba = g_malloc((size_t)4 * SIDE * SIDE);
        g_autoptr(GRand) random = g_rand_new_with_seed(1);
        for (size_t leaf = 0; leaf < G_N_ELEMENTS(painters); leaf++) {
            Canvas canvas = {rgba + (size_t)4 * CELL * (leaf % 2 + leaf / 2 * SIDE), random};
            for (int i = 0; i < CELL * CELL; i++)
                put(&canvas, i % CELL, i / CELL, 0.8, leaf == LEAF_BARK ? 255 : 0);
            painters[leaf](&canvas);
        }
        texture = tarn_texture_of_picture(rgba, SIDE, SIDE);
        texture.cut_out = true;
        g_once_init_leave(&made, 1);
    }
    return &texture;
}

static void paint_stone(float u, float v, uint8_t texel[4])
{
    float grey = 0.84f;
    for (int octave = 0; octave < 6; octave++)
        grey += 0.055f * tarn_tiling_noise(u, v, 4 << octave, (uint32_t)octave);
    float vein = fabsf(tarn_tiling_noise(u, v, 3, 7) + 0.3f * tarn_tiling_noise(u, v, 13, 8));
    float lichen = CLAMP(6 * (tarn_tiling_noise(u, v, 5, 9) + 4 * (grey - 0.84f) - 0.4f), 0, 1);
    grey *= MIN(0.72f + 10 * vein + MAX(tarn_tiling_noise(u, v, 4, 10), 0), 1);
    for (int c = 0; c < 3; c++)
        texel[c] = tarn_unit_to_byte(grey + lichen * (float[]){0.03f, 0.06f, -0.08f}[c]);
    texel[3] = 255;
}

const TarnTexture *stone_texture(void)
{
    static TarnTexture texture;
    static gsize made;
    if (g_once_init_enter(&made)) {
        g_autofree uint8_t *rgba = g_malloc((size_t)4 * CELL * CELL);
        for (size_t y = 0; y < CELL; y++)
            for (size_t x = 0; x < CELL; x++)
                paint_stone((float)x / CELL, (float)y / CELL, rgba + 4 * (y * CELL + x));
        texture = tarn_texture_of_picture(rgba, CELL, CELL);
        g_once_init_leave(&made, 1);
    }
    return &texture;
}
