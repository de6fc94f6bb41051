#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/snow.glsl"

INPUT(0, ground)
GRADIENT(ground)
OUTPUT(1, result)

void compute(ivec2 at)
{
    float here = ground(at);
    float around = (ground(at + ivec2(2, 0)) + ground(at - ivec2(2, 0)) +
                    ground(at + ivec2(0, 2)) + ground(at - ivec2(0, 2))) / 4;
    float hollow = (around - here) / length(pass.step_m);
    float lee = dot(ground_gradient(at), bearing(params.wind_deg));
    float drifted = 1 + params.drift * clamp(1.4 * lee + 2.5 * hollow, -1, 1);
    // Well below the lowest place where snow could last, it falls as rain.
    float cold = saturate((here - params.snowline_m + params.sun_m) / params.thaw_m + 1.5);
    put_result(at, params.depth_m * drifted * cold);
}
