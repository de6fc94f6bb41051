#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "common/place.glsl"
#include "params/shape.glsl"
#include "common/stops.glsl"

OUTPUT(0, result)
CURVE(profile)

// How far a point lies inside the outline.
float inset_m(vec2 point_m)
{
    point_m.y = sign(point_m.y) * max(abs(point_m.y) - (params.stretch - 1) * params.radius_m, 0);
    if (params.form == FORM_CIRCLE)
        return params.radius_m - length(point_m);
    if (params.form == FORM_RECTANGLE)
        return params.radius_m - max(abs(point_m.x), abs(point_m.y));
    float farthest_m = 0;
    for (int i = 0; i < params.sides; i++)
        farthest_m = max(farthest_m, -dot(point_m, bearing(360.0 * i / params.sides)));
    return params.radius_m - farthest_m;
}

void compute(ivec2 at)
{
    float inside_m = inset_m(turned(position_m(at) - params.center, params.angle_deg));
    float t = params.edge_m > 0 ? saturate(inside_m / params.edge_m) : step(0, inside_m);
    put_result(at, params.height_m * profile_at(t));
}
