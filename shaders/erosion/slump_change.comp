#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

// What has come into a sample across its four faces, as a height.

INPUT(0, start_east)
INPUT(1, start_south)
INPUT(2, added_east)
INPUT(3, added_south)
OUTPUT(4, change)

void compute(ivec2 at)
{
    ivec2 west = at - ivec2(1, 0), north = at - ivec2(0, 1);
    vec2 inside = vec2(greaterThan(at, ivec2(0)));
    precise vec2 gain = (inside * vec2(start_east(west), start_south(north)) -
                         vec2(start_east(at), start_south(at))) +
                        (inside * vec2(added_east(west), added_south(north)) -
                         vec2(added_east(at), added_south(at)));
    // A sample on the world's edge stands for half a cell.
    gain *= 2 - inside + vec2(equal(at, pass.grid - 1));
    put_change(at, gain.x + gain.y);
}
