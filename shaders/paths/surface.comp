#version 450
#extension GL_GOOGLE_include_directive : require
// How much of each sample's cell the paths' beds and shoulders cover.
#include "common/kernel.glsl"
#include "paths/pieces.glsl"

OUTPUT(0, surface)
OUTPUT(1, shoulder)

ARGS {
    BIN_ARGS;
    float shoulder_m;
} args;

void compute(ivec2 at)
{
    float cell_m = max(pass.step_m.x, pass.step_m.y);
    vec2 covered = vec2(0); // by the bed, and by the bed and the shoulders
    uvec2 bin = bin_of(at, args.first, args.columns, args.shift);
    for (uint entry = bin.x; entry < bin.y; entry++) {
        Glance glance = glance_at(at, entry);
        if (glance.least_m > glance.widest_m + args.shoulder_m + cell_m / 2)
            continue;
        Foot foot = find_foot(glance);
        vec2 halves = pieces[glance.piece].section.xy;
        vec2 half_m = mix(halves.x, halves.y, foot.t) + vec2(0, args.shoulder_m);
        float across_m = walled_distance_m(glance.piece, foot);
        vec2 overlap_m = min(half_m, across_m + cell_m / 2) - max(-half_m, across_m - cell_m / 2);
        covered = max(covered, min(overlap_m / cell_m, 1));
    }
    put_surface(at, covered.x);
    put_shoulder(at, covered.y - covered.x);
}
