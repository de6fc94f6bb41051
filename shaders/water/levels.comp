#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/corners.glsl"

// Fills each hollow to some way below its brim.

ARGS { float below_brim_m; } args;
INPUT(0, height)
INPUT(1, brim)
OUTPUT(2, level)
OUTPUT(3, raised)

void compute(ivec2 at)
{
    float top = brim(at) - args.below_brim_m;
    put_level(at, brim(at) > height(at) ? top : NO_LEVEL);
    put_raised(at, max(height(at), top));
}
