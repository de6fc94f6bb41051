/* Natural gradients, each from low ground to high. */
#pragma once

#include "core/node/type.h"

#define TARN_DEFAULT_PALETTE                                                                       \
    "[[0, \"#3f5a2c\"], [0.3, \"#5d7038\"], [0.55, \"#857d55\"], [0.78, \"#7d7569\"], "            \
    "[0.92, \"#a9a59e\"], [1, \"#f0f2f5\"]]"

extern const TarnPreset tarn_palettes[];
