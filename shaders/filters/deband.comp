#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/deband.glsl"

INPUT(0, source)
INPUT(1, blurred)
OUTPUT(2, result)

void compute(ivec2 at)
{
    put_result(at, clamp(blurred(at), source(at) - params.step / 2, source(at) + params.step / 2));
}
