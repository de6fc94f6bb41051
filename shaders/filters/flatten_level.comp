#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/flatten.glsl"

ARGS { ivec2 grid; } args;
INPUT(0, ground)
BILINEAR(ground)
OUTPUT(1, level)

// A sunflower's spiral covers the disc evenly.
void compute(ivec2 at)
{
    const int TAPS = 1024;
    float sum = 0;
    for (int i = 0; i < TAPS; i++) {
        vec2 point_m = params.center + params.radius_m * sqrt((i + 0.5) / TAPS) *
                       bearing(137.50776 * i);
        vec2 share = clamp(point_m / pass.world_m, 0, 1);
        sum += ground_between(ivec2(0), vec2(share.x, 1 - share.y) * vec2(args.grid - 1));
    }
    put_level(at, sum / TAPS);
}
