#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/place.glsl"
#include "params/select_colour.glsl"

COLOUR_INPUT(0, source)
OUTPUT(4, result)

void compute(ivec2 at)
{
    vec4 colour = source(at);
    float difference = distance(colour.rgb, params.colour.rgb) / sqrt(3.0);
    float excess = difference - params.tolerance - 1e-6;
    float mask = saturate(colour.a) * (1 - ease(0, params.softness, excess));
    put_result(at, params.invert ? 1 - mask : mask);
}
