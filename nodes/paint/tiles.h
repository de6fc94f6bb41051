/* Layers that hold tiles of paint. */
#pragma once

#include "nodes/paint/coat.h"

void tarn_expand_paint(TarnExpansion *expansion);
