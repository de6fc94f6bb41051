#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

INPUT(0, source)
OUTPUT(1, result)

void compute(ivec2 at)
{
    put_result(at, source(at) * source(at));
}
