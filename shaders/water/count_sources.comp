#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/shallow.glsl"

INPUT(0, source)
INT_OUTPUT(1, counted)

void compute(ivec2 at)
{
    put_counted(at, int(source(at) * cell_m2() * args.counts_per_m3_s + 0.5));
}
