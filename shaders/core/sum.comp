#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

ARGS { float a_weight, b_weight, offset; } args;
INPUT(0, a)
INPUT(1, b)
OUTPUT(2, result)

void compute(ivec2 at)
{
    put_result(at, a(at) * args.a_weight + b(at) * args.b_weight + args.offset);
}
