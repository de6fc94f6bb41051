#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "erosion/gully.glsl"
#include "params/gullies_2.glsl"

// The ground that the gullies cut into, with its own small bumps worn away.

ARGS { bool at_sites; uint seed; } args;
INPUT(0, height)
BILINEAR(height)
INPUT(1, smoothed)
BILINEAR(smoothed)
GRADIENT(smoothed)
OUTPUT(2, result)

void compute(ivec2 at)
{
    float here = height(at), plain = smoothed(at);
    if (args.at_sites) {
        here = height_between(at, site_offset(at, args.seed));
        plain = smoothed_between(at, site_offset(at, args.seed));
    }
    float worn = presence(length(smoothed_gradient(at)), here - pass.sea_level_m, params.onset_deg,
                          params.feature_m);
    put_result(at, here + params.smoothing * min(params.strength, 1) * worn * (plain - here));
}
