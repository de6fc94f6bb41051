#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/range.glsl"

ARGS { float low, high, softness; bool invert; } args;
INPUT(0, measure)
OUTPUT(1, result)

void compute(ivec2 at)
{
    float mask = within(measure(at), args.low, args.high, args.softness);
    put_result(at, args.invert ? 1 - mask : mask);
}
