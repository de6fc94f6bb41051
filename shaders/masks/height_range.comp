#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/range.glsl"
#include "params/height_range.glsl"

INPUT(0, terrain)
OUTPUT(1, result)

void compute(ivec2 at)
{
    float mask = within(terrain(at), params.low_m, params.high_m, params.softness_m);
    put_result(at, params.invert ? 1 - mask : mask);
}
