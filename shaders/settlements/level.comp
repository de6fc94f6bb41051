#version 450
#extension GL_GOOGLE_include_directive : require
// Sets the buildings' pads into ground that has its streets. A pad's rim gives way to a street.
#include "common/kernel.glsl"

INPUT(0, ground)
INPUT(1, street)
INPUT(2, level)
INPUT(3, share) // 2 under a building
OUTPUT(4, levelled)

void compute(ivec2 at)
{
    float t = share(at) > 1 ? 1 : share(at) * (1 - street(at));
    put_levelled(at, lerp(ground(at), level(at), t));
}
