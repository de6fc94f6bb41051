#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/normal_map.glsl"

INPUT(0, terrain)
GRADIENT(terrain)
COLOUR_OUTPUT(1, result)

void compute(ivec2 at)
{
    vec3 normal = normalize(vec3(-params.strength * terrain_gradient(at), 1));
    normal.y *= params.green == GREEN_SOUTH ? -1 : 1;
    put_result(at, vec4(0.5 + 0.5 * normal, 1));
}
