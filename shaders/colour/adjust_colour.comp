#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "colour/luma.glsl"
#include "params/adjust_colour.glsl"

COLOUR_INPUT(0, source)
COLOUR_OUTPUT(4, result)

// About the grey axis, by Rodrigues' formula.
vec3 turn_hue(vec3 colour, float angle_deg)
{
    const vec3 GREY = vec3(0.57735027);
    vec2 turn = bearing(angle_deg);
    return colour * turn.y + cross(GREY, colour) * turn.x + GREY * dot(GREY, colour) * (1 - turn.y);
}

void compute(ivec2 at)
{
    vec4 colour = source(at);
    vec3 rgb = params.hue_deg != 0 ? turn_hue(colour.rgb, params.hue_deg) : colour.rgb;
    rgb = params.brightness * mix(vec3(luma(rgb)), rgb, params.saturation);
    rgb = clamp((rgb - params.black) / max(params.white - params.black, 1e-6), 0, 1);
    if (params.gamma != 1)
        rgb = mix(rgb, pow(max(rgb, 1e-20), vec3(1 / params.gamma)), greaterThan(rgb, vec3(0)));
    put_result(at, vec4(rgb, colour.a));
}
