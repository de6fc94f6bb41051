/* Paths and areas as values that read back exactly, for locked results and the disk cache. */
#pragma once

#include "core/geometry/shapes.h"

/* Whether a product is paths or areas. */
bool tarn_product_is_storable(const TarnResource *product);

GVariant *tarn_shapes_store(const TarnShapes *shapes);
TarnShapes *tarn_shapes_restore(GVariant *stored); /* NULL if it is damaged */
