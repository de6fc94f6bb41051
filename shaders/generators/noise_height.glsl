#include "params/noise.glsl"

// The same spread at any roughness, and eased so that it never leaves the range.
float height_of(float sum)
{
    float spread = 1.1 * sum * sqrt(1 - 0.9 * params.roughness * params.roughness);
    float eased = spread * inversesqrt(sqrt(1 + spread * spread * spread * spread));
    return params.base_m + params.height_m * (0.5 + 0.5 * eased);
}
