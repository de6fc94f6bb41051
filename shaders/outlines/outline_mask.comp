#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/outline_mask.glsl"

INPUT(0, outside_m)
INPUT(1, thickness_m)
OUTPUT(2, result)

// A hard edge is a ramp one sample wide, which keeps the area. A softer one is eased.
float cover(float away_m)
{
    float sample_m = sqrt(pass.step_m.x * pass.step_m.y), width_m = max(params.softness_m, sample_m);
    float t = saturate(0.5 - away_m / width_m);
    return lerp(t, t * t * (3 - 2 * t), saturate(width_m / sample_m - 1));
}

void compute(ivec2 at)
{
    float away_m = outside_m(at) - params.grow_m;
    // A path that is thinner than its edge covers only what lies between its two sides.
    float mask = max(cover(away_m) - cover(away_m + thickness_m(at) + 2 * params.grow_m), 0);
    put_result(at, params.invert ? 1 - mask : mask);
}
