/* Tiles as they are stored. Only core/paint includes this. Any thread may call it. */
#pragma once

#include <glib.h>

/* NULL if all of the values are zero. */
GBytes *paint_pack(const float *values, size_t count);

/* NULL unless the bytes hold that many sound values. */
float *paint_unpack(GBytes *packed, size_t count);
