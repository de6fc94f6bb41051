#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/normalise.glsl"

INPUT(0, source)
INPUT(1, quantiles)
OUTPUT(2, result)

const int STEPS = 128; // between the quantiles

// The share of the ground that lies below a value.
float rank(float value)
{
    int below = 0;
    for (int stride = STEPS / 2; stride > 0; stride /= 2)
        below += quantiles(ivec2(below + stride, 0)) < value ? stride : 0;
    float from = quantiles(ivec2(below, 0)), to = quantiles(ivec2(below + 1, 0));
    return (below + (to > from ? (value - from) / (to - from) : 0)) / STEPS;
}

void compute(ivec2 at)
{
    float least = quantiles(ivec2(0)), most = quantiles(ivec2(STEPS, 0));
    float t = most > least ? (source(at) - least) / (most - least) : 0;
    if (params.mode == MODE_EQUALISE && t > 0 && t < 1)
        t = rank(source(at));
    put_result(at, lerp(params.low, params.high, params.clip ? saturate(t) : t));
}
