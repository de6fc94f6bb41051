/* The materials in the viewport, by the very weights that a build with the current profile writes:
 * their colours mixed, or in solo one's weight as a heat map. */
#pragma once

#include "core/eval/recipe.h"
#include "core/view/picture.h"

typedef struct TarnMaterialView TarnMaterialView;

/* For a view of a material output, or of the whole terrain if that has no colour; else NULL. The
 * snapshot must outlive it. */
TarnMaterialView *tarn_material_view_new(const TarnSnapshot *snapshot, const char *viewed,
                                         bool solo);
void tarn_material_view_free(TarnMaterialView *view);

TarnRecipe *tarn_material_view_recipe(const TarnMaterialView *view, TarnGrid grid);
TarnKey tarn_material_view_key(const TarnMaterialView *view, TarnKey recipe_key);
void tarn_material_view_paint(const TarnMaterialView *view, float *const *planes,
                              TarnPicture *picture);
