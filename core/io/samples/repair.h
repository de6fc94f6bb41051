/* Mending imported samples, a tile at a time. An error gives only the cause. */
#pragma once

#include "core/io/samples/sheet.h"

/* Replaces each NaN by a smooth continuation of the data around it, of which there must be some. */
bool tarn_fill_gaps(TarnSheet *sheet, GError **error);

/* A smooth surface that would round to the same values, which are multiples of step. */
TarnSheet *tarn_smooth_steps(const TarnSheet *sheet, float step, GError **error);
