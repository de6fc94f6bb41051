// How far each sample stands above the lowest line of sight that reaches it.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/visibility.glsl"

INPUT(0, terrain)
BILINEAR(terrain)
OUTPUT(1, clearance)

void compute(ivec2 at)
{
    vec2 eye = vec2(0, pass.grid.y - 1) + in_samples(clamp(params.center, vec2(0), pass.world_m));
    float eye_m = terrain_between(ivec2(0), eye) + params.eye_m;
    vec2 back = eye - vec2(at);
    bool eastward = abs(back.x) > abs(back.y);
    float steps = max(abs(back.x), abs(back.y)), lowest_m = terrain(at) - 1e4;
    ivec2 aside = eastward ? ivec2(0, 1) : ivec2(1, 0);
    // Each step lands on a row or a column, and so between just two samples.
    for (int i = 1; i < steps - 0.5; i++) {
        float across = i * (eastward ? back.y : back.x) / steps, whole = floor(across);
        ivec2 near = at + i * ivec2(sign(back)) * aside.yx + int(whole) * aside;
        float ground_m = mix(terrain(near), terrain(near + aside), across - whole);
        lowest_m = max(lowest_m, eye_m + (ground_m - eye_m) * steps / (steps - i));
    }
    put_clearance(at, terrain(at) - lowest_m);
}
