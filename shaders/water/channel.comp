#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "paths/pieces.glsl"

// The water in rivers' beds. One too narrow for the grid is spread over the cells that it crosses.

const float MANNING = 0.045, SLOWEST = 0.4, FASTEST = 3.5;

ARGS { BIN_ARGS; float bed_m, bed_per_width, raise_m; bool at_bottom; } args;
INPUT(0, ground)
INPUT(1, lake_depth)
OUTPUT(2, water)
OUTPUT(3, depth)
OUTPUT(4, east)
OUTPUT(5, north)

void compute(ivec2 at)
{
    float cell_m = max(pass.step_m.x, pass.step_m.y), ground_m = ground(at), covered = 0;
    float depth_m = 0;
    vec3 current = vec3(0, 0, 1e-20); // a weighted sum, and its weight
    uvec2 bin = bin_of(at, args.first, args.columns, args.shift);
    for (uint entry = bin.x; entry < bin.y; entry++) {
        Glance glance = glance_at(at, entry);
        if (glance.least_m > glance.widest_m + cell_m / 2)
            continue;
        Foot foot = find_foot(glance);
        vec4 z = pieces[glance.piece].z, section = pieces[glance.piece].section;
        float t = foot.t, half_m = mix(section.x, section.y, t), across_m = length(foot.away);
        float cover = saturate(
            (min(half_m, across_m + cell_m / 2) - max(-half_m, across_m - cell_m / 2)) / cell_m);
        float full_m = args.bed_m + args.bed_per_width * 2 * half_m;
        float grade = max(-(z.y + t * (2 * z.z + 3 * t * z.w)) / foot.speed, 0);
        float line_m = z.x - ground_m + t * (z.y + t * (z.z + t * z.w)) - grade * foot.ahead_m;
        float standing_m =
            clamp(line_m + args.raise_m + (args.at_bottom ? full_m : 0), 0, 2 * full_m);
        covered = max(covered, cover);
        depth_m =
            max(depth_m, cover * mix(0.75 * full_m, standing_m, smoothstep(1, 3, half_m / cell_m)));

        float speed =
            clamp(pow(0.75 * full_m + 1e-6, 2.0 / 3) * sqrt(grade) / MANNING, SLOWEST, FASTEST);
        float aside = across_m / (half_m + cell_m);
        current += cover / (1 + foot.ahead_m * foot.ahead_m) *
                   vec3(foot.tangent * speed * (1 - 0.5 * aside * aside), 1);
    }
    // A river's current dies away in a lake or the sea, and the sea is not its water.
    float lake_m = lake_depth(at), sea_m = max(pass.sea_level_m - ground_m, 0);
    vec2 velocity = current.xy / current.z * (1 - smoothstep(2, 8, max(lake_m, sea_m)));
    put_water(at, lake_m > 0 ? 1 : covered);
    put_depth(at, max(depth_m * (1 - smoothstep(2, 8, sea_m)), lake_m));
    put_east(at, velocity.x);
    put_north(at, velocity.y);
}
