#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

// A gully hardly cuts below the lowest ground around it, or a steep hill would get a moat.

INPUT(0, height)
INPUT(1, before)
INPUT(2, lowest)
OUTPUT(3, result)

void compute(ivec2 at)
{
    put_result(at, height(at) + 0.75 * max(min(lowest(at), before(at)) - height(at), 0));
}
