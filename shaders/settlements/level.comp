#version 450
#extension GL_GOOGLE_include_directive : require
// Sets the buildings' pads into ground that has its streets.
#include "common/kernel.glsl"

INPUT(0, ground)
INPUT(1, level)
INPUT(2, share)
OUTPUT(3, levelled)

void compute(ivec2 at)
{
    put_levelled(at, lerp(ground(at), level(at), saturate(share(at))));
}
