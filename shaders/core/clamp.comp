#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

ARGS { float low, high; } args;
INPUT(0, source)
OUTPUT(1, result)

void compute(ivec2 at)
{
    put_result(at, clamp(source(at), args.low, args.high));
}
