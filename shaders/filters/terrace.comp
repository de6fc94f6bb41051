#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "common/place.glsl"
#include "params/terrace.glsl"

INPUT(0, source)
OUTPUT(1, result)
OUTPUT(2, risers)

// In steps.
float tread(float index)
{
    uint chance = hash(ivec2(clamp(index, -1e9, 1e9), 0), scramble(params.seed));
    return index + 0.8 * params.uneven * (unit_float(chance) - 0.5);
}

void compute(ivec2 at)
{
    vec2 point_m = position_m(at);
    float dip_m = tan(radians(params.tilt_deg)) * turned(point_m, params.angle_deg).y;
    float level = (source(at) + dip_m) / params.step_m;
    if (params.wobble > 0)
        level += params.wobble * fractal(point_m, 12 * params.step_m, 4, params.seed);

    float index = floor(level);
    index += level < tread(index) ? -1 : level >= tread(index + 1) ? 1 : 0;
    float thickness = max(tread(index + 1) - tread(index), 0.1);
    float t = saturate((level - tread(index)) / thickness);
    float half_riser = lerp(0.5, 0.06, params.flatness);
    float stepped = lerp(t, ease(0.5 - half_riser, 0.5 + half_riser, t), sqrt(params.flatness));
    put_result(at, source(at) + (stepped - t) * thickness * params.step_m);
    put_risers(at, ease(half_riser, 0.5 * half_riser, abs(t - 0.5)));
}
