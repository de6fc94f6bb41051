#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/in_place.glsl"
#include "water/shallow.glsl"

// The slope of the surface speeds up the water in each pipe, and Manning's friction slows it.

const float GRAVITY = 9.81;
const float DEEPEST_FLOW_M = 8; // deeper water would carry waves too fast for the step
const float CALMING = 0.99;     // a step; a lake has too little friction to stop sloshing

// With these widths, in cells, a slope carries as much along an axis as along a diagonal.
const float STRAIGHT = 0.457, SLANTED = 0.323;

INT_IN_PLACE(0, pipe_0)
INT_IN_PLACE(1, pipe_1)
INT_IN_PLACE(2, pipe_2)
INT_IN_PLACE(3, pipe_3)
INPUT(4, bed)
INT_INPUT(5, depth)

#define NEIGHBOURS(read) \
    read(at + ivec2(1, 0)), read(at + ivec2(1, 1)), read(at + ivec2(0, 1)), read(at + ivec2(-1, 1))

void compute(ivec2 at)
{
    int mine = depth(at);
    ivec4 theirs = ivec4(NEIGHBOURS(depth));
    vec4 step_up = max(vec4(NEIGHBOURS(bed)), pass.sea_level_m) - max(bed(at), pass.sea_level_m);
    vec4 fall = vec4(mine - theirs) / UNITS_PER_M - step_up;
    vec4 flowing =
        max(vec4(mine / UNITS_PER_M), step_up + vec4(theirs) / UNITS_PER_M) - max(step_up, 0);
    flowing = clamp(flowing, 1e-6, DEEPEST_FLOW_M);

    float diagonal_m = length(pass.step_m);
    vec4 length_m = vec4(pass.step_m.x, diagonal_m, pass.step_m.y, diagonal_m);
    vec4 width_m =
        vec4(STRAIGHT, SLANTED * sqrt(2), STRAIGHT, SLANTED * sqrt(2)) * cell_m2() / length_m;
    vec4 units_per_m2_s = width_m * (args.step_s * UNITS_PER_M / cell_m2());

    // The friction is implicit: q (1 + drag |q|) = pushed.
    vec4 before = vec4(pipe_0(at), pipe_1(at), pipe_2(at), pipe_3(at)) / units_per_m2_s;
    vec4 pushed = before * mix(vec4(1), vec4(CALMING), flowing / DEEPEST_FLOW_M) +
                  GRAVITY * args.step_s * flowing * fall / length_m;
    vec4 drag =
        GRAVITY * args.step_s * args.roughness * args.roughness * pow(flowing, vec4(-7.0 / 3));
    vec4 wanted = units_per_m2_s * 2 * pushed / (1 + sqrt(1 + 4 * drag * abs(pushed)));

    // No pipe takes more than an eighth, so a depth never falls below zero.
    ivec4 moved = clamp(ivec4(round(clamp(wanted, -1e9, 1e9))), -(theirs / 8), ivec4(mine / 8));
    bvec2 inside = lessThan(at, pass.grid - 1);
    put_pipe_0(at, inside.x ? moved.x : 0);
    put_pipe_1(at, all(inside) ? moved.y : 0);
    put_pipe_2(at, inside.y ? moved.z : 0);
    put_pipe_3(at, inside.y && at.x > 0 ? moved.w : 0);
}
