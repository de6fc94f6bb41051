#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

INPUT(0, above)
INPUT(1, way_x)
INPUT(2, way_y)
OUTPUT(3, result)

void compute(ivec2 at)
{
    put_result(at, length(vec2(way_x(at), way_y(at))) * (above(at) < 0 ? -1 : 1));
}
