/* How a material looks from close by. */
#pragma once

#include "core/finish/detail.h"

enum { TARN_MOST_FINISHES = 32 }; /* that the viewport blends, as in materials.glsl */

typedef struct {
    TarnDetailKind kind;
    TarnResource *own; /* the TarnDetail of its files, or NULL */
    float colour[3];   /* sRGB */
    float roughness, tile_m, relief_m;
} TarnFinish;

/* In the order of TarnDetailKind. */
/* clang-format off */
#define TARN_DETAIL_CHOICES \
    {"rock", N_("Rock")}, {"grass", N_("Grass")}, {"sand", N_("Sand")}, {"soil", N_("Soil")}, \
    {"snow", N_("Snow")}, {"file", N_("From files")}
/* clang-format on */

TarnFinish tarn_finish_usual(TarnDetailKind kind); /* mid grey */

/* Of a material output, or of the base that has none. loaded is what that node's load made. */
TarnFinish tarn_finish_of(const TarnNode *node, const float colour[3], TarnResource *loaded);

TarnResource *tarn_finish_detail(const TarnFinish *finish); /* borrowed; NULL if it has none */

bool tarn_finishes_equal(const GArray *a, const GArray *b); /* takes NULL */

/* The TarnDetail of a picture and a height map, either of which may be empty. Without a height map,
 * what is lighter is higher. */
TarnResource *tarn_loading_detail(TarnLoading *loading, const char *colour_path,
                                  const char *height_path, GError **error);

/* A material output's load function. Its data is NULL unless the material has files. A file that
 * cannot be read is a warning, since a texture must not stop a build. */
TarnResource *tarn_finish_load(TarnLoading *loading, GError **error);
