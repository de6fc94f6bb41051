#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

INPUT(0, before)
INPUT(1, after)
INPUT(2, sediment)
OUTPUT(3, wear)

void compute(ivec2 at)
{
    put_wear(at, max(before(at) - after(at) + sediment(at), 0));
}
