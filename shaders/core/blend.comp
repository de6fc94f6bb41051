#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/blend.glsl"

ARGS { int mode; float opacity, softness; } args;
INPUT(0, mask)
INPUT(1, coverage)
INPUT(2, beneath)
INPUT(3, layer)
OUTPUT(4, result)

void compute(ivec2 at)
{
    float below = beneath(at);
    float amount = args.opacity * saturate(mask(at)) * saturate(coverage(at));
    put_result(at, lerp(below, blend(args.mode, below, layer(at), args.softness), amount));
}
