#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

ARGS { float beach_m; } args;
INPUT(0, terrain)
OUTPUT(1, result)

void compute(ivec2 at)
{
    float above_m = terrain(at) - pass.sea_level_m - args.beach_m;
    put_result(at, 1 - smoothstep(-0.5, 0.5, above_m / clamp(args.beach_m, 0.5, 10)));
}
