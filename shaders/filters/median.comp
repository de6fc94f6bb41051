#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

ARGS { int stride; } args;
INPUT(0, source)
OUTPUT(1, result)

float middle_of(float a, float b, float c)
{
    return max(min(a, b), min(max(a, b), c));
}

vec3 sorted_row(ivec2 at)
{
    float a = source(at - ivec2(args.stride, 0)), b = source(at);
    float c = source(at + ivec2(args.stride, 0));
    return vec3(min(min(a, b), c), middle_of(a, b, c), max(max(a, b), c));
}

void compute(ivec2 at)
{
    ivec2 down = ivec2(0, args.stride);
    vec3 a = sorted_row(at - down), b = sorted_row(at), c = sorted_row(at + down);
    put_result(at, middle_of(max(max(a.x, b.x), c.x), middle_of(a.y, b.y, c.y),
                             min(min(a.z, b.z), c.z)));
}
