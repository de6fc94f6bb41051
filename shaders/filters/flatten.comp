#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/place.glsl"
#include "params/flatten.glsl"

INPUT(0, source)
INPUT(1, level)
OUTPUT(2, result)
OUTPUT(3, area)

void compute(ivec2 at)
{
    float ground_m = source(at), target_m = level(ivec2(0)) + params.height_m;
    if (params.mode != MODE_BOTH)
        target_m = params.mode == MODE_CUT ? min(target_m, ground_m) : max(target_m, ground_m);
    float site = ease(params.blend_m, 0, distance(position_m(at), params.center) - params.radius_m);
    put_result(at, lerp(ground_m, target_m, site));
    put_area(at, site);
}
