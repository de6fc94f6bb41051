#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/snow.glsl"

INPUT(0, ground)
GRADIENT(ground)
INPUT(1, fallen)
OUTPUT(2, result)
OUTPUT(3, cover)
OUTPUT(4, depth)

void compute(ivec2 at)
{
    vec2 gradient = ground_gradient(at);
    // 1 on a slope of 30° that faces the sun.
    float sunny =
        -2 * dot(gradient, bearing(params.sun_deg)) * inversesqrt(1 + dot(gradient, gradient));
    float line_m = params.snowline_m + params.sun_m * clamp(sunny, -1, 1);
    float warmth = max(1 + (line_m - ground(at)) / params.thaw_m, 0);
    // Melting speeds up below the line, so even an avalanche's deep snow ends somewhere.
    float left = max(fallen(at) - params.depth_m * warmth * max(warmth, 1), 0);
    left = ground(at) < pass.sea_level_m ? 0 : left;
    put_result(at, ground(at) + left);
    put_cover(at, smoothstep(0, clamp(0.2 * params.depth_m, 0.02, 1), left));
    put_depth(at, left);
}
