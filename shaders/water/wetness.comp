#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/wetness.glsl"

// The topographic wetness index of Beven and Kirkby (1979).

const float LEAST_SLOPE = 0.01;

INPUT(0, terrain)
GRADIENT(terrain)
INPUT(1, log_supply)
OUTPUT(2, result)
OUTPUT(3, index)

void compute(ivec2 at)
{
    float wetness = log_supply(at) - log(max(length(terrain_gradient(at)), LEAST_SLOPE));
    float mask = smoothstep(0, 1, (wetness - params.dry) / max(params.wet - params.dry, 1e-3));
    put_result(at, terrain(at) < pass.sea_level_m ? 1 : mask);
    put_index(at, wetness);
}
