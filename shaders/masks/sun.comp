#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/place.glsl"
#include "masks/horizon.glsl"
#include "params/sun.glsl"

MEAN(3, sunlit)
MEAN(4, light)

void compute(ivec2 at)
{
    float clearance = args.elevation - atan_exact(horizon_tangent(at));
    float lit = ease(-args.softness / 2, args.softness / 2, clearance);
    vec3 normal = normalize(vec3(-terrain_gradient(at), 1));
    vec3 sun = vec3(args.toward * cos(args.elevation), sin(args.elevation));
    add_sunlit(at, params.invert ? 1 - lit : lit, 0, 1);
    add_light(at, lit * saturate(dot(normal, sun)), 0, 1);
}
