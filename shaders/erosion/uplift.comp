#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"

ARGS { uint seed; bool wired; float height_m, feature_m, width, angle_deg; } args;
INPUT(0, uplift)
OUTPUT(1, result)

// A winding belt through the world's middle, higher in some stretches than in others.
float belt(vec2 point_m)
{
    float half_m = args.width * min(pass.world_m.x, pass.world_m.y) / 2;
    vec2 bent = point_m - pass.world_m / 2 +
                0.3 * half_m * fractal_pair(point_m, 1.8 * half_m, 2, args.seed);
    float aside = dot(bent, bearing(args.angle_deg + 90)) / half_m;
    float massifs = 0.9 + 0.3 * fractal(point_m, 0.9 * half_m, 2, args.seed + 11u);
    return massifs * (0.9 * exp(-3.2 * aside * aside) + 0.1 / (1 + aside * aside));
}

void compute(ivec2 at)
{
    vec2 point_m = position_m(at);
    float rate = args.wired ? saturate(uplift(at)) : belt(point_m);
    // Rivers need something to start from, or they would run side by side down a smooth flank.
    float uneven = fractal(point_m, 0.4 * args.feature_m, 4, args.seed + 23u);
    // Winding faults lag behind, and become the main valleys.
    float fault = fractal(point_m, 1.2 * args.feature_m, 2, args.seed + 37u);
    float block = 1 - 0.42 * exp(-3.5 * abs(fault));
    put_result(at, args.height_m * rate * block * (1 + 0.16 * uneven));
}
