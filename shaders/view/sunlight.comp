#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/_light.glsl"

// How much of the sun each sample sees. Steps grow with distance, where shadows are soft anyway.

const int NEAR_STEPS = 14, STEPS = 60;

INPUT(0, terrain)
BILINEAR(terrain)
OUTPUT(1, visible)

void compute(ivec2 at)
{
    float cell_m = max(pass.step_m.x, pass.step_m.y);
    vec2 way = in_samples(bearing(params.azimuth_deg) * cell_m);
    float eye = max(terrain(at), pass.sea_level_m) + 0.15 * cell_m, steepest = -10;
    float reach = NEAR_STEPS + 1;
    float growth = pow(max(length(pass.world_m) / cell_m / reach, 1), 1.0 / (STEPS - NEAR_STEPS));
    for (int i = 1; i <= NEAR_STEPS; i++)
        if (is_in_grid(at + ivec2(way * i)))
            steepest = max(steepest, (terrain_between(at, way * (i + 0.3)) - eye) / (i + 0.3));
    for (int i = NEAR_STEPS; i < STEPS; i++, reach *= growth) {
        ivec2 there = at + ivec2(round(way * reach));
        if (is_in_grid(there))
            steepest = max(steepest, (terrain(there) - eye) / reach);
    }
    put_visible(at, smoothstep(-3, 3, params.elevation_deg - degrees(atan(steepest / cell_m))));
}
