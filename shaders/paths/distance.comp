#version 450
#extension GL_GOOGLE_include_directive : require
// How far the nearest centre line is, and which way it runs there.
#include "common/kernel.glsl"
#include "paths/pieces.glsl"

OUTPUT(0, away)
OUTPUT(1, direction)

ARGS {
    BIN_ARGS;
    float range_m;
} args;

void compute(ivec2 at)
{
    float nearest_m = args.range_m;
    vec2 tangent = vec2(0, 1);
    uvec2 bin = bin_of(at, args.first, args.columns, args.shift);
    for (uint entry = bin.x; entry < bin.y; entry++) {
        Glance glance = glance_at(at, entry);
        if (glance.least_m >= nearest_m)
            continue;
        Foot foot = find_foot(glance);
        tangent = length(foot.away) < nearest_m ? foot.tangent : tangent;
        nearest_m = min(nearest_m, length(foot.away));
    }
    // Half the angle has no quadrants to tell apart.
    float turn = tangent.y < -0.999999 ? PI : 2 * atan_exact(tangent.x / (1 + tangent.y));
    put_away(at, nearest_m);
    put_direction(at, degrees(turn) + (turn < 0 ? 360 : 0));
}
