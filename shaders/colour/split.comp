#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "colour/luma.glsl"

COLOUR_INPUT(0, source)
OUTPUT(4, lightness)
COLOUR_OUTPUT(5, channels)

void compute(ivec2 at)
{
    vec4 colour = source(at);
    put_lightness(at, luma(colour.rgb));
    put_channels(at, colour);
}
