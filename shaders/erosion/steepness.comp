#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

INPUT(0, height)
GRADIENT(height)
OUTPUT(1, slope)

void compute(ivec2 at)
{
    put_slope(at, length(height_gradient(at)));
}
