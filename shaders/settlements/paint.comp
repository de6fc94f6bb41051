#version 450
#extension GL_GOOGLE_include_directive : require
// A settlement's ground as a colour, which is clear where the land is untouched.
#include "common/kernel.glsl"

INPUT(0, street)
INPUT(1, sidewalk)
INPUT(2, plot)
INPUT(3, garden)
INPUT(4, field)
INPUT(5, crop)
INPUT(6, carriageway)
COLOUR_OUTPUT(7, colour)

const vec3 crops[] = {vec3(0.28, 0.36, 0.17), vec3(0.36, 0.43, 0.21), vec3(0.45, 0.47, 0.25),
                      vec3(0.61, 0.55, 0.33), vec3(0.53, 0.47, 0.28), vec3(0.4, 0.33, 0.24)};

// paint is multiplied by its alpha.
vec4 over(vec4 paint, vec3 colour, float share)
{
    return mix(paint, vec4(colour, 1), share);
}

void compute(ivec2 at)
{
    float which = 5 * saturate(crop(at) / max(field(at), 1e-6));
    int first = min(int(which), 4);
    vec4 paint = over(vec4(0), mix(crops[first], crops[first + 1], which - first), field(at));
    paint = over(paint, vec3(0.43, 0.41, 0.35), saturate(plot(at) - garden(at)));
    paint = over(paint, vec3(0.3, 0.38, 0.19), garden(at));
    paint = over(paint, vec3(0.59, 0.56, 0.49), street(at));
    paint = over(paint, vec3(0.52, 0.49, 0.43), carriageway(at));
    paint = over(paint, vec3(0.62, 0.6, 0.55), sidewalk(at));
    put_colour(at, vec4(paint.rgb / max(paint.a, 1e-6), paint.a));
}
