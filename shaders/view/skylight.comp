#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"

// How much of the sky each sample sees, from the horizon along 8 slowly turning rays.

INPUT(0, terrain)
OUTPUT(1, visible)

void compute(ivec2 at)
{
    float here = terrain(at), open = 0;
    float growth = pow(max(max(pass.grid.x, pass.grid.y) / 10.0, 2), 0.2);
    mat2 turn = mat2(0.98877, 0.14944, -0.14944, 0.98877) * growth;
    vec2 first = vec2(1.3, 0);
    for (int ray = 0; ray < 8; ray++) {
        float steepest = 0;
        vec2 offset = first;
        for (int i = 0; i < 6; i++, offset = turn * offset)
            steepest = max(steepest, (terrain(at + ivec2(round(offset))) - here) /
                                         length(round(offset) * pass.step_m));
        open += 1 - steepest * inversesqrt(1 + steepest * steepest);
        first = mat2(0.70711, 0.70711, -0.70711, 0.70711) * first;
    }
    put_visible(at, open / 8);
}
