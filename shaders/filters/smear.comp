#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/smear.glsl"

ARGS { float stride_m; } args;
INPUT(0, source)
BILINEAR(source)
INPUT(1, guide)
OUTPUT(2, result)

const int TAPS = 6;

// Shorter where the ground is nearly level, and has no clear direction.
vec2 uphill(ivec2 at)
{
    vec2 rise = vec2(guide(at + ivec2(1, 0)) - guide(at - ivec2(1, 0)),
                     guide(at - ivec2(0, 1)) - guide(at + ivec2(0, 1))) / (2 * pass.step_m);
    return rise / (length(rise) + 0.02);
}

void compute(ivec2 at)
{
    bool straight = params.along == ALONG_DIRECTION;
    vec2 stride = in_samples(args.stride_m * bearing(params.angle_deg));
    vec2 offset = straight ? -0.5 * (TAPS - 1) * stride : vec2(0);
    float climb_m = params.along == ALONG_DOWNHILL ? args.stride_m : -args.stride_m;
    float middle = source(at), sum = 0;
    for (int i = 0; i < TAPS; i++) {
        sum += source_between(at, offset) - middle;
        offset += straight ? stride : in_samples(climb_m * uphill(at + ivec2(round(offset))));
    }
    put_result(at, middle + sum / TAPS);
}
