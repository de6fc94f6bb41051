#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "core/axis.glsl"

void compute(ivec2 at)
{
    float fraction;
    int index = locate(at, fraction);
    // Summing differences keeps flat ground exactly flat, however high it lies.
    float middle = along(at, index), sum = 0, total = 0;
    float falloff = -0.72134752 / (args.width * args.width);
    for (int i = args.to_steps == 1 ? -args.radius : 1 - args.radius; i <= args.radius; i++) {
        float weight = exp2(falloff * (i - fraction) * (i - fraction));
        sum += weight * (along(at, index + i) - middle);
        total += weight;
    }
    put_result(at, middle + sum / total);
}
