#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "climate/look_up.glsl"

OUTPUT(8, grass)
OUTPUT(9, soil)
OUTPUT(10, sand)
OUTPUT(11, rock)
OUTPUT(12, snow)
OUTPUT(13, other)

vec3 lower = vec3(0), upper = vec3(0);

void take(ivec2 cell, float share)
{
    ivec3 material = ivec3(material_and_scatter(cell).x);
    lower += share * vec3(equal(material, ivec3(0, 1, 2)));
    upper += share * vec3(equal(material, ivec3(3, 4, 5)));
}

vec3 running_sums(vec3 shares)
{
    return shares + vec3(0, shares.x, shares.x + shares.y);
}

void compute(ivec2 at)
{
    look_up(at);
    lower = mix(lower, vec3(0, 0, 1), beach(at));
    upper *= 1 - beach(at);
    if (params.stacked) {
        // Each takes its share of what those above it leave.
        vec3 so_far = running_sums(lower);
        upper /= max(so_far.z + running_sums(upper), 1e-6);
        lower /= max(so_far, 1e-6);
    }
    put_grass(at, saturate(lower.x));
    put_soil(at, saturate(lower.y));
    put_sand(at, saturate(lower.z));
    put_rock(at, saturate(upper.x));
    put_snow(at, saturate(upper.y));
    put_other(at, saturate(upper.z));
}
