#include "core/view/picture.h"

#include <malloc.h>
#include <math.h>
#include <string.h>

void tarn_keep_pictures_in_heap(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_TOP_PAD, 64 << 20);
#endif
}

TarnPicture *tarn_picture_new(TarnKey key, TarnGrid grid, TarnRect rect)
{
    TarnPicture *picture = g_atomic_rc_box_new(TarnPicture);
    *picture = (TarnPicture){key, grid, rect, .layers = 1};
    return picture;
}

TarnPicture *tarn_picture_ref(TarnPicture *picture)
{
    return picture ? g_atomic_rc_box_acquire(picture) : NULL;
}

static void clear_picture(void *data)
{
    TarnPicture *picture = data;
    g_free(picture->values);
    g_free(picture->rgba);
    g_clear_pointer(&picture->edition, tarn_edition_free);
}

void tarn_picture_unref(TarnPicture *picture)
{
    g_atomic_rc_box_release_full(picture, clear_picture);
}

bool tarn_picture_equal(const TarnPicture *a, const TarnPicture *b)
{
    return a == b || (a && b && tarn_key_equal(&a->key, &b->key));
}

/* These two run over every sample of every frame of a drag, so they work on lanes of four. */
typedef float Floats __attribute__((vector_size(16), aligned(4)));
typedef int32_t Words __attribute__((vector_size(16), aligned(4)));
typedef uint32_t Pixels __attribute__((vector_size(16)));

static Floats load_lanes(const float *values, size_t left)
{
    return left >= 4 ? *(const Floats *)values
                     : (Floats){values[0], values[left > 1], values[left - 1], values[left - 1]};
}

static Floats choose_lanes(Words where, Floats then, Floats otherwise)
{
    return (Floats)((where & (Words)then) | (~where & (Words)otherwise));
}

void tarn_picture_take_values(TarnPicture *picture, float *values)
{
    size_t count = tarn_rect_count(picture->rect);
    Floats low = {INFINITY, INFINITY, INFINITY, INFINITY};
    Floats high = -low;
    for (size_t i = 0; i < count; i += 4) {
        Floats lanes = load_lanes(values + i, count - i);
        lanes = choose_lanes((lanes < 1e30f) & (lanes > -1e30f), lanes, (Floats){0});
        if (count - i >= 4)
            *(Floats *)(values + i) = lanes;
        else
            memcpy(values + i, &lanes, (count - i) * sizeof(float));
        low = choose_lanes(lanes < low, lanes, low);
        high = choose_lanes(lanes > high, lanes, high);
    }
    picture->values = values;
    picture->low = MIN(MIN(low[0], low[1]), MIN(low[2], low[3]));
    picture->high = MAX(MAX(high[0], high[1]), MAX(high[2], high[3]));
}

static void *paste(const void *old, const void *piece, size_t layers, TarnRect whole, TarnRect part)
{
    size_t row_bytes = 4 * (size_t)part.width;
    uint8_t *copy = g_memdup2(old, 4 * layers * tarn_rect_count(whole));
    for (size_t row = 0; copy && row < layers * (size_t)part.height; row++) {
        size_t y = row / (size_t)part.height * (size_t)whole.height + (size_t)part.y +
                   row % (size_t)part.height;
        memcpy(copy + 4 * (y * (size_t)whole.width + (size_t)part.x),
               (const uint8_t *)piece + row * row_bytes, row_bytes);
    }
    return copy;
}

/* Whether the picture's range may shrink when this piece replaces a part of it. */
static bool loses_an_end(const TarnPicture *old, const TarnPicture *piece, TarnRect part)
{
    for (int y = part.y; y < part.y + part.height; y++)
        for (int x = part.x; x < part.x + part.width; x++) {
            float value = old->values[(size_t)y * (size_t)old->rect.width + (size_t)x];
            if ((value == old->low && piece->low > value) ||
                (value == old->high && piece->high < value))
                return true;
        }
    return false;
}

