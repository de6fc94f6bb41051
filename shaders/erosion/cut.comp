#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "erosion/level.glsl"
#include "erosion/stencil.glsl"

// One explicit step of stream power, which never cuts below the lowest neighbour.

INPUT(0, height)
INPUT(1, flow)
INPUT(2, hardness)
INPUT(3, relief)
OUTPUT(4, result)
RING(height)

void compute(ivec2 at)
{
    float here = height(at);
    Ring ring = height_ring(at, here);
    float pull = retreat(flow(at), hardness(at));
    float excess = max(descent(ring) - graded_slope(flow(at), relief(at)), 0) * sqrt(cell_m2());
    float room = clamp(here - pass.sea_level_m, 0, max(deepest_drop(ring), 0));
    put_result(at, here - min(excess * pull / (1 + pull), room));
}
