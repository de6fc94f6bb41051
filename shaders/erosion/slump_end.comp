#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "erosion/volume.glsl"

// What has crossed each face, for the next level, and the change that it makes. That is counted in
// integers, so the two samples beside a face gain and lose exactly the same.

ARGS { int fraction_bits; } args; // of a metre
INPUT(0, start_east)
INPUT(1, start_south)
INPUT(2, added_east)
INPUT(3, added_south)
OUTPUT(4, east)
OUTPUT(5, south)
OUTPUT(6, change)

// Far more may pass through a sample than stays on it, so the counts wrap round.
ivec2 counted(vec2 height_m)
{
    const float WRAP = 4294967296.0;
    precise vec2 units = roundEven(height_m * float(1 << args.fraction_bits));
    units -= WRAP * roundEven(units * (1 / WRAP));
    return ivec2(mix(units, -units, equal(units, vec2(WRAP / 2))));
}

ivec2 crossed(ivec2 east_of, ivec2 south_of)
{
    return counted(vec2(start_east(east_of), start_south(south_of))) +
           counted(vec2(added_east(east_of), added_south(south_of)));
}

void compute(ivec2 at)
{
    // The face beyond the edge mirrors the one before it, so that an enlargement is 0 on the edge.
    ivec2 beyond = ivec2(equal(at, pass.grid - 1));
    ivec2 x = at - ivec2(beyond.x, 0), y = at - ivec2(0, beyond.y);
    put_east(at, (start_east(x) + added_east(x)) * (1 - 2 * beyond.x) * pass.step_m.x);
    put_south(at, (start_south(y) + added_south(y)) * (1 - 2 * beyond.y) * pass.step_m.y);

    ivec2 inside = ivec2(greaterThan(at, ivec2(0)));
    ivec2 gain = inside * crossed(at - ivec2(1, 0), at - ivec2(0, 1)) - crossed(at, at);

    put_change(at, ldexp(float(total_gain(at, gain)), -args.fraction_bits));
}
