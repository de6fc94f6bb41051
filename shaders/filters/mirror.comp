#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/place.glsl"
#include "params/mirror.glsl"

INPUT(0, source)
INPUT(1, image)
OUTPUT(2, result)

void compute(ivec2 at)
{
    float right_m = turned(position_m(at) - params.center, params.angle_deg).x;
    put_result(at, lerp(source(at), image(at),
                        ease(-params.seam_m / 2, params.seam_m / 2, right_m)));
}
