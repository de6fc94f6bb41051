#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "landforms/landform.glsl"
#include "landforms/ledges.glsl"
#include "params/cliff.glsl"

OUTPUT(0, result)
OUTPUT(1, area)

// 0 at the foot and 1 at the rim, in slope widths.
float inward(vec2 point)
{
    return 1 - point.y + params.irregularity * (2.4 * wander(0.17 * point, params.seed).x +
                                                0.6 * swell(0.7 * point, params.seed));
}

SLOPE_OF(inward)

void compute(ivec2 at)
{
    vec2 offset_m = turned(position_m(at) - params.center, params.angle_deg);
    vec2 point = offset_m / params.slope_m;
    float x = inward(point), region = ease(1, 0.35, length(offset_m) / params.radius_m);
    if (x > -1 && x < 2.5) {
        x += spurs(point, params.slope_m, inward_slope(point, 0.4), 1, 0.8 * params.ruggedness,
                   params.seed);
        x += 0.18 * params.ruggedness * detail(point, params.slope_m, 1, 9, params.seed);
    }
    float height = region * ledges(x, params.tiers, params.cliffs, params.seed);
    if (height > 0)
        height *= 1 + 0.04 * detail(point, params.slope_m, 0.5, 8, ~params.seed);
    put_result(at, params.height_m * height);
    put_area(at, ease(0, 0.2, region) * ease(0, 0.25, x) * ease(1.04, 0.98, x));
}
