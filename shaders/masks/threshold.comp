#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/place.glsl"
#include "params/threshold.glsl"

INPUT(0, source)
INPUT(1, level)
OUTPUT(2, result)

void compute(ivec2 at)
{
    float mask = 1 - ease(-params.softness / 2, params.softness / 2, level(at) - source(at));
    put_result(at, params.invert ? 1 - mask : mask);
}
