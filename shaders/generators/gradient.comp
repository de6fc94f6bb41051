#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/gradient.glsl"
#include "common/stops.glsl"

OUTPUT(0, result)
CURVE(profile)

void compute(ivec2 at)
{
    vec2 point = (position_m(at) - params.center) / params.radius_m;
    float t = params.form == FORM_RADIAL ? 1 - length(point)
                                         : 0.5 + 0.5 * dot(point, bearing(params.angle_deg));
    put_result(at, params.height_m * profile_at(saturate(t)));
}
