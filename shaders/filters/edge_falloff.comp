#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "common/place.glsl"
#include "params/edge_falloff.glsl"

INPUT(0, source)
OUTPUT(1, result)

void compute(ivec2 at)
{
    vec2 point_m = position_m(at), half_m = pass.world_m / 2;
    vec2 inset_m = vec2(min(at, pass.grid - 1 - at)) * pass.step_m;
    float oval_m = (1 - length(point_m / half_m - 1)) * min(half_m.x, half_m.y);
    float reach = exp(0.7 * params.irregularity * fractal(point_m, params.width_m, 5, params.seed));
    vec3 t = vec3(inset_m, oval_m) / params.width_m * reach;
    // A product leaves no crease along the diagonals.
    float kept = ease(0, 1, t.x) * ease(0, 1, t.y);
    kept = lerp(kept, min(kept, ease(0, 1, t.z)), params.roundness);
    put_result(at, lerp(params.level, source(at), kept));
}
