#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/kernel.glsl"
#include "water/corners.glsl"

// The wet corners of a cell all belong to one lake, so its level is taken whole and never blended.

ARGS { ivec2 levels_grid; } args;
INPUT(0, ground)
INPUT(1, levels)
OUTPUT(2, surface)
OUTPUT(3, depth)

void compute(ivec2 at)
{
    Cell cell = cell_in(args.levels_grid, at);
    float top = max(ground(at), most(CORNERS(levels, cell)));
    put_surface(at, top);
    put_depth(at, top - ground(at));
}
