#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

INPUT(0, ground)
INPUT(1, layer)
INPUT(2, talus_deg)
OUTPUT(3, surface)
OUTPUT(4, tangent)
INT_OUTPUT(5, moved)

void compute(ivec2 at)
{
    put_surface(at, ground(at) + layer(at));
    put_tangent(at, tan(radians(talus_deg(at))));
    put_moved(at, 0);
}
