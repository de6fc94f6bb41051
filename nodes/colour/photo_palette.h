/* A gradient made of the colours in a photograph. */
#pragma once

#include "core/base/value.h"

enum { TARN_USUAL_PALETTE_STOPS = 12 };

/* Its stops run from the picture's dark colours to its light ones, and each colour takes as much of
 * the gradient as it does of the picture. Returns a full reference. */
GVariant *tarn_palette_from_photo(const char *path, int stops, GError **error);
