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
    // The outermost taps count in part, so that the window is centred on the sample.
    int last = args.radius + int(fraction > 0);
    for (int i = -args.radius; i <= last; i++) {
        float offset = i - fraction;
        float weight = exp2(falloff * offset * offset) * min(args.radius + 1 - abs(offset), 1);
        sum += weight * (along(at, index + i) - middle);
        total += weight;
    }
    put_result(at, middle + sum / total);
}
