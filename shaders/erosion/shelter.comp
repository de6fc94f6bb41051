#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

// The wind's speed from 0 to 1: it drops in the lee of higher ground (after Paris et al. 2019).

ARGS { float wind_deg; } args;
INPUT(0, ground)
BILINEAR(ground)
OUTPUT(1, speed)
INT_OUTPUT(2, moved)

void compute(ivec2 at)
{
    float horizon = 0, step_m = max(pass.step_m.x, pass.step_m.y);
    for (int i = 1; i <= 8; i++) {
        float away_m = 2 * i * step_m;
        float upwind_m = ground_between(at, in_samples(away_m * bearing(args.wind_deg)));
        horizon = max(horizon, (upwind_m - ground(at)) / away_m);
    }
    put_speed(at, 1 - 0.8 * smoothstep(0.05, 0.35, horizon));
    put_moved(at, 0);
}