TarnPicture *tarn_picture_revise(const TarnPicture *old, const TarnPicture *piece)
{
    TarnPicture *picture = tarn_picture_new(piece->key, old->grid, old->rect);
    TarnRect part = {piece->rect.x - old->rect.x, piece->rect.y - old->rect.y, piece->rect.width,
                     piece->rect.height};
    picture->before = old->key;
    picture->changed = part;
    picture->layers = old->layers;
    picture->rgba = paste(old->rgba, piece->rgba, old->layers, old->rect, part);
    picture->values = paste(old->values, piece->values, 1, old->rect, part);
    picture->low = MIN(old->low, piece->low);
    picture->high = MAX(old->high, piece->high);
    if (old->values && loses_an_end(old, piece, part))
        tarn_picture_take_values(picture, picture->values);
    return picture;
}

void tarn_picture_pack(TarnPicture *picture, float *const *planes, int count)
{
    static const Floats ones = {1, 1, 1, 1};
    size_t samples = tarn_rect_count(picture->rect);
    picture->rgba = g_malloc(4 * (samples + 3));
    for (size_t i = 0; i < samples; i += 4) {
        Pixels pixels = {0};
        for (int c = 0; c < 4; c++) {
            Floats share = c < count ? load_lanes(planes[c] + i, samples - i) : ones;
            share = choose_lanes(share > 0, choose_lanes(share < 1, share, ones), (Floats){0});
            Words bytes = (__builtin_convertvector(share * 510, Words) + 1) >> 1;
            pixels |= (Pixels)bytes << 8 * (G_BYTE_ORDER == G_LITTLE_ENDIAN ? c : 3 - c);
        }
        memcpy(picture->rgba + 4 * i, &pixels, sizeof pixels);
    }
}

static void locate(const TarnPicture *picture, const TarnWorld *world, double x_m, double y_m,
                   double at[2])
{
    at[0] = x_m / tarn_world_step_m(world, picture->grid, 0) - picture->rect.x;
    at[1] = (world->size_m[1] - y_m) / tarn_world_step_m(world, picture->grid, 1) - picture->rect.y;
}

bool tarn_picture_covers(const TarnPicture *picture, const TarnWorld *world, double x_m, double y_m)
{
    double at[2];
    locate(picture, world, x_m, y_m, at);
    return at[0] >= 0 && at[1] >= 0 && at[0] <= picture->rect.width - 1 &&
           at[1] <= picture->rect.height - 1;
}

double tarn_picture_value_at(const TarnPicture *picture, const TarnWorld *world, double x_m,
                             double y_m)
{
    double at[2];
    locate(picture, world, x_m, y_m, at);
    size_t width = (size_t)picture->rect.width;
    double x = CLAMP(at[0], 0, picture->rect.width - 1);
    double y = CLAMP(at[1], 0, picture->rect.height - 1);
    size_t column = MIN((size_t)x, width - 2);
    size_t row = MIN((size_t)y, (size_t)picture->rect.height - 2);
    const float *cell = picture->values + row * width + column;
    double s = x - (double)column;
    double t = y - (double)row;
    return (cell[0] * (1 - s) + cell[1] * s) * (1 - t) +
           (cell[width] * (1 - s) + cell[width + 1] * s) * t;
}

void tarn_picture_histogram(const TarnPicture *picture, double low, double high, float *bins,
                            int count)
{
    size_t samples = tarn_rect_count(picture->rect);
    float fullest = 1;
    for (int i = 0; i < count; i++)
        bins[i] = 0;
    for (size_t i = 0; i < samples && high > low; i += samples / 70001 + 1) {
        double place = (picture->values[i] - low) / (high - low) * count;
        if (place >= 0 && place <= count) {
            float *bin = &bins[MIN((int)place, count - 1)];
            *bin += 1;
            fullest = MAX(fullest, *bin);
        }
    }
    for (int i = 0; i < count; i++)
        bins[i] /= fullest;
}
