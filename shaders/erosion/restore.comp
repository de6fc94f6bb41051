#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "erosion/level.glsl"

// Blurs what the land has lost, along x in step 0 and along y in step 1, which adds it back.

const int RADIUS = 8;

INPUT(0, height)
INPUT(1, target)
INPUT(2, blurred)
OUTPUT(3, result)

void compute(ivec2 at)
{
    float sum = 0, total = 0;
    for (int i = -RADIUS; i <= RADIUS; i++) {
        float weight = exp2(-0.04 * i * i);
        sum += weight * (level.step == 0 ? target(at + ivec2(i, 0)) - height(at + ivec2(i, 0))
                                         : blurred(at + ivec2(0, i)));
        total += weight;
    }
    float lost = sum / total;
    if (level.step == 0) {
        put_result(at, lost);
        return;
    }
    // Debris nearby is a gain, and taking it back must not dig a moat in ground that had none.
    float here = height(at), lowest = max(min(here, target(at)), pass.sea_level_m);
    put_result(at, here < pass.sea_level_m ? here : max(here + level.restoring * lost, lowest));
}
