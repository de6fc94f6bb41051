#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/drainage.glsl"
#include "params/flow.glsl"

INPUT(0, area)
OUTPUT(1, result)

float strength(ivec2 at)
{
    float span = max(log(params.full_m2 / params.start_m2), 1e-3);
    return saturate(log(max(area(at) / params.start_m2, 1)) / span);
}

void compute(ivec2 at)
{
    // A little of the neighbours hides the steps of a slanting line.
    float sum = 12 * strength(at);
#define ADD(d, offset) sum += (d % 2 == 0 ? 2 : 0.5) * strength(at + offset);
    EACH_NEIGHBOUR(ADD)
    put_result(at, saturate(sum / 22));
}
