#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/in_place.glsl"
#include "erosion/slump_step.glsl"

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
    precise vec2 fall = ((ground(at) - vec2(ground(east), ground(south))) + (change(at) - vec2(change(east), change(south)))) / pass.step_m;
    vec2 added = slump_step(fall, vec2(start_east(at), start_south(at)), vec2(ahead_east(at), ahead_south(at)),
                            tangent(at), args.reach_m);
    vec2 ahead = added + args.momentum * (added - vec2(added_east(at), added_south(at)));
    put_added_east(at, added.x);
    put_added_south(at, added.y);
    put_ahead_east(at, ahead.x);
    put_ahead_south(at, ahead.y);
}
