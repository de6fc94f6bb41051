#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "landforms/landform.glsl"
#include "params/crater.glsl"

OUTPUT(0, result)
OUTPUT(1, area)

float from_middle(vec2 point)
{
    return length(point + 0.08 * params.irregularity * wander(1.8 * point, params.seed));
}

float section_m(vec2 point)
{
    float away = from_middle(point);
    if (away > 1) // debris thins with the cube of the distance (McGetchin and others 1973)
        return params.rim_m / (away * away * away) * ease(2.6, 1.2, away);
    float wall = saturate((away - params.floor) / (1 - params.floor));
    float slumps = 0.1 * params.floor * wall * (1 - wall) *
                   sin(18 * wall + 4 * swell(2.5 * point, params.seed));
    float peak = ease(0.3, -0.08, length(point + 0.07 * wander(6 * point, params.seed)));
    return lerp(params.depth_m * (1.1 * params.peak * peak - 1), params.rim_m,
                wall * wall + 3 * slumps);
}

SLOPE_OF(section_m)

void compute(ivec2 at)
{
    vec2 point = (position_m(at) - params.center) / params.radius_m;
    float away = from_middle(point), height_m = 0;
    if (away < 2.6) {
        vec2 slope = section_m_slope(point, 0.1) * ease(2.6, 2, away);
        float bite = params.ruggedness * lerp(0.5, 1.5, ease(0.9, 1.2, away));
        height_m = section_m(point) + spurs(point, params.radius_m, slope, 0.2, bite, params.seed);
        float rubble = ease(2.6, 1, away) * (0.25 + 0.75 * ease(params.floor, 1, away));
        height_m += 0.22 * params.rim_m * params.ruggedness * rubble *
                    detail(point, params.radius_m, 5, 9, params.seed);
    }
    put_result(at, height_m);
    put_area(at, ease(1.02, 0.96, away));
}
