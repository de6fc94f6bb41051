#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/median.glsl"

INPUT(0, source)
INPUT(1, median)
OUTPUT(2, result)

void compute(ivec2 at)
{
    put_result(at, abs(source(at) - median(at)) > params.tolerance ? median(at) : source(at));
}
