// The distance to the nearest edge in a block's list. A sample lies on the same side as its block's
// anchor unless the line between them crosses an odd number of edges. A long list takes several
// passes.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

ARGS {
    ivec2 origin; // the chunk's first sample
    vec2 anchor;  // in samples from a block's first
    float reach_m;
    bool areas;
    uint first, end;
} args;
layout(binding = 2, r32f) uniform image2D distances;
layout(binding = 3, r32f) uniform image2D thicknesses;
BUFFER(0, float, edges) // from, to and radius
BUFFER(1, uint, lists)

const int BLOCK = 16, BLOCKS = 64;
const uint FLAG = 1u << 31;

// Precise, so that two edges agree about the corner that they share.
bool turns_left(vec2 a, vec2 b)
{
    precise float one = a.x * b.y, other = a.y * b.x;
    return one > other;
}

void compute(ivec2 at)
{
    ivec2 local = at - args.origin, block = local / BLOCK;
    vec2 step_m = vec2(1, -1) * pass.step_m;
    precise vec2 here = local * step_m, to_anchor = (args.anchor - local % BLOCK) * step_m;
    uint start = lists[2 * (block.y * BLOCKS + block.x)];
    uint count = lists[2 * (block.y * BLOCKS + block.x) + 1];

    bool inside = count >= FLAG;
    float nearest_m = args.reach_m, thickness_m = 1e9;
    if (args.first > 0) {
        nearest_m = imageLoad(distances, at - pass.views[0].xy).x;
        thickness_m = imageLoad(thicknesses, at - pass.views[1].xy).x;
        inside = args.areas && nearest_m < 0;
        nearest_m = inside ? -nearest_m : nearest_m;
    }
    for (uint i = args.first; i < min(count & ~FLAG, args.end); i++) {
        uint entry = lists[start + i], word = 5 * (entry & ~FLAG);
        precise vec2 from = vec2(edges[word], edges[word + 1]) - here;
        precise vec2 to = vec2(edges[word + 2], edges[word + 3]) - here;
        vec2 along = to - from;
        float radius_m = edges[word + 4];
        float t = saturate(-dot(from, along) / max(dot(along, along), 1e-20));
        float away_m = length(from + t * along) - radius_m;
        thickness_m = away_m < nearest_m && !args.areas ? 2 * radius_m : thickness_m;
        nearest_m = min(nearest_m, away_m);
        bool straddles = turns_left(to_anchor, from) != turns_left(to_anchor, to);
        inside = inside != (args.areas && straddles && turns_left(from, to) != (entry >= FLAG));
    }
    imageStore(distances, at - pass.views[0].xy, vec4(max(inside ? -nearest_m : nearest_m, -args.reach_m)));
    imageStore(thicknesses, at - pass.views[1].xy, vec4(thickness_m));
}
