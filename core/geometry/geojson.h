/* Shapes as GeoJSON in world metres, to the millimetre. */
#pragma once

#include "core/geometry/shapes.h"

/* A path's positions lie at most 5 m apart. */
GString *tarn_geojson_print(const TarnShapes *shapes);
bool tarn_geojson_write(const TarnShapes *shapes, const char *path, GError **error);

/* Appends a number with at most this many decimals, and no trailing zeros. */
void tarn_append_decimal(GString *text, double number, int decimals);
