#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

ARGS { vec2 lag; } args; // in samples
INPUT(0, talus_deg)
INPUT(1, coarse_east) // enlarged as if they lay on the samples, and so out of place by the lag
INPUT(2, coarse_south)
OUTPUT(3, tangent)
OUTPUT(4, start_east)
OUTPUT(5, start_south)
OUTPUT(6, added_east)
OUTPUT(7, added_south)
OUTPUT(8, ahead_east)
OUTPUT(9, ahead_south)

void compute(ivec2 at)
{
    // Nothing crosses the world's edge.
    vec2 behind = vec2(coarse_east(at - ivec2(1, 0)), coarse_south(at - ivec2(0, 1))) *
                  vec2(greaterThan(at, ivec2(0)));
    vec2 start = mix(vec2(coarse_east(at), coarse_south(at)), behind, args.lag) / pass.step_m *
                 vec2(lessThan(at, pass.grid - 1));
    put_tangent(at, tan(radians(talus_deg(at))));
    put_start_east(at, start.x);
    put_start_south(at, start.y);
    put_added_east(at, 0);
    put_added_south(at, 0);
    put_ahead_east(at, 0);
    put_ahead_south(at, 0);
}
