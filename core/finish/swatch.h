/* A square picture in floats, for textures and decals. */
#pragma once

#include "core/eval/shelf.h"

typedef struct {
    int side;
    double aspect;      /* the width over the height of what it was made from */
    float (*texels)[4]; /* south row first */
} TarnSwatch;

TarnSwatch *tarn_swatch_new(int side); /* all zero */
void tarn_swatch_free(TarnSwatch *swatch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarnSwatch, tarn_swatch_free)

static inline size_t tarn_swatch_count(const TarnSwatch *swatch)
{
    return (size_t)swatch->side * (size_t)swatch->side;
}

/* It repeats. side must be a power of two. */
static inline float *tarn_swatch_at(const TarnSwatch *swatch, int x, int y)
{
    return swatch->texels[(y & (swatch->side - 1)) * swatch->side + (x & (swatch->side - 1))];
}

/* Averaged down until a texel spans at least this share of it. */
TarnSwatch *tarn_swatch_coarsened(const TarnSwatch *swatch, double share);

/* A shelved TarnSwatch of a picture file: sRGB times alpha, and alpha. Values with no fixed scale,
 * such as heights, are stretched from 0 to 1. side is a power of two; 0 suits the file. */
TarnResource *tarn_loading_swatch(TarnLoading *loading, const char *path, int side, GError **error);
