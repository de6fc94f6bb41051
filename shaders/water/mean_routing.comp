#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/drainage.glsl"
#include "common/in_place.glsl"

// Adds one routing to the running means.

ARGS { int rain_unit, routing; } args;
INT_INPUT(0, total)
INT_INPUT(1, direction)
IN_PLACE(2, area)
IN_PLACE(3, east)
IN_PLACE(4, north)

void compute(ivec2 at)
{
    int way = direction(at);
    vec2 along = way < PIT ? vec2(toward(way)) * pass.step_m / distance_m(way) : vec2(0);
    vec3 mean = vec3(float(uint(total(at))) / args.rain_unit * pass.step_m.x * pass.step_m.y,
                     along.x, -along.y);
    if (args.routing > 0)
        mean = mix(vec3(area(at), east(at), north(at)), mean, 1.0 / (args.routing + 1));
    put_area(at, mean.x);
    put_east(at, mean.y);
    put_north(at, mean.z);
}
