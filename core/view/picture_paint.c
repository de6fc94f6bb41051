/* Colours for a picture's values: a heat map, greys or a shaded relief. */
#include "core/view/picture.h"

#include <math.h>

static uint8_t to_byte(float share)
{
    return share > 0 ? (uint8_t)(((int)(MIN(share, 1) * 510) + 1) / 2) : 0;
}

/* From a value to 0 to 1. A measure with a long tail, such as flow, is spread by its logarithm. */
typedef struct {
    float low, span, boost;
} Scale;

bool tarn_picture_is_mask(const TarnPicture *picture, TarnMeaning meaning)
{
    return meaning == TARN_MEANS_MASK && picture->low >= -1 && picture->high <= 2;
}

static Scale scale_of(const TarnPicture *picture, TarnMeaning meaning)
{
    if (tarn_picture_is_mask(picture, meaning))
        return (Scale){0, 1};
    Scale scale = {picture->low, MAX(picture->high - picture->low, 1e-20f)};
    double mean = 0;
    for (size_t i = 0; i < tarn_rect_count(picture->rect); i++)
        mean += picture->values[i] - scale.low;
    mean /= (double)tarn_rect_count(picture->rect) * scale.span;
    if (mean > 0 && mean < 0.1)
        scale.boost = (float)(2 / mean);
    return scale;
}

static float scaled(Scale scale, float value)
{
    float t = CLAMP((value - scale.low) / scale.span, 0, 1);
    return scale.boost > 0 ? log1pf(t * scale.boost) / log1pf(scale.boost) : t;
}

static void ramp(const float (*stops)[3], int count, float t, float rgb[3])
{
    float place = t * (float)(count - 1);
    int i = MIN((int)place, count - 2);
    for (int c = 0; c < 3; c++)
        rgb[c] = stops[i][c] + (stops[i + 1][c] - stops[i][c]) * (place - (float)i);
}

void tarn_picture_paint_heat(TarnPicture *picture, TarnMeaning meaning)
{
    static const float heat[][3] = {{0.16f, 0.22f, 0.55f},
                                    {0.45f, 0.22f, 0.60f},
                                    {0.80f, 0.27f, 0.40f},
                                    {0.97f, 0.52f, 0.20f},
                                    {0.99f, 0.78f, 0.25f}};
    static const float ends[][3] = {{0.27f, 0.28f, 0.30f}, {1, 0.98f, 0.88f}};
    Scale scale = scale_of(picture, meaning);
    picture->rgba = g_realloc(picture->rgba, 4 * tarn_rect_count(picture->rect));
    for (size_t i = 0; i < tarn_rect_count(picture->rect); i++) {
        float t = scaled(scale, picture->values[i]);
        float rgb[3];
        if (t == 0 || t == 1)
            ramp(ends, 2, t, rgb);
        else
            ramp(heat, G_N_ELEMENTS(heat), t, rgb);
        for (size_t c = 0; c < 4; c++)
            picture->rgba[4 * i + c] = c < 3 ? to_byte(rgb[c]) : 255;
    }
}

void tarn_picture_paint_grey(TarnPicture *picture, TarnMeaning meaning)
{
    Scale scale = scale_of(picture, meaning);
    picture->rgba = g_malloc(4 * tarn_rect_count(picture->rect));
    for (size_t i = 0; i < tarn_rect_count(picture->rect); i++) {
        uint8_t grey = to_byte(scaled(scale, picture->values[i]));
        for (size_t c = 0; c < 4; c++)
            picture->rgba[4 * i + c] = c < 3 ? grey : 255;
    }
}

uint8_t *tarn_picture_shade_part(const TarnPicture *heights, const TarnWorld *world,
                                 const TarnPicture *tint, TarnRect part)
{
    static const float land[][3] = {
        {0.47f, 0.56f, 0.38f}, {0.68f, 0.65f, 0.48f}, {0.72f, 0.66f, 0.60f}, {0.95f, 0.94f, 0.93f}};
    static const float sea[3] = {0.22f, 0.40f, 0.54f};
    size_t width = (size_t)heights->rect.width;
    size_t count = tarn_rect_count(heights->rect);
    float span = MAX(heights->high - heights->low, 1e-6f);
    /* Gentle land is drawn steeper than it is, or it would show nothing. */
    double gain = CLAMP(0.08 * MAX(world->size_m[0], world->size_m[1]) / span, 1, 8);
    float per_east = (float)(gain / 2 / tarn_world_step_m(world, heights->grid, 0));
    float per_north = (float)(gain / 2 / tarn_world_step_m(world, heights->grid, 1));
    const float *z = heights->values;
    uint8_t *rgba = g_malloc(4 * tarn_rect_count(part));
    for (size_t k = 0; k < tarn_rect_count(part); k++) {
        size_t x = (size_t)(part.x - heights->rect.x) + k % (size_t)part.width;
        size_t i = ((size_t)(part.y - heights->rect.y) + k / (size_t)part.width) * width + x;
        float east = (z[x + 1 < width ? i + 1 : i] - z[x > 0 ? i - 1 : i]) * per_east;
        float north =
            (z[i >= width ? i - width : i] - z[i + width < count ? i + width : i]) * per_north;
        float light = 0.3f + 0.85f * MAX((0.5f * east - 0.5f * north + 0.7f) /
                                             sqrtf(1 + east * east + north * north),
                                         0);
        float rgb[3];
        ramp(land, G_N_ELEMENTS(land), (z[i] - heights->low) / span, rgb);
        float cover = tint ? (float)tint->rgba[4 * i + 3] / 255 : 0;
        bool submerged = z[i] < world->sea_level_m && !(tint && tint->values);
        for (size_t c = 0; c < 3; c++) {
            float colour =
                tint ? rgb[c] + ((float)tint->rgba[4 * i + c] / 255 - rgb[c]) * cover : rgb[c];
            rgba[4 * k + c] =
                to_byte(submerged ? 0.7f * sea[c] + 0.3f * colour * light : colour * light);
        }
        rgba[4 * k + 3] = 255;
    }
    return rgba;
}

uint8_t *tarn_picture_shade(const TarnPicture *heights, const TarnWorld *world,
                            const TarnPicture *tint)
{
    return tarn_picture_shade_part(heights, world, tint, heights->rect);
}
