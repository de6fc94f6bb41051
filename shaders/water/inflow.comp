#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/drainage.glsl"

// Moves the water one sample downhill.

INPUT(0, height)
INPUT(1, scale)
INPUT(2, flow)
INPUT(3, rain)
INPUT(4, inherited)
OUTPUT(5, result)

void compute(ivec2 at)
{
    float here = height(at), total = clamp(rain(at), 0, 4) * (pass.step_m.x * pass.step_m.y);
#define GATHER(d, offset) \
    total += flow(at + offset) * (scale(at + offset) * share(height(at + offset) - here, offset));
    EACH_NEIGHBOUR(GATHER)
    // A pit too small for the level before to know must not swallow its river.
    put_result(at, max(total, 0.15 * inherited(at)));
}
