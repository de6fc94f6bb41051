#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "landforms/landform.glsl"
#include "params/volcano.glsl"

OUTPUT(0, result)
OUTPUT(1, area)

float from_vent(vec2 point)
{
    vec2 lobes = 0.2 * length(point) * wander(2 * point, params.seed);
    vec2 rim = 0.16 * params.crater * wander(0.7 * point / params.crater, params.seed + 5u) *
               ease(3 * params.crater, params.crater, length(point));
    return length(point + params.irregularity * (lobes + rim));
}

float cone(vec2 point)
{
    float away = from_vent(point), flank = max((1 - away) / (1 - params.crater), 0);
    float outside = lerp(flank * flank * (0.45 + 0.55 * flank), ease(0, 1.25, flank) / 0.896,
                         params.bulk);
    float wall = max((away / params.crater - 0.35) / 0.65, 0);
    float inside = 1 - params.crater_depth * (1 - wall * wall);
    float tilt = 0.1 * params.irregularity * params.crater_depth * flank *
                 swell(0.5 * point / params.crater, params.seed) * ease(3, 1, away / params.crater);
    return (away < params.crater ? inside : outside) + 3 * tilt * saturate(wall);
}

SLOPE_OF(cone)

void compute(ivec2 at)
{
    vec2 point = (position_m(at) - params.center) / params.radius_m;
    float away = from_vent(point), height = 0;
    if (away < 1) {
        // Fresh ash keeps the top smooth; ravines deepen on the way down.
        float bite = params.ruggedness * lerp(0.35, 1.2,
                                              ease(params.crater, params.crater + 0.35, away));
        vec2 slope = cone_slope(point, 0.04) * ease(1, 0.9, away);
        // Some sectors are older than others, and more deeply cut.
        bite *= 0.85 + 0.7 * swell(2.5 * point, params.seed + 9u);
        vec2 bent = point + 0.03 * away * wander(7 * point, params.seed);
        height = cone(point) + spurs(bent, params.radius_m, slope, 0.19, bite, params.seed);
        height += 0.02 * params.ruggedness * ease(1, 0.7, away) *
                  detail(point, params.radius_m, 9, 9, params.seed);
    }
    put_result(at, params.height_m * max(height, 0));
    put_area(at, ease(1.03, 0.93, away / params.crater));
}
