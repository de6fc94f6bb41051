#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

// The lowest and the highest ground within a radius.

ARGS { int radius; } args;
INPUT(0, height)
OUTPUT(1, lowest)
OUTPUT(2, highest)

void compute(ivec2 at)
{
    float low = height(at), high = low;
    for (int y = -args.radius; y <= args.radius; y++) {
        for (int x = -args.radius; x <= args.radius; x++) {
            float there =
                height(x * x + y * y <= args.radius * (args.radius + 1) ? at + ivec2(x, y) : at);
            low = min(low, there);
            high = max(high, there);
        }
    }
    put_lowest(at, low);
    put_highest(at, high);
}
