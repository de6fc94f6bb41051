#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/place.glsl"
#include "common/range.glsl"
#include "params/aspect.glsl"

INPUT(0, terrain)
GRADIENT(terrain)
OUTPUT(1, result)
OUTPUT(2, facing)

float bearing_deg(vec2 way)
{
    float from_axis = way.x == 0 ? 0 : degrees(atan_exact(abs(way.x) / max(abs(way.y), 1e-20)));
    float east_side = way.y < 0 ? 180 - from_axis : from_axis;
    return way.x < 0 ? 360 - east_side : east_side;
}

void compute(ivec2 at)
{
    vec2 downhill = -terrain_gradient(at);
    float angle = bearing_deg(downhill), span = params.high_deg - params.low_deg;
    span += span < 0 ? 360 : 0;
    float off_middle = mod(angle - params.low_deg - span / 2 + 180, 360) - 180;
    float mask = span >= 360 ? 1 : within(off_middle, -span / 2, span / 2, params.softness_deg);
    mask *= ease(0, max(params.level_deg, 1e-6), degrees(atan_exact(length(downhill))));
    put_result(at, params.invert ? 1 - mask : mask);
    put_facing(at, angle);
}
