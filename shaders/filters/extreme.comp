#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

ARGS { float sign; } args;
INPUT(0, a)
INPUT(1, b)
OUTPUT(2, result)

void compute(ivec2 at)
{
    put_result(at, args.sign > 0 ? max(a(at), b(at)) : min(a(at), b(at)));
}
