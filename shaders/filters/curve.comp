#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/curve.glsl"
#include "common/stops.glsl"

INPUT(0, source)
OUTPUT(1, result)
CURVE(curve)

void compute(ivec2 at)
{
    float value = source(at), span = params.high - params.low;
    float inside = clamp(value, min(params.low, params.high), max(params.low, params.high));
    float t = span != 0 ? (inside - params.low) / span : 0;
    put_result(at, lerp(params.low, params.high, curve_at(t)) + (value - inside));
}
