#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "landforms/landform.glsl"
#include "params/hills.glsl"

OUTPUT(0, result)
OUTPUT(1, area)

// Valleys follow the lines where a noise is zero, so they join up.
float downs(vec2 point)
{
    point += 0.2 * wander(0.7 * point, params.seed);
    float bank = swell(0.7 * point, params.seed), rise = bank * bank / (0.16 + bank * bank);
    float knolls = 0.7 + 0.45 * swell(1.25 * point, params.seed + 1u);
    return (0.2 + 1.1 * rise) * knolls * (0.85 + 0.3 * swell(0.27 * point, params.seed + 2u));
}

SLOPE_OF(downs)

void compute(ivec2 at)
{
    vec2 offset_m = position_m(at) - params.center, point = offset_m / params.feature_m;
    float away = length(offset_m) / params.radius_m, height = 0, region = 0;
    if (away < 1.2) {
        float lobes = swell(2 * offset_m / params.radius_m, params.seed + 3u);
        region = ease(1, 0.65, away + 0.15 * lobes);
        vec2 slope = downs_slope(point, 0.2);
        height = downs(point) + dales(point, params.feature_m, slope, 0.5, params.ruggedness,
                                      params.seed);
        height += 0.03 * params.ruggedness * detail(point, params.feature_m, 3, 8, params.seed);
    }
    put_result(at, params.height_m * region * max(height, 0));
    put_area(at, region);
}
