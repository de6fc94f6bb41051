#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "climate/look_up.glsl"

INPUT(8, specks)
OUTPUT(9, red)
OUTPUT(10, green)
OUTPUT(11, blue)

vec4 sum = vec4(0);

void take(ivec2 cell, float share)
{
    sum += share * colour_and_trees(cell);
}

void compute(ivec2 at)
{
    look_up(at);
    sum = mix(sum, vec4(params.beach_colour.rgb, 0), beach(at));
    // Crowns and their shadows speckle a wood; snow and sand are nearly even.
    float strength = mix(0.2, 0.3, sum.a) * (1 - 0.95 * sum.g);
    vec3 colour = sum.rgb * (1 + params.mottling * strength * specks(at) * vec3(1.15, 1, 0.8));
    put_red(at, saturate(colour.r));
    put_green(at, saturate(colour.g));
    put_blue(at, saturate(colour.b));
}
