#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

// The logarithm of the area that drains through one metre of contour.

ARGS { float samples_per_m; } args;
INPUT(0, area)
OUTPUT(1, result)

void compute(ivec2 at)
{
    put_result(at, log(max(area(at) * args.samples_per_m, 1e-3)));
}
