#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/drainage.glsl"

// Counts the sites that drain through each, one step farther upstream than before.

INPUT(0, way)
INPUT(1, before)
OUTPUT(2, count)

void compute(ivec2 at)
{
    float total = 1;
#define GATHER(d, offset) \
    total += way(at + offset) == (d ^ 4) && is_in_grid(at + offset) ? before(at + offset) : 0;
    EACH_NEIGHBOUR(GATHER)
    put_count(at, total);
}
