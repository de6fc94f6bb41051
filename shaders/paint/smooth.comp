#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

INPUT(0, beneath)
INPUT(1, blurred)
INPUT(2, share)
OUTPUT(3, result)

void compute(ivec2 at)
{
    put_result(at, lerp(beneath(at), blurred(at), share(at)));
}
