#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

INPUT(0, height)
INPUT(1, flow)
INPUT(2, loss)
OUTPUT(3, result)

void compute(ivec2 at)
{
    // Rivers and shores stay where they are, or the rivers would be dammed.
    float cell_m = min(pass.step_m.x, pass.step_m.y), here = height(at);
    float bare = 1 / (1 + flow(at) / (400 * cell_m * cell_m));
    float inland = saturate((here - pass.sea_level_m) / cell_m);
    put_result(at, here + max(loss(at), 0) * bare * inland);
}
