#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/drainage.glsl"

// What a sample's shares must be multiplied by to sum to one.

INPUT(0, height)
OUTPUT(1, scale)

void compute(ivec2 at)
{
    float here = height(at), total = 0;
#define ADD_SHARE(d, offset) total += share(here - height(at + offset), offset);
    EACH_NEIGHBOUR(ADD_SHARE)
    put_scale(at, total > 1e-30 && !is_on_edge(at) ? 1 / total : 0);
}
