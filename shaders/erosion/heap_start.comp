#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "erosion/volume.glsl"

INPUT(0, depth)
INPUT(1, shape)
INT_OUTPUT(2, held)
INT_OUTPUT(3, wanted)

void compute(ivec2 at)
{
    put_held(at, in_units(max(depth(at), 0)));
    put_wanted(at, in_units(shape(at)));
}
