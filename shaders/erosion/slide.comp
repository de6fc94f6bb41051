#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "erosion/volume.glsl"

// One step. Both samples beside a face work out the same flux from the same numbers, so volume is
// kept exactly. The test is on the gradient's length, which favours no direction of the grid.

ARGS { float rate; } args;
INPUT(0, surface)
INPUT(1, tangent)
INPUT(2, layer)
INT_INPUT(3, moved)
INT_OUTPUT(4, result)

struct Height {
    float start;
    int moved;
};

Height height(ivec2 at)
{
    return Height(surface(at), moved(at));
}

float above(Height a, Height b)
{
    precise float difference = (a.start - b.start) + float(a.moved - b.moved) / UNITS_PER_M;
    return difference;
}

// What crosses a face into the sample from a neighbour that stands rise higher.
int inflow(float rise, float sideways, vec2 step_m, float limit, int mine, int theirs)
{
    precise float along = rise / step_m.x, across = sideways / (4 * step_m.y);
    precise float excess = max(1 - limit * inversesqrt(along * along + across * across + 1e-20), 0);
    precise float shortest = min(step_m.x, step_m.y) / step_m.x;
    precise float amount = 0.2 * args.rate * excess * abs(rise) * shortest * shortest * UNITS_PER_M;
    int units = int(min(amount, 2e8));
    return rise > 0 ? min(units, theirs) : -min(units, mine);
}

// The most that a sample may give across one face.
int spare(ivec2 at, Height here)
{
    return max(int(min(layer(at), 1e4) * UNITS_PER_M) + here.moved, 0) / 4;
}

void compute(ivec2 at)
{
    const ivec2 X = ivec2(1, 0), Y = ivec2(0, 1);
    Height here = height(at), e = height(at + X), w = height(at - X), s = height(at + Y);
    Height n = height(at - Y);
    Height se = height(at + X + Y), sw = height(at - X + Y), ne = height(at + X - Y);
    Height nw = height(at - X - Y);
    float limit = tangent(at), down = above(s, n), right = above(e, w);
    int mine = spare(at, here);
#define FACE(other, offset, sideways, steps) \
    inflow(above(other, here), sideways, steps, (limit + tangent(at + offset)) / 2, mine, \
           spare(at + offset, other))
    ivec2 gain = ivec2(FACE(e, X, down + above(se, ne), pass.step_m) +
                           FACE(w, -X, down + above(sw, nw), pass.step_m),
                       FACE(s, Y, right + above(se, sw), pass.step_m.yx) +
                           FACE(n, -Y, right + above(ne, nw), pass.step_m.yx));
    put_result(at, here.moved + total_gain(at, gain));
}
