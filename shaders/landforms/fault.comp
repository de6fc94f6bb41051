#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "landforms/landform.glsl"
#include "common/bicubic.glsl"
#include "params/fault.glsl"

ARGS { float slip, rise; } args; // 1 for each part of the movement that this pass makes
INPUT(0, source)
BICUBIC(source)
OUTPUT(1, result)
OUTPUT(2, area)

void compute(ivec2 at)
{
    vec2 offset_m = turned(position_m(at) - params.center, params.angle_deg);
    vec2 whole = offset_m / params.radius_m, point = offset_m / params.scarp_m;
    float movement = ease(1, 0.2, abs(whole.y)) * ease(1, 0, abs(whole.x));
    if (movement == 0) {
        put_result(at, source(at));
        put_area(at, 0);
        return;
    }
    float trace_m = 0.06 * params.irregularity * params.radius_m * wander(3 * whole, params.seed).x;
    float x = (trace_m - offset_m.x) / params.scarp_m;
    float side = 2 * ease(-0.6, 0.2, x) - 1;
    // Ravines notch the raised side, and leave triangular facets between them.
    if (x > -0.5 && x < 3)
        x += ease(-0.5, 0.5, x) * (spurs(point, params.scarp_m, vec2(-1, 0), 1.8, 0.55,
                                         params.seed) - 0.1);
    float throw_m = args.rise * params.throw_m;
    float rise = 2 * smooth_min(smooth_max(x, -0.5, 0.2), 0.5, 0.3);
    vec2 slip_m = 0.5 * args.slip * params.slip_m * movement * side * bearing(params.angle_deg);
    put_result(at, source_cubic(at, in_samples(-slip_m)) + 0.5 * throw_m * movement * rise);
    put_area(at, ease(0, 0.2, movement) * ease(1, 0.8, abs(rise)));
}
