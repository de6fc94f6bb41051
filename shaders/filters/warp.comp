#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/bicubic.glsl"
#include "common/noise.glsl"
#include "params/warp.glsl"

INPUT(0, source)
BICUBIC(source)
INPUT(1, field)
OUTPUT(2, result)

void compute(ivec2 at)
{
    vec2 push = bearing(params.angle_deg);
    if (params.by == BY_NOISE) {
        push = fractal_pair(position_m(at), params.feature_m, params.octaves, params.seed);
        push *= inversesqrt(1 + dot(push, push));
    }
    float distance_m = params.distance_m * clamp(field(at), -1, 1);
    put_result(at, source_cubic(at, in_samples(-distance_m * push)));
}
