/* Samples read back from the device, and ways to show them. Immutable, and shared by threads. */
#pragma once

#include "core/eval/engine.h"

typedef struct {
    TarnKey key; /* equal keys mean equal contents */
    TarnGrid grid;
    TarnRect rect;   /* the part of the grid that it holds */
    float *values;   /* either one float a sample, */
    uint8_t *rgba;   /* or four bytes, or both */
    float low, high; /* of the values */
    size_t layers;   /* of rgba, one after the other */

    /* Outside changed, which counts from rect's corner, it equals the picture with the key before.
     */
    TarnKey before;
    TarnRect changed;
    TarnKey manner;       /* all that its key covers besides the samples */
    TarnEdition *edition; /* of those, or NULL */
} TarnPicture;

/* Makes the process reuse the memory of freed pictures, which saves a fault for every page. */
void tarn_keep_pictures_in_heap(void);

TarnPicture *tarn_picture_new(TarnKey key, TarnGrid grid, TarnRect rect);
TarnPicture *tarn_picture_ref(TarnPicture *picture); /* takes NULL */
void tarn_picture_unref(TarnPicture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnPicture, tarn_picture_unref)

bool tarn_picture_equal(const TarnPicture *a, const TarnPicture *b); /* takes NULL */

/* For whoever makes it. Values that are not finite become 0. */
void tarn_picture_take_values(TarnPicture *picture, float *values);
void tarn_picture_pack(TarnPicture *picture, float *const *planes, int count); /* the rest is 1 */

/* A copy of old with a piece of the same kind laid over it. It takes the piece's key. */
TarnPicture *tarn_picture_revise(const TarnPicture *old, const TarnPicture *piece);

/* Whether its heat map has the scale of every mask, whatever else it holds. */
bool tarn_picture_is_mask(const TarnPicture *picture, TarnMeaning meaning);

/* Fills rgba from the values: a heat map, in which a mask's exact 0 and 1 stand out. */
void tarn_picture_paint_heat(TarnPicture *picture, TarnMeaning meaning);
void tarn_picture_paint_grey(TarnPicture *picture, TarnMeaning meaning);

/* A shaded relief of heights, tinted by tint's rgba if that is not NULL. Free it with g_free. */
uint8_t *tarn_picture_shade(const TarnPicture *heights, const TarnWorld *world,
                            const TarnPicture *tint);
uint8_t *tarn_picture_shade_part(const TarnPicture *heights, const TarnWorld *world,
                                 const TarnPicture *tint, TarnRect part); /* of the grid */

bool tarn_picture_covers(const TarnPicture *picture, const TarnWorld *world, double x_m,
                         double y_m);

/* Bilinear, with the edge repeated. */
double tarn_picture_value_at(const TarnPicture *picture, const TarnWorld *world, double x_m,
                             double y_m);

/* Counts the values from low to high, as shares of the fullest bin. */
void tarn_picture_histogram(const TarnPicture *picture, double low, double high, float *bins,
                            int count);
