#include "core/io/samples/coding.h"

#include <math.h>

typedef struct {
    float most_tint; /* the largest difference between a sample's channels */
    float brightest;
    float red[2];   /* its range, where the sample is not black */
    double carries; /* neighbours whose red differs */
    double carried; /* the sum of their differences, as Terrarium metres */
} Look;

static void look_at(Look *look, float *const rgb[3], size_t count, size_t width)
{
    for (size_t i = 0; i < count; i++) {
        float r = rgb[0][i];
        float g = rgb[1][i];
        float b = rgb[2][i];
        if (isnan(r + g + b) || (r == 0 && g == 0 && b == 0))
            continue;
        look->most_tint = MAX(look->most_tint, MAX(fabsf(r - g), fabsf(r - b)));
        look->brightest = MAX(look->brightest, g);
        look->red[0] = MIN(look->red[0], r);
        look->red[1] = MAX(look->red[1], r);
        for (size_t k = 0; k < 2; k++) {
            size_t back = k ? width : 1;
            if ((k ? i < width : i % width == 0) || !(rgb[0][i - back] > 0) ||
                rgb[0][i - back] == r)
                continue;
            look->carries++;
            look->carried += fabsf((r - rgb[0][i - back]) * 256 + g - rgb[1][i - back]);
        }
    }
}

/* Terrain-RGB's red is 0 to 2 for all heights on Earth. Terrarium's is near 128, and where it steps
 * up, green wraps round, so that the height does not jump. */
TarnCoding tarn_coding_guess(const TarnChannels *channels, double full_scale, const char *name,
                             bool *sure)
{
    enum { DEEPEST_RED = 84, SEA_LEVEL_RED = 128, HIGHEST_RED = 163, MOST_CARRIED_M = 160 };
    Look look = {.red = {INFINITY, -INFINITY}};
    TarnRect whole = tarn_grid_rect(tarn_sheet_grid(channels->sheets[0]));
    for (TarnRect band = {0}; tarn_next_band(whole, &band);) {
        float *rgb[3];
        for (int c = 0; c < 3; c++)
            rgb[c] = tarn_sheet_get(channels->sheets[c], band);
        look_at(&look, rgb, tarn_rect_count(band), (size_t)band.width);
        for (int c = 0; c < 3; c++)
            g_free(rgb[c]);
    }
    *sure = look.most_tint <= 0.02f * look.brightest; /* as JPEG leaves in grey */
    if (look.most_tint == 0)
        return TARN_CODING_NONE;
    if (*sure || full_scale != 255)
        return TARN_CODING_BRIGHTNESS;
    if (look.red[1] >= 1 && look.red[1] <= 2) {
        *sure = true;
        return TARN_CODING_TERRAIN_RGB;
    }
    bool named = g_regex_match_simple("terrarium", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    bool smooth = look.carries > 0 && look.carried < MOST_CARRIED_M * look.carries;
    bool lowland = look.carries == 0 && fabsf(look.red[0] - SEA_LEVEL_RED) <= 8;
    if (look.red[0] < DEEPEST_RED || look.red[1] > HIGHEST_RED || !(named || smooth || lowland))
        return TARN_CODING_BRIGHTNESS;
    *sure = named || smooth;
    return TARN_CODING_TERRARIUM;
}

void tarn_coding_decode(TarnCoding coding, float *red, const float *green, const float *blue,
                        size_t count)
{
    for (size_t i = 0; i < count && coding != TARN_CODING_NONE; i++) {
        double code = red[i] * 65536.0 + green[i] * 256.0 + blue[i];
        if (coding == TARN_CODING_BRIGHTNESS)
            red[i] = green[i] + 0.2126f * (red[i] - green[i]) + 0.0722f * (blue[i] - green[i]);
        else if (code == 0)
            red[i] = NAN;
        else
            red[i] =
                (float)(coding == TARN_CODING_TERRARIUM ? code / 256 - 32768 : code / 10 - 10000);
    }
}
