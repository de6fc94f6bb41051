#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "erosion/volume.glsl"

INPUT(0, before)
INT_INPUT(1, held)
OUTPUT(2, depth)

void compute(ivec2 at)
{
    float start_m = max(before(at), 0);
    precise float uncounted_m = start_m - in_units(start_m) * (1 / UNITS_PER_M);
    put_depth(at, held(at) * (1 / UNITS_PER_M) + uncounted_m);
}
