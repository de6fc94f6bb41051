#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/shore.glsl"

// Beside the shore, the way to the line through the crossings on the two axes.

INPUT(0, above)
OUTPUT(1, way_x)
OUTPUT(2, way_y)

// 1 over the signed distance to the nearer crossing along an axis, or 0 if there is none.
float nearness(ivec2 at, ivec2 axis, float step_m)
{
    float here = above(at), best = 0;
    for (int side = -1; side <= 1; side += 2) {
        float there = above(at + side * axis);
        if ((here < 0) == (there < 0))
            continue;
        float near = 1 / (max(abs(here) / max(abs(here - there), 1e-30), 1e-4) * step_m);
        best = near > abs(best) ? side * near : best;
    }
    return best;
}

void compute(ivec2 at)
{
    vec2 near =
        vec2(nearness(at, ivec2(1, 0), pass.step_m.x), nearness(at, ivec2(0, 1), pass.step_m.y));
    vec2 way = near == vec2(0) ? vec2(NO_SHORE_M, 0) : near / dot(near, near);
    put_way_x(at, way.x);
    put_way_y(at, way.y);
}
