#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "erosion/volume.glsl"

// One step: sand leaves a sample for those that lack more of what they want, while it has any. Both
// samples beside a face work out the same integer, so volume is kept exactly.

INT_INPUT(0, held)
INT_INPUT(1, wanted)
INT_OUTPUT(2, result)

int inflow(ivec2 from, int mine, int surplus, float rate)
{
    int theirs = held(from);
    return clamp(int(rate * float(theirs - wanted(from) - surplus)), -(mine >> 2), theirs >> 2);
}

void compute(ivec2 at)
{
    const ivec2 X = ivec2(1, 0), Y = ivec2(0, 1);
    vec2 shortness = min(pass.step_m.x, pass.step_m.y) / pass.step_m;
    vec2 rate = 0.2 * shortness * shortness;
    int mine = held(at), surplus = mine - wanted(at);
    ivec2 gain =
        ivec2(inflow(at + X, mine, surplus, rate.x) + inflow(at - X, mine, surplus, rate.x),
              inflow(at + Y, mine, surplus, rate.y) + inflow(at - Y, mine, surplus, rate.y));
    put_result(at, mine + total_gain(at, gain));
}
