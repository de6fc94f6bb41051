#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

// The last level's change, on the requested grid. Where rock has moved, the level's own ground takes
// the input's place, or a cliff that two grids sample differently would show through its scree.

INPUT(0, ground)
INPUT(1, level_ground)
INPUT(2, change)
INPUT(3, east)
INPUT(4, south)
OUTPUT(5, result)
OUTPUT(6, debris)

void compute(ivec2 at)
{
    float moved = saturate(length(vec2(east(at), south(at))) / (0.1 * pass.step_m.x * pass.step_m.y));
    float rise = change(at) + moved * (level_ground(at) - ground(at));
    put_result(at, ground(at) + rise);
    put_debris(at, max(rise, 0));
}
