#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

INPUT(0, valid)
INPUT(1, blurred)
OUTPUT(2, cover)

// The blur is a half on a straight edge, so the fade lies wholly within it.
void compute(ivec2 at)
{
    put_cover(at, valid(at) * smoothstep(0.5, 0.995, blurred(at)));
}
