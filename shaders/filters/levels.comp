#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/levels.glsl"

INPUT(0, source)
OUTPUT(1, result)

void compute(ivec2 at)
{
    float span = params.in_high - params.in_low;
    float t = span != 0 ? (source(at) - params.in_low) / span : step(params.in_low, source(at));
    if (params.clip)
        t = saturate(t);
    if (params.gamma != 1 && t > 0 && t < 1)
        t = pow(t, 1 / params.gamma);
    put_result(at, lerp(params.out_low, params.out_high, t));
}
