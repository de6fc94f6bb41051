#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/gradient_map.glsl"
#include "common/stops.glsl"

INPUT(0, terrain)
COLOUR_OUTPUT(1, result)
COLOUR_RAMP(gradient)

void compute(ivec2 at)
{
    float span = params.high - params.low;
    float t = span != 0 ? (terrain(at) - params.low) / span : step(params.low, terrain(at));
    put_result(at, vec4(gradient_at(t), 1));
}
