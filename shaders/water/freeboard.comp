#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/corners.glsl"
#include "water/drainage.glsl"

// How far the ground stands above the lake at or beside it. Far from any, only the sign matters.

INPUT(0, height)
INPUT(1, levels)
OUTPUT(2, result)

void compute(ivec2 at)
{
    float beside = NO_LEVEL;
#define CONSIDER(d, offset) beside = max(beside, levels(at + offset));
    EACH_NEIGHBOUR(CONSIDER)
    put_result(at, levels(at) > NO_LEVEL ? height(at) - levels(at)
                                         : clamp(height(at) - beside, 0, 1e6));
}
