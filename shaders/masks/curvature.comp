// Normal curvatures of the surface, from a quadratic through 3 × 3 taps (Zevenbergen and Thorne
// 1987).
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/curvature.glsl"

ARGS { int stride; } args;
INPUT(0, terrain)
OUTPUT(1, result)

// The curvature of the section that heads a given way on the map.
float bend_toward(vec2 way, vec2 slope, mat2 second)
{
    float rise = dot(way, slope);
    return -dot(way, second * way) / ((1 + rise * rise) * sqrt(1 + dot(slope, slope)));
}

float curvature(vec2 slope, mat2 second)
{
    float steepness = length(slope), stretch = 1 + steepness * steepness;
    vec2 uphill = steepness > 1e-9 ? slope / steepness : vec2(0, 1);
    float profile = bend_toward(uphill, slope, second);
    float plan = bend_toward(vec2(-uphill.y, uphill.x), slope, second);
    float mean = (profile + plan) / 2;
    float twist = dot(vec2(-uphill.y, uphill.x), second * uphill) / stretch;
    float spread = length(vec2((profile - plan) / 2, twist));
    switch (params.kind) {
    case KIND_PLAN: return plan;
    case KIND_PROFILE: return profile;
    case KIND_RIDGES: return mean + spread;
    case KIND_VALLEYS: return spread - mean;
    default: return mean;
    }
}

void compute(ivec2 at)
{
    // The taps stay inside the world, where a repeated edge would look like a crease.
    ivec2 stride = clamp((pass.grid - 1) / 2, 1, args.stride);
    ivec2 hub = max(min(at, pass.grid - 1 - stride), stride);
    ivec2 east = ivec2(stride.x, 0), north = ivec2(0, -stride.y);
    vec2 span_m = vec2(stride) * pass.step_m;
    float middle = terrain(hub);
    vec2 ahead = vec2(terrain(hub + east), terrain(hub + north)) - middle;
    vec2 behind = vec2(terrain(hub - east), terrain(hub - north)) - middle;
    vec2 bends = (ahead + behind) / (span_m * span_m);
    float twist = ((terrain(hub + north + east) - terrain(hub + north - east)) -
                   (terrain(hub - north + east) - terrain(hub - north - east))) /
                       (4 * span_m.x * span_m.y);
    put_result(at, 1000 * curvature((ahead - behind) / (2 * span_m),
                                    mat2(bends.x, twist, twist, bends.y)));
}
