#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/drainage.glsl"
#include "water/shallow.glsl"

// The solver's terms: a stream has its own depth, and a lake takes that of the stream below it.

const float DEEPEST_M = 3; // a larger river is wider than a sample, and spreads from this start

INPUT(0, ground)
INPUT(1, brim)
INT_INPUT(2, direction)
INT_INPUT(3, total)
OUTPUT(4, factor)
OUTPUT(5, constant)
OUTPUT(6, limit)

void compute(ivec2 at)
{
    int way = direction(at);
    float slope = way < PIT ? (brim(at) - brim(at + toward(way))) / distance_m(way) : 0;
    float per_m = float(uint(total(at))) / args.counts_per_m3_s / (0.7 * sqrt(cell_m2()));
    float manning = pow(max(per_m * args.roughness / sqrt(max(slope, 0.003)), 1e-20), 0.6);
    bool lake = brim(at) > ground(at);
    put_factor(at, lake ? 1 : 0);
    put_constant(at, lake || total(at) == 0 ? 0 : max(manning, per_m / 3));
    put_limit(at, DEEPEST_M);
}
