#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "landforms/landform.glsl"
#include "params/ridge.glsl"

OUTPUT(0, result)
OUTPUT(1, area)

// In half widths.
float roof(vec2 point)
{
    float half_length = params.radius_m / (params.width_m / 2);
    point += 0.36 * params.irregularity * wander(0.9 * point, params.seed);
    float aside = point.x / (1 - sign(point.x) * params.lean);
    float cap = min(half_length, 1.3), beyond = max(abs(point.y) - (half_length - cap), 0) / cap;
    float flank = max(1 - length(vec2(aside, beyond)), 0);
    float summits = 0.85 + 0.25 * swell(vec2(1.5 * point.y, 0.5 * point.x), params.seed);
    return summits * flank * (0.25 + 0.75 * flank) * ease(0, 0.3, flank);
}

SLOPE_OF(roof)

void compute(ivec2 at)
{
    float unit_m = params.width_m / 2;
    vec2 point = turned(position_m(at) - params.center, params.angle_deg) / unit_m;
    float height = roof(point);
    if (height > 0) {
        vec2 slope = roof_slope(point, 0.25) * ease(0, 0.08, height);
        height += spurs(point, unit_m, slope, 0.62, 1.6 * params.ruggedness, params.seed);
        height *= 1 + 0.12 * params.ruggedness * detail(point, unit_m, 3.5, 9, params.seed);
    }
    put_result(at, params.height_m * max(height, 0));
    put_area(at, ease(0, 0.1, height));
}
