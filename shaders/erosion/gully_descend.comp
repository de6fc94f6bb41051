#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "water/drainage.glsl"
#include "erosion/gully.glsl"
#include "params/gullies_2.glsl"

// Joins each site to the neighbour that lies most steeply below it.

ARGS { uint seed; } args;
INPUT(0, height)
OUTPUT(1, way)
OUTPUT(2, vigour)

void compute(ivec2 at)
{
    float here = height(at), steepest = 0;
    int chosen = PIT;
    for (int d = 0; d < 8; d++) {
        // Beyond the world's edge the slope goes on, or gullies would end in a rim.
        ivec2 next = at + toward(d), inside = clamp(next, ivec2(0), pass.grid - 1);
        float fall = here - height(inside) + (height(2 * inside - next) - height(inside));
        vec2 run = vec2(toward(d)) + site_offset(next, args.seed) - site_offset(at, args.seed);
        float slope = fall / length(run * pass.step_m);
        chosen = slope > steepest ? d : chosen;
        steepest = max(steepest, slope);
    }
    put_way(at, chosen);
    put_vigour(at, presence(steepest, here - pass.sea_level_m, params.onset_deg, params.feature_m));
}
