#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "erosion/volume.glsl"

INPUT(0, layer)
INT_INPUT(1, moved)
OUTPUT(2, result)

void compute(ivec2 at)
{
    put_result(at, layer(at) + moved(at) / UNITS_PER_M);
}
