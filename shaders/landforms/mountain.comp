#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "landforms/landform.glsl"
#include "params/mountain.glsl"

OUTPUT(0, result)
OUTPUT(1, area)

// A roof along each main ridge, from 1 at the summit down to 0. The valleys are where roofs meet.
float massif(vec2 point)
{
    point *= 0.85;
    point += 0.2 * params.irregularity * ease(0, 0.35, length(point)) *
             wander(2.2 * point, params.seed);
    float top = -1;
    for (int i = 0; i < params.ridges; i++) {
        vec2 chance = unit_pair(hash(ivec2(i, 0), scramble(params.seed)));
        float turn = (i + 0.6 * chance.x) / params.ridges + unit_float(scramble(params.seed));
        vec2 local = turned(point, 360 * turn);
        float reach = 0.9 - 0.45 * params.irregularity * chance.y;
        float along = clamp(local.y, 0, reach), aside = length(local - vec2(0, along));
        float shoulders = 0.05 * ease(0, 0.2, along) *
                          sin(along * (12 + 8 * chance.x) + 6 * chance.y);
        float roof = 1 - along / reach + shoulders - (0.75 + 0.14 * params.ridges) * aside;
        top = smooth_max(top, roof, 0.03);
    }
    top = (top + 0.25) / 1.25;
    return pow(max(top, 1e-6), lerp(2.6, 1.2, params.bulk)) * ease(0, 0.4, top);
}

SLOPE_OF(massif)

void compute(ivec2 at)
{
    vec2 point = (position_m(at) - params.center) / params.radius_m;
    float height = 0, foot = ease(1.2, 0.9, length(point));
    if (foot > 0) {
        height = massif(point);
        vec2 slope = massif_slope(point, 0.12);
        height += spurs(point, params.radius_m, slope, 0.26, 1.5 * params.ruggedness, params.seed);
        height *= foot * (1 + 0.12 * params.ruggedness *
                          detail(point, params.radius_m, 6, 9, params.seed));
    }
    put_result(at, params.height_m * max(height, 0));
    put_area(at, ease(0, 0.1, height));
}
