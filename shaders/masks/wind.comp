#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "masks/horizon.glsl"

MEAN(3, exposure)

void compute(ivec2 at)
{
    float windward = max(-dot(terrain_gradient(at), args.toward), 0);
    float shelter = max(horizon_tangent(at), 0);
    add_exposure(at, degrees(atan_exact(windward) - atan_exact(shelter)), -90, 90);
}
