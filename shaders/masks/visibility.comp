#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/place.glsl"
#include "params/visibility.glsl"

INPUT(0, clearance)
OUTPUT(1, result)

void compute(ivec2 at)
{
    float seen = ease(-params.softness_m / 2, params.softness_m / 2,
                      clearance(at) + params.target_m);
    seen *= ease(1, 0.98, distance(position_m(at), params.center) / params.radius_m);
    put_result(at, params.invert ? 1 - seen : seen);
}
