#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "landforms/landform.glsl"
#include "landforms/ledges.glsl"
#include "params/plateau.glsl"

OUTPUT(0, result)
OUTPUT(1, area)

// 0 at the foot and 1 at the rim, in slope widths.
float inward(vec2 point)
{
    float radius = params.radius_m / params.slope_m;
    vec2 whole = point / radius;
    float inside = 1 - length(whole + 0.45 * params.irregularity *
                              wander(0.9 * whole, params.seed));
    float broken = params.irregularity * params.irregularity;
    inside = smooth_min(inside, 1 - 1.1 * broken, 0.2);
    inside += 0.42 * broken * wander(2.1 * whole, params.seed + 5u).x;
    return 1 + radius * inside / (1 + 0.4 * broken);
}

SLOPE_OF(inward)

void compute(ivec2 at)
{
    vec2 point = (position_m(at) - params.center) / params.slope_m;
    float x = inward(point), height = 0;
    if (x > -1) {
        x += spurs(point, params.slope_m, inward_slope(point, 0.4), 1.1, 0.85 * params.ruggedness,
                   params.seed);
        x += 0.16 * params.ruggedness * detail(point, params.slope_m, 1, 9, params.seed);
        height = ledges(x, params.tiers, params.cliffs, params.seed);
        height *= 1 + 0.02 * detail(point, params.slope_m, 0.8, 8, ~params.seed);
    }
    put_result(at, params.height_m * height);
    put_area(at, ease(0.98, 1.04, x));
}
