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

const vec3 crops[] = {vec3(0.33, 0.43, 0.19), vec3(0.44, 0.51, 0.23), vec3(0.53, 0.55, 0.28),
                      vec3(0.71, 0.63, 0.37), vec3(0.62, 0.54, 0.31), vec3(0.45, 0.37, 0.26)};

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
    paint = over(paint, vec3(0.5, 0.47, 0.4), saturate(plot(at) - garden(at)));
    paint = over(paint, vec3(0.35, 0.45, 0.21), garden(at));
    paint = over(paint, vec3(0.69, 0.65, 0.57), street(at));
    paint = over(paint, vec3(0.6, 0.56, 0.49), carriageway(at));
    paint = over(paint, vec3(0.72, 0.69, 0.63), sidewalk(at));
    put_colour(at, vec4(paint.rgb / max(paint.a, 1e-6), paint.a));
}
