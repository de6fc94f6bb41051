#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/corners.glsl"

// Labels on another grid. The samples around vote, so borders are curves and not stairs.

ARGS { ivec2 labels_grid; } args;
INPUT(0, labels)
OUTPUT(1, label)
OUTPUT(2, divide)

vec4 b_spline(float t)
{
    vec2 ends = vec2(1 - t, t), middles = 2.0 / 3 + ends.yx * ends.yx * (ends.yx / 2 - 1);
    ends *= ends * ends / 6;
    return vec4(ends.x, middles, ends.y);
}

// Every sample of the edge is an outlet of its own, so it goes with the land inside it.
float inner(ivec2 at)
{
    return labels(clamp(at, ivec2(1), max(args.labels_grid - 2, 1)));
}

void compute(ivec2 at)
{
    Cell cell = cell_in(args.labels_grid, at);
    vec4 across = b_spline(cell.weights.y + cell.weights.w);
    vec4 down = b_spline(cell.weights.z + cell.weights.w);
    vec4 candidates = CORNERS(inner, cell), votes = vec4(0);
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            votes += across[x] * down[y] *
                     vec4(equal(candidates, vec4(inner(cell.first + ivec2(x, y) - 1))));
    float best = most(votes);
    put_label(at, most(mix(vec4(0), candidates, equal(votes, vec4(best)))));
    put_divide(at, 1 - smoothstep(0.7, 0.98, best));
}
