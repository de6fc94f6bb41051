#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

ARGS { float steep_deg, softness_deg; } args;
INPUT(0, terrain)
GRADIENT(terrain)
OUTPUT(1, result)

void compute(ivec2 at)
{
    float angle = degrees(atan_exact(length(terrain_gradient(at))));
    put_result(at, smoothstep(-0.5, 0.5, (angle - args.steep_deg) / max(args.softness_deg, 1e-3)));
}
