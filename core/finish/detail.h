/* A tiling texture in the form that the viewport blends: it has no colour of its own, only a factor
 * whose mean is 1, so that the colour map looks the same from near and from far. */
#pragma once

#include "core/finish/swatch.h"

enum { TARN_DETAIL_SIDE = 512 };
enum { TARN_DETAIL_SLOPES = 128 }; /* the range of a slope's byte, in reliefs a tile */

typedef enum {
    TARN_DETAIL_ROCK,
    TARN_DETAIL_GRASS,
    TARN_DETAIL_SAND,
    TARN_DETAIL_SOIL,
    TARN_DETAIL_SNOW,
    TARN_BUILT_IN_DETAILS,
    TARN_DETAIL_FILE = TARN_BUILT_IN_DETAILS,
    TARN_DETAIL_NONE,
} TarnDetailKind;

typedef struct {
    /* Half the ratio to the mean linear colour; and the share of all heights that are lower. */
    uint8_t tone[TARN_DETAIL_SIDE * TARN_DETAIL_SIDE][4];
    /* The slope east and north about 128; the height; and slow noise that breaks up the tiling. */
    uint8_t relief[TARN_DETAIL_SIDE * TARN_DETAIL_SIDE][4];
    TarnSwatch *source; /* linear colour; and the height, whose range is 1 and whose mean is 0 */
} TarnDetail;

/* Takes linear colours and heights at any scale. Its data is a TarnDetail. */
TarnResource *tarn_detail_new(TarnSwatch *source);

/* Borrowed: each is made once, on any thread, and lasts as long as the program. */
TarnResource *tarn_detail_built_in(TarnDetailKind kind);

/* Gradient noise, from about -1 to 1, that repeats when u or v grows by 1. */
float tarn_tiling_noise(float u, float v, int cells, uint32_t seed);
