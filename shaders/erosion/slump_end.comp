#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

INPUT(0, start_east)
INPUT(1, start_south)
INPUT(2, added_east)
INPUT(3, added_south)
OUTPUT(4, east)
OUTPUT(5, south)

void compute(ivec2 at)
{
    // The face beyond the edge mirrors the one before it, so that an enlargement is 0 on the edge.
    ivec2 beyond = ivec2(equal(at, pass.grid - 1));
    ivec2 x = at - ivec2(beyond.x, 0), y = at - ivec2(0, beyond.y);
    put_east(at, (start_east(x) + added_east(x)) * (1 - 2 * beyond.x));
    put_south(at, (start_south(y) + added_south(y)) * (1 - 2 * beyond.y));
}
