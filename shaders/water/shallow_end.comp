#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/shallow.glsl"

PIPES
INPUT(4, bed)
INPUT(5, ground)
INT_INPUT(6, units)
OUTPUT(7, depth)
OUTPUT(8, east)
OUTPUT(9, north)

void compute(ivec2 at)
{
    // The edge is drained at every step. It shows the water that is about to leave over it.
    ivec2 inner = clamp(at, ivec2(1), max(pass.grid - 2, 1));
    float depth_m = ground(at) < pass.sea_level_m
                        ? 0
                        : units(inner) / UNITS_PER_M + (bed(inner) - ground(inner));
    depth_m = max(depth_m - max(ground(at) - ground(inner), 0), 0);
    vec2 velocity =
        carried_m2(own_pipes(inner), arriving_pipes(inner)) / args.step_s / max(depth_m, 1e-4);
    velocity = depth_m > 0 && units(inner) > 0
                   ? velocity * min(depth_m * UNITS_PER_M / units(inner), 1)
                   : vec2(0);
    put_depth(at, depth_m);
    put_east(at, velocity.x);
    put_north(at, velocity.y);
}
