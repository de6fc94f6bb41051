#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "erosion/warp.glsl"

// Enlarges a field of the level before as its land is, so that what lay in a valley stays in it.

INPUT(0, coarse)
BILINEAR(coarse)
OUTPUT(1, result)

void compute(ivec2 at)
{
    ivec2 base;
    vec2 offset = warped_place(at, base);
    put_result(at, coarse_between(base, offset));
}
