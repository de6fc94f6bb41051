#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/blend.glsl"
#include "params/clamp.glsl"

INPUT(0, source)
OUTPUT(1, result)

void compute(ivec2 at)
{
    float high = max(params.low, params.high);
    float softness = min(params.softness, (high - params.low) / 2);
    put_result(at, smooth_min(smooth_max(source(at), params.low, softness), high, softness));
}
