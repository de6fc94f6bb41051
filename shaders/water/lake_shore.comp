#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/lakes.glsl"

INPUT(0, away_m)
OUTPUT(1, result)

void compute(ivec2 at)
{
    put_result(at, 1 - smoothstep(0, params.shore_m, abs(away_m(at))));
}
