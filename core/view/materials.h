/* The materials in the viewport, by the very weights that a build with the current profile writes:
 * their colours mixed, or in solo one's weight as a heat map. */
#pragma once

#include "core/eval/recipe.h"
#include "core/finish/finish.h"
#include "core/view/picture.h"

typedef struct TarnMaterialView TarnMaterialView;

/* For a view of a material output, of the Colour output, of points or of the whole terrain; else
 * NULL. The snapshot must outlive it. */
TarnMaterialView *tarn_material_view_new(const TarnSnapshot *snapshot, const char *viewed,
                                         bool solo);
void tarn_material_view_free(TarnMaterialView *view);

bool tarn_material_view_paints(const TarnMaterialView *view); /* or else a colour map does */

TarnRecipe *tarn_material_view_recipe(const TarnMaterialView *view, TarnGrid grid);
TarnKey tarn_material_view_key(const TarnMaterialView *view, TarnKey recipe_key);
void tarn_material_view_paint(const TarnMaterialView *view, float *const *planes,
                              TarnPicture *picture);

/* For the detail: a TarnFinish for each material, and their weights as layers of four, one after
 * another in rgba. Those past TARN_MOST_FINISHES are left out. */
GArray *tarn_material_view_finishes(const TarnMaterialView *view);
void tarn_material_view_blend(const TarnMaterialView *view, float *const *planes,
                              TarnPicture *picture);
