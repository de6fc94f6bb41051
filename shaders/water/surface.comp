#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/corners.glsl"
#include "params/water.glsl"

// The simulated water on the requested grid. Deep water keeps its level, and finds its own shore on
// the finer ground. A shallow stream keeps its depth, or every bump would break it.

ARGS { ivec2 water_grid; } args;
INPUT(0, ground)
INPUT(1, bed)
INPUT(2, depth)
INPUT(3, east)
INPUT(4, north)
OUTPUT(5, shown_depth)
OUTPUT(6, shown_east)
OUTPUT(7, shown_north)

void compute(ivec2 at)
{
    Cell cell = cell_in(args.water_grid, at);
    vec4 depths = CORNERS(depth, cell), shares = cell.weights * depths;
    float blended_m = dot(shares, vec4(1));
    shares /= max(blended_m, 1e-20);
    vec2 velocity = vec2(dot(shares, CORNERS(east, cell)), dot(shares, CORNERS(north, cell)));

    // Squared, the shares let no film on a bank lift the level.
    vec4 votes = shares * shares;
    float level_m =
        dot(votes, CORNERS(bed, cell) - ground(at) + depths) / max(dot(votes, vec4(1)), 1e-20);
    float pooled = smoothstep(0.2, 0.8, most(depths)) * (1 - smoothstep(1, 2.5, length(velocity)));
    float depth_m = mix(blended_m, clamp(level_m, 0, 4 * most(depths)), pooled);

    depth_m *= params.min_depth_m > 0 ? smoothstep(1, 2, depth_m / params.min_depth_m) : 1;
    put_shown_depth(at, depth_m);
    put_shown_east(at, depth_m > 0 ? velocity.x : 0);
    put_shown_north(at, depth_m > 0 ? velocity.y : 0);
}
