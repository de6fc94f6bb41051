#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/drainage.glsl"
#include "erosion/level.glsl"

// The terms for the lowest surface above the ground on which every river keeps its grade. The
// solver takes minima, so they are all negated.

INPUT(0, height)
INPUT(1, flow)
INT_INPUT(2, direction)
INPUT(3, relief)
OUTPUT(4, factor)
OUTPUT(5, constant)
OUTPUT(6, limit)

void compute(ivec2 at)
{
    int way = direction(at);
    put_factor(at, way < PIT ? 1 : 0);
    put_constant(at,
                 way < PIT ? -distance_m(way) * graded_slope(flow(at), relief(at)) : -height(at));
    put_limit(at, -height(at));
}
