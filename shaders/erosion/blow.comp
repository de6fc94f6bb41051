#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "erosion/volume.glsl"

// One step of sand moving with the wind and downhill. Both samples beside a face work out the same
// integer flux, so volume is kept exactly. An open edge keeps its depth, and so feeds the wind.

const float DOWNHILL = 3; // a slope of 1 in this many stops the wind's sand

ARGS { float wind_deg, pace; bool closed; } args;
INPUT(0, ground)
INPUT(1, sand)
INPUT(2, speed)
INT_INPUT(3, moved)
INT_OUTPUT(4, result)

struct Place {
    float ground, depth, speed;
};

Place place(ivec2 at)
{
    precise float depth = sand(at) + moved(at) / UNITS_PER_M;
    return Place(ground(at), depth, speed(at));
}

// From a to the next sample along an axis.
int flux(Place a, Place b, float wind, float step_m)
{
    float shortest_m = min(pass.step_m.x, pass.step_m.y);
    precise float fall = ((a.ground - b.ground) + (a.depth - b.depth)) / step_m;
    precise float share =
        clamp(args.pace * shortest_m / step_m * (wind * (a.speed + b.speed) / 2 + DOWNHILL * fall),
              -0.24, 0.24);
    // Only the top of a deep bed moves, which also keeps the step stable.
    precise float amount =
        share * clamp(share > 0 ? a.depth : b.depth, 0, min(0.5 * shortest_m, 500)) * UNITS_PER_M;
    return int(amount);
}

void compute(ivec2 at)
{
    const ivec2 X = ivec2(1, 0), Y = ivec2(0, 1);
    vec2 wind = bearing(args.wind_deg) * vec2(-1, 1);
    Place here = place(at);
    ivec2 entering = ivec2(flux(place(at - X), here, wind.x, pass.step_m.x),
                           flux(place(at - Y), here, wind.y, pass.step_m.y));
    ivec2 leaving = ivec2(flux(here, place(at + X), wind.x, pass.step_m.x),
                          flux(here, place(at + Y), wind.y, pass.step_m.y));
    ivec2 gain =
        entering * ivec2(greaterThan(at, ivec2(0))) - leaving * ivec2(lessThan(at, pass.grid - 1));
    put_result(at, is_on_edge(at) && !args.closed ? 0 : moved(at) + total_gain(at, gain));
}
