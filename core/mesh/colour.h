/* Between the sRGB bytes that meshes keep and the linear light that glTF does. */
#pragma once

#include <math.h>
#include <stdint.h>

static inline double tarn_srgb_to_linear(double srgb)
{
    return srgb <= 0.04045 ? srgb / 12.92 : pow((srgb + 0.055) / 1.055, 2.4);
}

static inline double tarn_linear_to_srgb(double linear)
{
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

static inline uint8_t tarn_unit_to_byte(double value)
{
    return value > 0 ? (uint8_t)lround(fmin(value, 1) * 255) : 0;
}
