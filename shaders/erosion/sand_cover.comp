#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

ARGS { float hiding_m; } args;
INPUT(0, depth)
OUTPUT(1, cover)

void compute(ivec2 at)
{
    put_cover(at, smoothstep(0, args.hiding_m, depth(at)));
}
