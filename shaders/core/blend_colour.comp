#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/blend.glsl"

ARGS { int mode; float opacity, softness; bool covers; } args;
INPUT(0, mask)
INPUT(1, coverage)
COLOUR_INPUT(2, beneath)
COLOUR_INPUT(6, layer)
COLOUR_OUTPUT(10, result)

void compute(ivec2 at)
{
    vec4 below = beneath(at), value = layer(at), result;
    float amount = args.opacity * saturate(mask(at)) * saturate(coverage(at));
    float share = amount;
    result.a = lerp(below.a, value.a, amount);
    if (args.covers) { // Porter and Duff's "over", with colours that are not premultiplied
        amount *= saturate(value.a);
        result.a = lerp(below.a, 1, amount);
        share = result.a > 0 ? amount / result.a : 1;
    }
    for (int c = 0; c < 3; c++) {
        float blended =
            lerp(value[c], blend(args.mode, below[c], value[c], args.softness), below.a);
        result[c] = lerp(below[c], blended, share);
    }
    put_result(at, result);
}
