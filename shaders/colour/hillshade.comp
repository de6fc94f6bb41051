#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "params/hillshade.glsl"

INPUT(0, terrain)
GRADIENT(terrain)
COLOUR_OUTPUT(1, result)

void compute(ivec2 at)
{
    vec3 normal = normalize(vec3(-params.exaggeration * terrain_gradient(at), 1));
    vec2 lift = bearing(params.elevation_deg);
    float light = saturate(dot(normal, vec3(bearing(params.azimuth_deg) * lift.y, lift.x)));
    put_result(at, vec4(vec3(lerp(params.ambient, 1, light)), 1));
}
