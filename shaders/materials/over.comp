#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

COLOUR_INPUT(0, below)
COLOUR_INPUT(4, above)
COLOUR_OUTPUT(8, result)

void compute(ivec2 at)
{
    vec4 lower = below(at), upper = above(at);
    float alpha = upper.a + lower.a * (1 - upper.a);
    put_result(at, upper.a > 0
                       ? vec4(mix(lower.rgb, upper.rgb, upper.a / max(alpha, upper.a)), alpha)
                       : lower);
}
