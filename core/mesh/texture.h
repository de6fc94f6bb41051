#pragma once

#include "core/mesh/mesh.h"

/* It owns its bytes. */
TarnTexture tarn_texture_of_picture(const uint8_t *rgba, int width, int height);
