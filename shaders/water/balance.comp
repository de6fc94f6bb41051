#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/in_place.glsl"
#include "water/shallow.glsl"

PIPES
INPUT(4, bed)
INPUT(5, source)
INT_IN_PLACE(6, depth)
IN_PLACE(7, passed_east)
IN_PLACE(8, passed_north)

// A fraction of a unit comes as a whole one every so many steps.
int supplied(ivec2 at)
{
    float units = min(source(at) * args.step_s * UNITS_PER_M, MOST_UNITS), part = fract(units);
    return int(units) + int(part * (args.step + 1)) - int(part * args.step);
}

void compute(ivec2 at)
{
    ivec4 own = own_pipes(at), arriving = arriving_pipes(at), gain = arriving - own;
    int units = depth(at) + gain.x + gain.y + gain.z + gain.w + supplied(at);
    put_depth(at, is_sink(at, bed(at)) ? 0 : min(units, MOST_UNITS));
    vec2 carried = carried_m2(own, arriving);
    put_passed_east(at, passed_east(at) + carried.x);
    put_passed_north(at, passed_north(at) + carried.y);
}
