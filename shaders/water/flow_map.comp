#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/water.glsl"

const float FASTEST_M_S = 4;

INPUT(0, passed_east)
INPUT(1, passed_north)
INPUT(2, depth)
COLOUR_OUTPUT(3, map)
OUTPUT(7, passed)

void compute(ivec2 at)
{
    vec2 volume = vec2(passed_east(at), passed_north(at)), rate = volume / params.duration_s;
    // The floor on the depth lets the velocity die away over the banks, with no step.
    vec2 velocity = rate / max(depth(at), max(2 * params.min_depth_m, 0.05));
    velocity /= max(length(velocity), FASTEST_M_S);
    // From 0 at a litre a second through each metre, to 1 at ten cubic metres.
    float strength = saturate(log(1 + length(rate) / 1e-3) / log(1e4));
    put_map(at, vec4(0.5 + 0.5 * velocity, strength, 1));
    put_passed(at, length(volume));
}
