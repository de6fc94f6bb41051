#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/noise.glsl"
#include "climate/patchy.glsl"

OUTPUT(0, result)

void compute(ivec2 at)
{
    vec2 place_m = position_m(at);
    put_result(at, 0.5 * patchy(place_m, 260, 2, 71u) + patchy(place_m, 42, 4, 72u));
}
