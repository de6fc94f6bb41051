#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

// Rain as integers, whose sums do not depend on their order.

ARGS { int unit; } args;
INPUT(0, rain)
INT_OUTPUT(1, counted)

void compute(ivec2 at)
{
    put_counted(at, int(clamp(rain(at), 0, 4) * args.unit + 0.5));
}
