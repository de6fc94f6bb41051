#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "climate/patches.glsl"

OUTPUT(0, result)

void compute(ivec2 at)
{
    vec2 place_m = position_m(at);
    put_result(at, 0.5 * patches(place_m, 260, 2, 71u) + patches(place_m, 42, 4, 72u));
}
