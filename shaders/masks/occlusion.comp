#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "masks/horizon.glsl"

MEAN(3, sky)

void compute(ivec2 at)
{
    float tangent = max(horizon_tangent(at), 0);
    add_sky(at, 1 - tangent * inversesqrt(1 + tangent * tangent), 0, 1);
}
