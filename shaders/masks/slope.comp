#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/range.glsl"
#include "params/slope.glsl"

INPUT(0, terrain)
GRADIENT(terrain)
OUTPUT(1, result)
OUTPUT(2, steepness)

void compute(ivec2 at)
{
    float angle = degrees(atan_exact(length(terrain_gradient(at))));
    // A limit at the very end of the scale is no limit, and has no soft edge.
    float mask = within(angle, params.low_deg > 0 ? params.low_deg : -1e3,
                        params.high_deg < 90 ? params.high_deg : 1e3, params.softness_deg);
    put_result(at, params.invert ? 1 - mask : mask);
    put_steepness(at, angle);
}
