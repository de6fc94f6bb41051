#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/in_place.glsl"

// One step: the slope drives more rock across a sample's east and south faces, and friction takes
// back a fixed amount. They balance at the talus angle, or with nothing carried at all. What has
// crossed a face is held as the height that it makes on one sample.

ARGS { float reach_m, momentum; int steps; } args;
INPUT(0, ground)
INPUT(1, change)
INPUT(2, tangent)
INPUT(3, start_east)
INPUT(4, start_south)
IN_PLACE(5, added_east)
IN_PLACE(6, added_south)
IN_PLACE(7, ahead_east)
IN_PLACE(8, ahead_south)

void compute(ivec2 at)
{
    ivec2 east = at + ivec2(1, 0), south = at + ivec2(0, 1);
    precise vec2 fall = ((ground(at) - vec2(ground(east), ground(south))) +
                         (change(at) - vec2(change(east), change(south)))) /
                        pass.step_m;
    float pace_m2 = 0.25 / dot(1 / pass.step_m, 1 / pass.step_m); // the most that is stable
    vec2 start = vec2(start_east(at), start_south(at));
    vec2 driven = vec2(ahead_east(at), ahead_south(at)) + pace_m2 * fall / pass.step_m;

    float viscous = pace_m2 / (args.reach_m * args.reach_m);
    float held =
        (pace_m2 * tangent(at) / max(length((start + driven) * pass.step_m), 1e-20) + viscous) /
        (1 + viscous);
    vec2 added = held < 1 ? driven - held * (start + driven) : -start;
    vec2 ahead = added + args.momentum * (added - vec2(added_east(at), added_south(at)));
    put_added_east(at, added.x);
    put_added_south(at, added.y);
    put_ahead_east(at, ahead.x);
    put_ahead_south(at, ahead.y);
}
