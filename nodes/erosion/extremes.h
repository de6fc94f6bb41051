#pragma once

#include "nodes/node.h"

/* The least value within a few samples. The second output is the greatest. */
TarnPlane tarn_extremes(TarnExpansion *expansion, TarnPlane plane, int32_t radius);
