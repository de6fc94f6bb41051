#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "landforms/landform.glsl"
#include "params/island.glsl"

OUTPUT(0, result)
OUTPUT(1, area)

// About 0 at the coast and 1 on the summits.
float inland(vec2 point)
{
    point += 0.45 * params.irregularity * wander(0.9 * point, params.seed);
    float dome = 1.1 - sqrt(dot(point, point) + 0.21);
    float crests = 0.3 - abs(swell(1.3 * point, params.seed + 1u));
    float bays = swell(2.4 * point, params.seed + 2u);
    return 1.25 * dome + (0.4 * crests + 0.45 * params.irregularity * bays) *
           ease(1.7, 1, length(point));
}

SLOPE_OF(inland)

void compute(ivec2 at)
{
    vec2 point = (position_m(at) - params.center) / params.radius_m;
    float x = inland(point);
    if (x > -1) {
        float bite = 1.6 * params.ruggedness * ease(-0.5, 0.3, x);
        x += spurs(point, params.radius_m, inland_slope(point, 0.15), 0.26, bite, params.seed);
        x += 0.045 * ease(-1, -0.2, x) * detail(point, params.radius_m, 6, 10, params.seed);
    }
    float shore = lerp(1, 0.08, params.lowland), up = max(x, 0);
    float land = up * (shore + (1 - shore) * 1.5 * up / (0.5 + up));
    float sea = 0.2 * saturate(-x / 0.5) + 0.8 * ease(-0.15, -0.7, x);
    put_result(at, pass.sea_level_m + (x > 0 ? params.height_m * land : -params.depth_m * sea));
    put_area(at, ease(-0.005, 0.005, x));
}
